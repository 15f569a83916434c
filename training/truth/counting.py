"""Summing the statements of a corpus's shards into one table."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from funcsem.arrays import run_starts, take
from funcsem.graphs.corpus import Corpus, Shard
from funcsem.linking.cache import link_corpus
from funcsem.model import Model
from funcsem.parallel import map_tasks
from funcsem.progress import progress
from funcsem.spilling import spill_folder
from funcsem.truth import counts, properties
from funcsem.truth.counts import Counts
from funcsem.truth.lookup import singular
from funcsem.truth.reasons import Sources
from funcsem.truth.values import can_answer, require_truth
from funcsem.vocabulary import Vocabulary
from training.preset import Job
from training.truth.extraction import Source, shard_statements
from training.truth.summing import Statements, StatementSums

# What one statement adds to the general count, to the particular one, and if denied to the denials.
_WEIGHTS = np.array(
    [
        {
            Source.DEFINITION: (3, 0, 3),
            Source.GENERIC: (1, 0, 1),
            Source.ALTERNATIVE: (1, 0, 0),
            Source.EXAMPLE: (1, 0, 0),
            Source.INDIVIDUAL: (0.2, 1, 0.2 + counts.PARTICULAR_WEIGHT),
            Source.SUBKIND: (0.3, 0.7, 0.3),
            Source.HINTED: (0.3, 0.7, 0),
            # "The dog did not bark" tells of one occasion.
            Source.PARTICULAR: (0, 1, 0.1),
            Source.IMPLIED: (0, 0.5, 0),
        }[source]
        for source in Source
    ],
    np.float32,
)
_SUMMED = ("general", "particular", "denied")
_CITED = ("sentence_for", "sentence_against")
_SENTENCE_BITS = 40  # the bits above hold the source, so that the least number is the best to cite
_UNCITED = 1 << 62
_LARGEST = np.finfo(np.float16).max
# The last element of each stored array, which also gives its type.
_ABSENT: dict[str, np.generic] = {
    "properties": np.int64(-1),
    "property_totals": np.float32(0),
    "keys": np.int64(np.iinfo(np.int64).min),
    **dict.fromkeys((*_SUMMED, "strengths"), np.float16(0)),
    **dict.fromkeys(_CITED, np.int32(-1)),
}

_relation, _subject, _object = pl.col("relation"), pl.col("subject"), pl.col("object")


class _ShardCounts(NamedTuple):
    relations: list[str]
    rows: pl.DataFrame  # relation (a place in `relations`), subject, object, _SUMMED, _CITED
    names: pl.DataFrame  # word, excess: its uses as a name, less its other uses
    sentences: int


def _entries(vocabulary: Vocabulary) -> pl.DataFrame:
    words = np.arange(len(vocabulary), dtype=np.int32)
    for plural in vocabulary.find_all(properties.SINGULARS, "n").tolist():
        words[plural] = singular(vocabulary, int(words[plural]))
    return vocabulary.frame().select("lemma", "pos", word=words)


def _count_shard(entries: pl.DataFrame, only_kinds: bool, shard: Shard) -> _ShardCounts:
    lexicon, rows, sentences = shard_statements(shard, only_kinds)
    lexicon = lexicon.join(entries, on=["lemma", "pos"], how="left", maintain_order="left")
    general, particular, denied = _WEIGHTS[rows["source"].to_numpy()].T * rows["weight"].to_numpy()
    truth = rows["truth"].to_numpy()
    citation = pl.col("source").cast(pl.Int64) * (1 << _SENTENCE_BITS) + pl.col("sentence")
    rows = rows.select(
        _relation,
        subject=lexicon["word"].gather(rows["subject"]),
        object=lexicon["word"].gather(rows["object"]),
        general=general * truth,
        particular=particular * truth,
        denied=denied * (1 - truth),
        sentence_for=pl.when(pl.col("truth") > 0.5).then(citation).otherwise(_UNCITED),
        sentence_against=pl.when(pl.col("truth") <= 0.5).then(citation).otherwise(_UNCITED),
    ).filter(_subject != _object)
    relations = rows["relation"].unique().sort().to_list()
    rows = rows.with_columns(_relation.cast(pl.Enum(relations)).to_physical().cast(pl.Int32))
    names = lexicon.select("word", "excess").drop_nulls()
    return _ShardCounts(relations, rows, names, sentences)


def _affirmed(statements: Statements) -> np.ndarray:
    return statements.general + counts.PARTICULAR_WEIGHT * statements.particular


class _Total:
    """What the shards so far say of a vocabulary of so many `words`. It spills to `folder`."""

    def __init__(self, words: int, folder: Path) -> None:
        self.words, self.sums = words, StatementSums(words, folder)
        self.relations = {name: number for number, name in enumerate(properties.FIXED_RELATIONS)}
        self.subject_totals = np.zeros((counts.HAVE + 1, words))
        self.name_excess = np.zeros(words)
        self.shard_starts = [0]

    def _numbers(self, relations: list[str]) -> np.ndarray:
        return np.array([self.relations.setdefault(r, len(self.relations)) for r in relations], int)

    def _add(self, statements: Statements) -> None:
        self.sums.add(statements)
        families = counts.family(statements.key // self.words**2)
        places = families * self.words + statements.key % self.words
        np.add.at(self.subject_totals.ravel(), places, _affirmed(statements).astype(np.float64))

    def add_shard(self, shard: _ShardCounts) -> None:
        rows = shard.rows.with_columns(
            pl.col(_CITED) + self.shard_starts[-1],
            relation=pl.Series(self._numbers(shard.relations)).gather(shard.rows["relation"]),
        )
        linked, includes = (pl.lit(number, pl.Int64) for number in (counts.LINKED, counts.INCLUDES))
        for part, relation, word, subject in (
            (rows, _relation, _object, _subject),
            (rows.filter(_relation >= counts.COMPOUND), linked, _object, _subject),
            (rows.filter(_relation == counts.BE), includes, _subject, _object),
        ):
            key = (relation * self.words + word) * self.words + subject
            columns = part.select(key.alias("key"), *_SUMMED, *_CITED)
            self._add(Statements(*(column.to_numpy() for column in columns)))
        np.add.at(
            self.name_excess, shard.names["word"].to_numpy(), shard.names["excess"].to_numpy()
        )
        self.shard_starts.append(self.shard_starts[-1] + shard.sentences)

    def add_earlier(self, earlier: Counts, sources: Sources | None) -> None:
        """Its words have kept their indices. Without `sources`, none of its sentences is cited."""
        places, subjects = np.divmod(earlier.keys[:-1], earlier.words)
        relations, words = np.divmod(earlier.properties[places], earlier.words)
        keys = (self._numbers(earlier.relations)[relations] * self.words + words) * self.words
        summed = (getattr(earlier, name)[:-1].astype(np.float32) for name in _SUMMED)
        uncited = np.full(len(earlier.keys), -1)
        cited = (
            np.where(sentences < 0, _UNCITED, sentences.astype(np.int64))[:-1]
            for sentences in ((sources.affirming, sources.denying) if sources else (uncited,) * 2)
        )
        self._add(Statements(keys + subjects, *summed, *cited))
        self.name_excess[: earlier.words] += np.where(earlier.is_name, 1, -1) * 1e9
        if sources:
            self.shard_starts = sources.shard_starts.tolist()

    def table(self) -> tuple[Counts, Sources]:
        is_name, totals = self.name_excess > 0, self.subject_totals
        shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)
        columns: dict[str, list[np.ndarray]] = {name: [] for name in _ABSENT}
        for piece in self.sums.pieces():
            before = sum(map(len, columns["properties"]))
            for name, values in _stored_columns(piece, before, shares, is_name).items():
                columns[name].append(values.astype(_ABSENT[name].dtype))
        # One column at a time, so that only one is held twice.
        whole = {name: np.hstack([*columns.pop(name), last]) for name, last in _ABSENT.items()}
        affirming, denying = map(whole.pop, _CITED)
        sources = Sources(affirming, denying, np.array(self.shard_starts))
        whole |= {"subject_totals": totals.astype(np.float32), "is_name": is_name}
        return Counts(list(self.relations), **whole), sources


def _stored_columns(
    piece: Statements, first_property: int, shares: np.ndarray, is_name: np.ndarray
) -> dict[str, np.ndarray]:
    """A `piece` of the table. `shares` (family, word) has each subject's share of a family."""
    words, affirmed = len(is_name), _affirmed(piece)
    codes, subjects = np.divmod(piece.key, words)
    is_first = run_starts(codes)
    numbers = np.cumsum(is_first) - 1
    totals = np.bincount(numbers, affirmed)
    # Most entries are single passing mentions of names, which say little.
    is_passing = (affirmed <= counts.PARTICULAR_WEIGHT + 0.01) & (piece.denied < 0.5)
    kept = np.flatnonzero(~(is_passing & (is_name[subjects] | is_name[codes % words])))
    piece, numbers, subjects = take(piece, kept), numbers[kept], subjects[kept]
    expected = shares[counts.family(codes[kept] // words), subjects] * totals[numbers]
    columns = {name: np.minimum(getattr(piece, name), _LARGEST) for name in _SUMMED}
    for name in _CITED:
        cited = getattr(piece, name)
        columns[name] = np.where(cited < _UNCITED, cited & (1 << _SENTENCE_BITS) - 1, -1)
    return columns | {
        "properties": codes[is_first],
        "property_totals": totals,
        "keys": (first_property + numbers) * words + subjects,
        "strengths": counts.strength(affirmed[kept], expected),
    }


def count_statements(
    corpus: Corpus,
    vocabulary: Vocabulary,
    job: Job,
    *,
    only_kinds: bool = False,
    start: Model | None = None,
) -> tuple[Counts, Sources]:
    """What `corpus` says of the words of `vocabulary`, and where, counted by the `job`'s workers.

    With `only_kinds`, just the statements that one thing is another are counted. Going on from
    the model `start`, its statements are kept, and its own corpus is not counted again.
    """
    with spill_folder(job.draft.scratch / "statements") as folder:
        total = _Total(len(vocabulary), folder)
        if start and start.stored and can_answer(start):
            earlier = require_truth(start)
            is_same = start.stored.manifest.get("corpus") == corpus.stored.checksum
            total.add_earlier(earlier.counts, earlier.sources if is_same else None)
            if is_same:
                return total.table()
        link_corpus(corpus, job.draft.scratch, workers=job.workers, scheduler=job.scheduler)
        count, shards = partial(_count_shard, _entries(vocabulary), only_kinds), corpus.shards
        with progress("Finding statements", len(shards)) as advance:
            for shard in map_tasks(count, shards, workers=job.workers, scheduler=job.scheduler):
                total.add_shard(shard)
                advance(1)
            return total.table()
