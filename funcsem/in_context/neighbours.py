"""The words that could stand for a word in any of its senses, and those that a context favours.

A use's sense is the mean vector of the neighbours that its context favours. For a word with one
sense they all lie together, so any two of its uses are close.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from funcsem.space import unit_rows
from funcsem.vocabulary import UNKNOWN, Vocabulary

# Chosen for FDS on coinco-dev and coinco-pairs-dev. They suit Word2Vec too.
LIKENESS, FREQUENCY = 8.0, 0.4
_NEIGHBOURS = 200  # farther ones change the scores little
_CELLS_AT_ONCE = 1 << 24  # of similarities; a vector file may have millions of words
_NOISE = 1e-5  # fits that differ by less do so by rounding


class Near(NamedTuple):
    """A word's neighbours, and their probabilities before any context. Axes: (neighbour,)."""

    words: np.ndarray
    prior: np.ndarray

    def favoured(self, fits: np.ndarray, power: float) -> np.ndarray:
        """The prior, times a `power` of how far each of `fits` is above their mean under it.

        Only the weights' ratios count, so it does not matter how strongly a context speaks.
        """
        excess = (fits - self.prior @ fits).clip(min=0)
        if excess.max() <= _NOISE:
            return self.prior
        return self.prior * (excess / excess.max()) ** power


@dataclass(frozen=True)
class Neighbours:
    """A neighbour s of c has a prior ∝ count(s)^`frequency` × exp(`likeness` × similarity(c, s)).

    `similarities` gives the table of some words of `vocabulary` against others.
    """

    vocabulary: Vocabulary
    similarities: Callable[[np.ndarray, np.ndarray], np.ndarray]
    likeness: float = LIKENESS
    frequency: float = FREQUENCY

    @cached_property
    def log_weights(self) -> np.ndarray:
        """The part of the log prior that a word has by its count. Axes: (word,)."""
        counts = self.vocabulary.counts
        return self.frequency * np.log(np.where(counts > 0, counts, 1))

    @cached_property
    def _tags(self) -> np.ndarray:
        return np.unique_inverse(self.vocabulary.tags)[1]

    @cached_property
    def heads(self) -> np.ndarray:
        """The last word of each lemma, as a number. Axes: (word,)."""
        numbers: dict[str, int] = {}
        heads = (lemma.rpartition("+")[2] for lemma in self.vocabulary.lemmas)
        return np.array([numbers.setdefault(head, len(numbers)) for head in heads])

    def of(self, words: Sequence[int]) -> list[Near]:
        """For each of `words`, the likeliest others of its part of speech. UNKNOWN has none."""
        tags, heads, distinct = self._tags, self.heads, np.setdiff1d(words, UNKNOWN).astype(int)
        every, most = np.arange(len(tags)), min(_NEIGHBOURS, len(tags) - 1)
        none, found = Near(np.zeros(0, int), np.zeros(0)), {}
        step = max(_CELLS_AT_ONCE // len(tags), 1)
        for first in range(0, len(distinct), step):
            run = distinct[first : first + step]
            logs = self.likeness * self.similarities(run, every) + self.log_weights
            logs[(tags[run, None] != tags) | (heads[run, None] == heads)] = -np.inf
            for word, own in zip(run.tolist(), logs, strict=True):
                best = np.argpartition(-own, most)[:most]
                if len(best := best[np.isfinite(own[best])]):
                    found[word] = Near(best, softmax(own[best].astype(float)))
        return [found.get(word, none) for word in words]


def relatedness(
    near: Sequence[Near],
    fits: Sequence[np.ndarray],
    vectors: Callable[[np.ndarray], np.ndarray],
    power: float,
) -> np.ndarray:
    """The cosine of the sense of each use in the first half to that of its pair in the second.

    `fits[i]` is how well each of `near[i]` fits the context of use i, and `power` is that of
    `favoured`. The result is NaN where a word has no neighbours. Axes: (pair,).
    """

    def sense(use: int) -> np.ndarray:
        return near[use].favoured(fits[use], power) @ unit_rows(vectors(near[use].words))

    found = np.full(len(near) // 2, np.nan)
    for left, right in enumerate(range(len(found), len(near))):
        if len(near[left].words) and len(near[right].words):
            found[left] = np.dot(*unit_rows(np.array([sense(left), sense(right)])))
    return found
