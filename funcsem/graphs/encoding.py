"""Content-word graphs as integer arrays, over a corpus's vocabulary and link labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus
from funcsem.graphs.relations import ROLES, Relations, shard_relations, subject_verb_object
from funcsem.progress import progress
from funcsem.vocabulary import Vocabulary

OTHER_LABEL = "other"


class WordGraphs(NamedTuple):
    """Many graphs in flat arrays. Nodes are in order of graph."""

    word: np.ndarray  # for each node, its index in the vocabulary
    denied: np.ndarray
    graph: np.ndarray
    head: np.ndarray  # for each link, positions in `word`
    label: np.ndarray
    dependent: np.ndarray

    def keep(self, nodes: np.ndarray) -> "WordGraphs":
        """The nodes where the mask `nodes` holds, less any that this leaves without a link."""
        links = nodes[self.head] & nodes[self.dependent]
        head, dependent = self.head[links], self.dependent[links]
        linked = np.zeros(len(nodes), bool)
        linked[head] = linked[dependent] = True
        position = np.cumsum(linked, dtype=np.int32) - 1
        return WordGraphs(
            self.word[linked],
            self.denied[linked],
            self.graph[linked],
            position[head],
            self.label[links],
            position[dependent],
        )

    @classmethod
    def joined(cls, parts: Sequence["WordGraphs"]) -> "WordGraphs":
        nodes = graphs = 0
        shifted = []
        for part in parts:
            ends = {"head": part.head + nodes, "dependent": part.dependent + nodes}
            shifted.append(part._replace(graph=part.graph + graphs, **ends))
            nodes += len(part.word)
            graphs += int(part.graph.max(initial=-1)) + 1
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))


@dataclass(frozen=True)
class EncodedCorpus:
    """A corpus's graphs in one file a shard, so that each pass over them holds only one."""

    vocabulary: Vocabulary
    labels: list[str]  # commonest first
    files: list[Path]

    def shard(self, number: int) -> WordGraphs:
        with np.load(self.files[number]) as arrays:
            return WordGraphs(**arrays)

    def __iter__(self) -> Iterator[WordGraphs]:
        return map(self.shard, range(len(self.files)))


def _tally(total: pl.DataFrame | None, rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    counts = rows.group_by(keys).agg(count=pl.len().cast(pl.Int64))
    return counts if total is None else pl.concat([total, counts]).group_by(keys).sum()


def _commonest_first(counts: pl.DataFrame, *keys: str) -> pl.DataFrame:
    return counts.sort(-pl.col("count"), *keys)


def _encode(relations: Relations, vocabulary: pl.DataFrame, labels: list[str]) -> WordGraphs:
    words = relations.words.join(vocabulary, on=["lemma", "pos"], how="left", maintain_order="left")
    nodes, links = words["node"].to_numpy(), relations.links
    numbers = links["label"].replace_strict(
        labels, range(len(labels)), default=len(labels) - 1, return_dtype=pl.Int16
    )
    head, dependent = (np.searchsorted(nodes, links[end]) for end in ("head", "dependent"))
    word = words["word"].fill_null(-1).to_numpy()
    graphs = WordGraphs(
        word,
        words["denied"].to_numpy(),
        words["sentence"].to_numpy(),
        head,
        numbers.to_numpy(),
        dependent,
    )
    return graphs.keep(word >= 0)


def encode_corpus(
    corpus: Corpus,
    folder: Path,
    *,
    min_count: int,
    graphs: Literal["whole", "svo"] = "whole",
    max_labels: int = 64,
) -> EncodedCorpus:
    """Encode into `folder` the words that are linked at least `min_count` times.

    Labels past the commonest `max_labels - 1` share the label "other".
    """
    shape: Callable[[Relations], Relations] = subject_verb_object if graphs == "svo" else _whole
    word_counts = label_counts = None
    stems = [folder / f"graphs-{number}" for number in range(len(corpus.shards))]
    with progress("Linking words", len(stems)) as advance:
        for stem, shard in zip(stems, corpus.shards, strict=True):
            words, links = shape(shard_relations(shard))
            ends = pl.concat([links["head"], links["dependent"]]).implode()
            words = words.filter(pl.col("node").is_in(ends))
            word_counts = _tally(word_counts, words, "lemma", "pos")
            label_counts = _tally(label_counts, links, "label")
            for frame, suffix in ((words, ".words"), (links, ".links")):
                stem.with_suffix(suffix).write_bytes(
                    frame.write_ipc(None, compression="lz4").getvalue()
                )
            advance(1)
    assert word_counts is not None and label_counts is not None  # a corpus is never empty

    frequent = _commonest_first(word_counts.filter(pl.col("count") >= min_count), "lemma", "pos")
    numbered = frequent.select("lemma", "pos", word=pl.int_range(pl.len(), dtype=pl.Int32))
    labels = _commonest_first(label_counts, "label")["label"].to_list()
    if graphs == "svo":
        labels = list(ROLES[:2])
    elif len(labels) > max_labels:
        labels = [*labels[: max_labels - 1], OTHER_LABEL]
    link_count = 0
    for stem in stems if labels else ():
        parts = [stem.with_suffix(suffix) for suffix in (".words", ".links")]
        relations = Relations(*(pl.read_ipc(part.read_bytes()) for part in parts))
        encoded = _encode(relations, numbered, labels)
        np.savez(stem, **encoded._asdict())  # type: ignore[arg-type, unused-ignore]
        link_count += len(encoded.label)
        for part in parts:
            part.unlink()
    if not link_count:
        kind = "subject-verb-object link" if graphs == "svo" else "link"
        raise FuncsemError(
            f"{corpus.path} has no {kind} between words that occur {min_count} or more times. "
            "Use more text, or lower min_count."
        )
    files = [stem.with_suffix(".npz") for stem in stems]
    return EncodedCorpus(Vocabulary.from_frame(frequent), labels, files)


def _whole(relations: Relations) -> Relations:
    return relations
