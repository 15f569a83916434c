"""The words that could stand for a word in any of its senses, and how a context leans among them.

Two uses of a word are related as far as their contexts favour the same neighbours. How strongly a
context speaks, and what the word itself favours, are alike for all senses, and are left out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from funcsem.vocabulary import UNKNOWN, Vocabulary

# Chosen for FDS on coinco-dev and coinco-pairs-dev. They suit Word2Vec too.
LIKENESS, FREQUENCY = 8.0, 0.4
_NEIGHBOURS = 200  # farther ones change the scores little
_WORDS_AT_ONCE = 256
_LEAST_SPREAD = 1e-5  # of a context's fits; below it, they differ only by rounding


class Near(NamedTuple):
    """A word's neighbours, and their probabilities before any context. Axes: (neighbour,)."""

    words: np.ndarray
    prior: np.ndarray

    def leaning(self, fits: np.ndarray) -> np.ndarray:
        """The unit vector along √prior × (1 + z), where z is `fits`, standardised under the prior.

        For two sets of fits with correlation r, the product of these vectors is (1 + r) / 2.
        """
        centred = fits - self.prior @ fits
        spread = np.sqrt(self.prior @ centred**2)
        tilt = (1 + centred / spread) / np.sqrt(2) if spread > _LEAST_SPREAD else 1
        return np.sqrt(self.prior) * tilt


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
        return np.unique_inverse([own.rpartition("+")[2] for own in self.vocabulary.lemmas])[1]

    def of(self, words: Sequence[int]) -> list[Near]:
        """For each of `words`, the likeliest others of its part of speech. UNKNOWN has none."""
        tags, heads, distinct = self._tags, self.heads, np.setdiff1d(words, UNKNOWN).astype(int)
        every, most = np.arange(len(tags)), min(_NEIGHBOURS, len(tags) - 1)
        none, found = Near(np.zeros(0, int), np.zeros(0)), {}
        for first in range(0, len(distinct), _WORDS_AT_ONCE):
            run = distinct[first : first + _WORDS_AT_ONCE]
            logs = self.likeness * self.similarities(run, every) + self.log_weights
            logs[(tags[run, None] != tags) | (heads[run, None] == heads)] = -np.inf
            for word, own in zip(run.tolist(), logs, strict=True):
                best = np.argpartition(-own, most)[:most]
                if len(best := best[np.isfinite(own[best])]):
                    found[word] = Near(best, softmax(own[best].astype(float)))
        return [found.get(word, none) for word in words]


def relatedness(near: Sequence[Near], fits: Sequence[np.ndarray]) -> np.ndarray:
    """The cosine of the `leaning` of each use in the first half to that of its pair in the second.

    `fits[i]` is how well each of `near[i]` fits the context of use i. The result is from 0 to 1,
    or NaN where a word has no neighbours. Axes: (pair,).
    """
    found = np.full(len(near) // 2, np.nan)
    for left, right in enumerate(range(len(found), len(near))):
        if len(near[left].words) and len(near[right].words):
            _, ours, theirs = np.intersect1d(near[left].words, near[right].words, True, True)
            first, second = (near[use].leaning(fits[use]) for use in (left, right))
            found[left] = first[ours] @ second[theirs]
    return found.clip(0, 1)
