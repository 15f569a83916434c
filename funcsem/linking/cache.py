"""A corpus's linked words, found once and kept in its `.cache` folder for every model to use.

Each file is a zip archive of Parquet tables, so it carries its own checksums, and it appears
whole or not at all. What is lost or damaged is made again from the corpus.
"""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
import polars as pl
from filelock import FileLock

from funcsem.graphs.corpus import Corpus, Shard
from funcsem.graphs.table_files import differences, parquet
from funcsem.linking.relations import Relations, link_shard, subject_verb_object
from funcsem.parallel import map_tasks
from funcsem.progress import progress
from funcsem.storage import CACHE, replacing

Shape = Literal["whole", "svo"]

_VERSION = 2  # raised whenever the links of a given corpus, or these files, change
_ASCENDING = ("node", "sentence", "document")
_ENTRY = ("lemma", "pos")
_SHARDS_AT_ONCE = 32
_UNREADABLE = (OSError, BadZipFile, KeyError, EOFError, RuntimeError, ValueError)


def _zipped(tables: dict[str, pl.DataFrame]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, table in tables.items():
            archive.writestr(ZipInfo(name), parquet(table))
    return content.getvalue()


def _unzipped(source: Path | io.BytesIO, *names: str) -> list[pl.DataFrame]:
    with ZipFile(source) as archive:
        return [pl.read_parquet(archive.read(name)) for name in names]


def _packed(relations: Relations) -> bytes:
    """Words become rows of a lexicon, labels rows of a list, and a link's ends rows of words."""
    words, links = relations
    nodes = words["node"].to_numpy()
    head, dependent = (
        np.searchsorted(nodes, links[end].to_numpy()).astype(np.int32)
        for end in ("head", "dependent")
    )
    linked = np.zeros(len(nodes), bool)
    linked[head] = linked[dependent] = True
    lexicon = (
        words.with_columns(linked=linked)
        .group_by(_ENTRY, maintain_order=True)
        .agg(count=pl.len().cast(pl.Int64), linked=pl.col("linked").cast(pl.Int64).sum())
        .sort("count", descending=True, maintain_order=True)
    )
    labels = links.group_by("label", maintain_order=True).agg(count=pl.len().cast(pl.Int64))
    return _zipped(
        {
            "lexicon": lexicon,
            "labels": labels,
            "words": words.drop(_ENTRY).with_columns(
                *map(differences, _ASCENDING), entry=_rows(words, lexicon, *_ENTRY)
            ),
            "links": pl.DataFrame(
                {"head": head, "label": _rows(links, labels, "label"), "reach": dependent - head}
            ).with_columns(differences("head")),
        }
    )


def _rows(frame: pl.DataFrame, listing: pl.DataFrame, *keys: str) -> pl.Series:
    """For each row of `frame`, the row of `listing` that has its keys."""
    numbered = listing.select(*keys, row=pl.int_range(pl.len(), dtype=pl.Int32))
    return frame.select(keys).join(numbered, on=keys, how="left", maintain_order="left")["row"]


def _unpacked(words: pl.DataFrame, links: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    head = pl.col("head").cum_sum()
    return (
        words.with_columns(pl.col(_ASCENDING).cum_sum()),
        links.select(head, "label", dependent=head + pl.col("reach")),
    )


def _folder_name(shard: Shard, shape: Shape) -> str:
    return f"{shape}-{_VERSION}-{shard.stored.checksum[:16]}"


def _file(folder: Path, shard: Shard) -> Path:
    return folder / f"{shard.number:06d}.zip"


def _rows_file(folder: Path, shard: Shard) -> Path:
    """Which rows of the corpus's lexicon and labels the shard's own are."""
    return folder / f"{shard.number:06d}-rows.zip"


def shard_relations(shard: Shard) -> Relations:
    """The content words of a shard and the links between them, from the cache if it has them."""
    path = _file(shard.stored.path / CACHE / _folder_name(shard, "whole"), shard)
    try:
        lexicon, labels, words, links = _unzipped(path, "lexicon", "labels", "words", "links")
    except _UNREADABLE:
        return link_shard(shard)
    words, links = _unpacked(words, links)
    nodes = words["node"]
    return Relations(
        words.hstack(lexicon.select(_ENTRY)[words["entry"]]).select(
            "sentence", "node", "pronoun", *_ENTRY, "name", "denied", "document"
        ),
        pl.DataFrame(
            {
                "head": nodes.gather(links["head"]),
                "label": labels["label"].gather(links["label"]),
                "dependent": nodes.gather(links["dependent"]),
            }
        ),
    )


def _link(shape: Shape, shard: Shard) -> bytes:
    relations = shard_relations(shard)
    return _packed(subject_verb_object(relations) if shape == "svo" else relations)


class LinkedShard(NamedTuple):
    """A shard's words and links, with no strings."""

    words: pl.DataFrame  # entry (a row of the corpus's lexicon), sentence, document, denied, ...
    links: pl.DataFrame  # head and dependent (rows of `words`), label (a row of the labels)


@dataclass(frozen=True)
class LinkedCorpus:
    """A corpus's content words and links, as `link_corpus` leaves them on disk."""

    corpus: Corpus
    shape: Shape
    folder: Path
    lexicon: pl.DataFrame  # lemma, pos, count, linked (the count of those that have a link)
    labels: pl.DataFrame  # label, count

    def shard(self, number: int) -> LinkedShard:
        """The words and links of `corpus.shards[number]`."""
        shard, names = self.corpus.shards[number], ("words", "links")
        try:
            words, links = _unzipped(_file(self.folder, shard), *names)
            entries, labels = _unzipped(_rows_file(self.folder, shard), "lexicon", "labels")
        except _UNREADABLE:
            with suppress(OSError):  # so that the next run mends the cache
                (self.folder / "totals.zip").unlink()
            remade = io.BytesIO(_link(self.shape, shard))
            words, links, entries, labels = _unzipped(remade, *names, "lexicon", "labels")
            entries = _rows(entries, self.lexicon, *_ENTRY).to_frame()
            labels = _rows(labels, self.labels, "label").to_frame()
        words, links = _unpacked(words, links)
        return LinkedShard(
            words.with_columns(entry=entries["row"].gather(words["entry"])),
            links.with_columns(label=labels["row"].gather(links["label"])),
        )


def _is_whole(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return archive.testzip() is None and len(archive.namelist()) == 4
    except _UNREADABLE:
        return False


def _totals(files: list[Path], name: str, *keys: str) -> Iterator[pl.DataFrame]:
    """The sum of the shards' tables called `name`, after the rows that each has in that sum."""
    total: list[pl.DataFrame] = []
    for first in range(0, len(files), _SHARDS_AT_ONCE):
        parts = [_unzipped(file, name)[0] for file in files[first : first + _SHARDS_AT_ONCE]]
        # A key keeps the row that it first got.
        total = [pl.concat(total + parts).group_by(keys, maintain_order=True).sum()]
        rows = _rows(pl.concat(parts), total[0], *keys).to_frame()
        for part in parts:
            yield rows[: part.height]
            rows = rows[part.height :]
    yield total[0]


def _fill(
    corpus: Corpus, shape: Shape, folder: Path, workers: int | None, scheduler: str | None
) -> None:
    missing = [shard for shard in corpus.shards if not _is_whole(_file(folder, shard))]
    with progress("Linking words", len(missing)) as advance:
        made = map_tasks(partial(_link, shape), missing, workers=workers, scheduler=scheduler)
        for content, shard in zip(made, missing, strict=True):
            with replacing(_file(folder, shard)) as temporary:
                temporary.write_bytes(content)
            advance(1)
        files = [_file(folder, shard) for shard in corpus.shards]
        paths = [*(_rows_file(folder, shard) for shard in corpus.shards), folder / "totals.zip"]
        totals = _totals(files, "lexicon", *_ENTRY), _totals(files, "labels", "label")
        for path, lexicon, labels in zip(paths, *totals, strict=True):
            with replacing(path) as temporary:
                temporary.write_bytes(_zipped({"lexicon": lexicon, "labels": labels}))


def link_corpus(
    corpus: Corpus,
    spare: Path,
    shape: Shape = "whole",
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> LinkedCorpus:
    """Link the corpus's words, unless that is done. Of several processes, one links and all use it.

    Args:
        corpus: Its folder holds the result.
        spare: The folder that holds the result if the corpus's cannot be written.
        shape: "whole" sentences, or "svo": one graph for each verb, with its subject and object.
        workers: How many processes link shards; by default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers must be able to read the corpus.
    """

    def opened(folder: Path) -> LinkedCorpus:
        totals = _unzipped(folder / "totals.zip", "lexicon", "labels")
        return LinkedCorpus(corpus, shape, folder, *totals)

    def filled(folder: Path) -> LinkedCorpus:
        with suppress(*_UNREADABLE):
            return opened(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            with suppress(*_UNREADABLE):
                return opened(folder)
            _fill(corpus, shape, folder, workers, scheduler)
            return opened(folder)

    name = _folder_name(corpus.shards[0], shape)
    try:
        return filled(corpus.path / CACHE / name)
    except OSError:
        return filled(spare / name)
