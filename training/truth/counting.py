"""Summing the statements of a corpus's shards into one table."""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from funcsem.graphs.corpus import Corpus, Shard
from funcsem.linking.cache import link_corpus
from funcsem.model import Model
from funcsem.parallel import map_tasks
from funcsem.progress import progress
from funcsem.truth import counts, properties
from funcsem.truth.counts import Counts
from funcsem.truth.lookup import singular
from funcsem.truth.reasons import Sources
from funcsem.truth.values import can_answer, require_truth
from funcsem.vocabulary import Vocabulary
from training.preset import Job
from training.truth.extraction import Source, shard_statements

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
_FIRST_MERGE = 4_000_000
_LARGEST = np.finfo(np.float16).max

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


class _Sum:
    """Shards are merged whenever they outnumber the rows so far, so the work stays linear."""

    def __init__(self, words: int) -> None:
        self.words = words
        self.relations = {name: number for number, name in enumerate(properties.FIXED_RELATIONS)}
        self.parts: list[pl.DataFrame] = []
        self.name_excess = np.zeros(words)
        self.shard_starts = [0]

    def add(self, shard: _ShardCounts) -> None:
        numbers = [self.relations.setdefault(r, len(self.relations)) for r in shard.relations]
        rows = shard.rows.with_columns(
            pl.col(_CITED) + self.shard_starts[-1],
            relation=pl.Series(numbers, dtype=pl.Int64).gather(shard.rows["relation"]),
        )
        is_link = _relation >= counts.COMPOUND
        keyed = (
            self._keyed(rows, _relation, _object, _subject),
            self._keyed(rows.filter(is_link), pl.lit(counts.LINKED, pl.Int64), _object, _subject),
            self._keyed(
                rows.filter(_relation == counts.BE),
                pl.lit(counts.INCLUDES, pl.Int64),
                _subject,
                _object,
            ),
        )
        self.parts.append(pl.concat(keyed))
        np.add.at(
            self.name_excess, shard.names["word"].to_numpy(), shard.names["excess"].to_numpy()
        )
        self.shard_starts.append(self.shard_starts[-1] + shard.sentences)
        if sum(part.height for part in self.parts[1:]) > max(self.parts[0].height, _FIRST_MERGE):
            self.merge()

    def add_earlier(self, earlier: Counts, sources: Sources | None) -> None:
        """Its words have kept their indices. Without `sources`, none of its sentences is cited."""
        numbers = [self.relations.setdefault(r, len(self.relations)) for r in earlier.relations]
        places, subjects = np.divmod(earlier.keys[:-1], earlier.words)
        relations, words = np.divmod(earlier.properties[places], earlier.words)
        columns = {
            "key": (np.array(numbers)[relations] * self.words + words) * self.words + subjects
        }
        columns |= {name: getattr(earlier, name)[:-1].astype(np.float32) for name in _SUMMED}
        uncited = np.full(len(earlier.keys), -1)
        cited = (sources.affirming, sources.denying) if sources else (uncited, uncited)
        for name, sentences in zip(_CITED, cited, strict=True):
            columns[name] = np.where(sentences < 0, _UNCITED, sentences.astype(np.int64))[:-1]
        self.parts.append(pl.DataFrame(columns))
        self.name_excess[: earlier.words] += np.where(earlier.is_name, 1, -1) * 1e9
        if sources:
            self.shard_starts = sources.shard_starts.tolist()

    def _keyed(
        self, rows: pl.DataFrame, relation: pl.Expr, word: pl.Expr, subject: pl.Expr
    ) -> pl.DataFrame:
        key = (relation * self.words + word) * self.words + subject
        return rows.select(key.alias("key"), *_SUMMED, *_CITED)

    def merge(self) -> dict[str, np.ndarray]:
        """The columns so far, in order of key. Sorting, unlike hashing, sums in a fixed order."""
        parts, self.parts = self.parts, []
        keys = np.concatenate([part.drop_in_place("key") for part in parts])
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        columns = {"key": keys[firsts]}
        for name in (*_SUMMED, *_CITED):
            values = np.concatenate([part.drop_in_place(name) for part in parts])[order]
            columns[name] = (np.add if name in _SUMMED else np.minimum).reduceat(values, firsts)
        self.parts = [pl.DataFrame(columns)]
        return columns


def _ended(values: np.ndarray, last: float, dtype: type) -> np.ndarray:
    return np.append(values.astype(dtype, copy=False), dtype(last))


def _table(total: _Sum) -> tuple[Counts, Sources]:
    columns, words, is_name = total.merge(), total.words, total.name_excess > 0
    total.parts.clear()
    codes, subjects = np.divmod(columns.pop("key"), words)
    is_first = np.diff(codes, prepend=-1) > 0
    numbers, families = np.cumsum(is_first) - 1, counts.family(codes // words)
    affirmed = columns["general"] + counts.PARTICULAR_WEIGHT * columns["particular"]
    property_totals = np.bincount(numbers, affirmed)
    subject_totals = np.bincount(families * words + subjects, affirmed, (counts.HAVE + 1) * words)
    subject_totals = subject_totals.reshape(-1, words)
    shares = subject_totals / np.maximum(subject_totals.sum(axis=1, keepdims=True), 1)
    columns["strengths"] = counts.strength(
        affirmed, shares[families, subjects] * property_totals[numbers]
    )
    # Most entries are single passing mentions of names, which say little.
    is_passing = (affirmed <= counts.PARTICULAR_WEIGHT + 0.01) & (columns["denied"] < 0.5)
    kept = ~(is_passing & (is_name[subjects] | is_name[codes % words]))
    general, particular, denied, strengths = (
        _ended(np.minimum(columns[name][kept], _LARGEST), 0, np.float16)
        for name in (*_SUMMED, "strengths")
    )
    table = Counts(
        list(total.relations),
        _ended(codes[is_first], -1, np.int64),
        _ended(property_totals, 0, np.float32),
        _ended((numbers * words + subjects)[kept], np.iinfo(np.int64).min, np.int64),
        general,
        particular,
        denied,
        strengths,
        subject_totals.astype(np.float32),
        is_name,
    )
    affirming, denying = (
        _ended(np.where(cited < _UNCITED, cited % (1 << _SENTENCE_BITS), -1), -1, np.int32)
        for cited in (columns[name][kept] for name in _CITED)
    )
    return table, Sources(affirming, denying, np.array(total.shard_starts))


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
    total = _Sum(len(vocabulary))
    if start and start.stored and can_answer(start):
        earlier = require_truth(start)
        is_same = start.stored.manifest.get("corpus") == corpus.stored.checksum
        total.add_earlier(earlier.counts, earlier.sources if is_same else None)
        if is_same:
            return _table(total)
    link_corpus(corpus, job.draft.scratch, workers=job.workers, scheduler=job.scheduler)
    count = partial(_count_shard, _entries(vocabulary), only_kinds)
    with progress("Finding statements", len(corpus.shards)) as advance:
        for shard in map_tasks(count, corpus.shards, workers=job.workers, scheduler=job.scheduler):
            total.add(shard)
            advance(1)
        return _table(total)
