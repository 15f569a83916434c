"""Counting a whole corpus: the lexicon in one pass over its shards, and the world in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from folds.contexts import MAX_ENTITIES
from folds.counting.summing import NO_SENTENCE, summed
from folds.counting.surface import count_surface, tally_tokens
from folds.settings import FoldsSettings
from folds.world.lexicon import Index, Lexicon, choose_symbols
from folds.world.mentions import Mentions
from folds.world.tuples import EVERYTHING, shared_out
from folds.world.words import Counts, count_world
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus, Shard
from funcsem.parallel import map_tasks
from funcsem.progress import progress

# Contexts are split among buckets that are summed one at a time, which bounds the memory.
_BUCKETS = 31
_MIN_PENDING = 200_000
_context, _word = pl.col("context"), pl.col("word")
_positive, _negative = pl.col("positive"), pl.col("negative")


@dataclass(frozen=True)
class WordCounts:
    lexicon: Lexicon
    counts: csr_array  # words by contexts: positive + negative·i
    sources: np.ndarray  # for each stored count, a sentence that it came from
    contexts: np.ndarray  # the key of each column
    entity_mass: np.ndarray  # μ of each column over entities, or empty if that is not counted
    shard_starts: np.ndarray  # the number of each shard's first sentence


def count_corpus(corpus: Corpus, settings: FoldsSettings, **where: Any) -> WordCounts:
    """`where` holds the `workers` and `scheduler` of `map_tasks`."""
    sizes = [(0, 0)]

    def tallies() -> Iterator[pl.DataFrame]:
        with progress("Finding words", len(corpus.shards)) as advance:
            for tally, size in map_tasks(partial(_tally, settings), corpus.shards, **where):
                sizes.append(size)
                yield tally
                advance(1)

    lexicon = choose_symbols(tallies(), settings)
    starts = np.cumsum(sizes, axis=0)
    if settings.fillers == "entities" and starts[-1, 1] > MAX_ENTITIES:
        raise FuncsemError(
            f"With fillers=entities a corpus can have {MAX_ENTITIES:,} nodes, and this one has "
            f"{starts[-1, 1]:,}. Set fillers=predicates."
        )

    words, pooled, shares = _Sums("word"), _Sums("holder"), []
    tasks = zip(corpus.shards, starts.tolist(), strict=False)
    with progress("Building the model world", len(corpus.shards)) as advance:
        for counts in map_tasks(partial(_count, lexicon.index(), settings), tasks, **where):
            words.add(counts.words)
            pooled.add(counts.pooled)
            shares.append(counts.shares)
            advance(1)
        least = settings.min_frequency * int(lexicon.symbols["count"][: lexicon.words].sum())
        buckets = _finished(words, pooled, shares, least if settings.prune else 0)
        return _assembled(buckets, lexicon, starts[:-1, 0])


def _tally(settings: FoldsSettings, shard: Shard) -> tuple[pl.DataFrame, tuple[int, int]]:
    mentions = Mentions(shard, settings.names_are_constants)
    tally = tally_tokens(shard) if settings.contexts == "surface" else mentions.tally()
    return tally, (mentions.sentences.height, mentions.stored.height)


def _count(lexicon: Index, settings: FoldsSettings, task: tuple[Shard, list[int]]) -> Counts:
    shard, (first_sentence, first_node) = task
    if settings.contexts == "surface":
        counts = Counts.without_pools(count_surface(shard, lexicon))
    else:
        mentions = Mentions(shard, settings.names_are_constants)
        counts = count_world(mentions, lexicon, settings, first_node)
    sources = pl.col("affirmed_in", "denied_in")
    changes = [pl.when(sources == NO_SENTENCE).then(sources).otherwise(sources + first_sentence)]
    if not settings.imaginary:
        changes += [_positive + _negative, _negative * 0]
    return Counts(
        counts.words.with_columns(changes), counts.pooled.with_columns(changes), counts.shares
    )


class _Sums:
    """Running sums of tuples. A bucket is summed again whenever it has doubled."""

    def __init__(self, holder: str) -> None:
        self._holder = holder
        self._buckets: list[list[pl.DataFrame]] = []

    def add(self, tuples: pl.DataFrame) -> None:
        self._buckets = self._buckets or [[tuples.clear()] for _ in range(_BUCKETS)]
        for (number,), part in tuples.group_by(_context % _BUCKETS):
            bucket = self._buckets[number]
            bucket.append(part)
            if sum(map(len, bucket[1:])) > max(len(bucket[0]), _MIN_PENDING):
                bucket[:] = [summed(pl.concat(bucket), self._holder)]

    def pop(self) -> pl.DataFrame:
        return pl.concat(self._buckets.pop())


def _finished(
    words: _Sums, pooled: _Sums, shares: list[pl.DataFrame], least: float
) -> Iterator[pl.DataFrame]:
    """Each bucket with its share of the pools, sorted, without contexts rarer than `least`."""
    share = pl.concat(shares).group_by("word", "holder").agg(pl.col("share").sum())
    # However many documents use a name, it is one entity.
    is_name = pl.col("holder") < 0
    share = share.with_columns(share=pl.col("share").clip(upper_bound=pl.when(is_name).then(1)))
    for _ in range(_BUCKETS):
        bucket = summed(pl.concat([words.pop(), shared_out(share, summed(pooled.pop(), "holder"))]))
        bucket = bucket[np.argsort(bucket["context"].to_numpy())]
        columns = bucket["context"].rle_id().to_numpy()
        seen = bucket.select((_positive + _negative) * (_word != EVERYTHING)).to_series()
        yield bucket.filter((np.bincount(columns, seen) > least)[columns])


def _assembled(buckets: Iterator[pl.DataFrame], lexicon: Lexicon, starts: np.ndarray) -> WordCounts:
    affirmed, denied = pl.col("affirmed_in"), pl.col("denied_in")
    is_denied = (_negative > _positive) | (affirmed == NO_SENTENCE)
    source = pl.when(is_denied & (denied != NO_SENTENCE)).then(denied).otherwise(affirmed)
    parts, columns, masses = [], [], []
    for bucket in buckets:
        masses.append(bucket.filter(_word == EVERYTHING)["positive"])
        bucket = bucket.filter(_word != EVERYTHING)
        columns.append(bucket["context"].rle().struct.unnest())
        parts.append(bucket.select("word", "positive", "negative", source=source))
    entries, runs = pl.concat(parts), pl.concat(columns)
    del parts
    if entries.is_empty():
        raise FuncsemError(
            "The corpus asserts nothing of its words. See what was read with "
            "`funcsem show CORPUS --as facts`."
        )
    # Transposing the entries' numbers gives their order by word, in linear time.
    column_starts = np.concatenate([[0], runs["len"].cum_sum()]).astype(np.int32)
    numbers = np.arange(entries.height, dtype=np.int32)
    shape = (lexicon.words, runs.height)
    counts = csc_array((numbers, entries["word"].to_numpy(), column_starts), shape=shape).tocsr()
    order = counts.data
    counts.data = np.empty(len(order), np.complex64)
    counts.data.real = entries["positive"].to_numpy()[order]
    counts.data.imag = entries["negative"].to_numpy()[order]
    sources = entries["source"].to_numpy()[order]
    mass = pl.concat(masses).to_numpy()
    return WordCounts(lexicon, counts, sources, runs["value"].to_numpy(), mass, starts)
