"""The words whose statements bear on a word's own: neighbours, kinds, members and alternatives."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from funcsem.truth.counts import BE, DOES, INCLUDES, LISTED, Counts, best_in_groups
from funcsem.vocabulary import Vocabulary

_CANDIDATES = 15_000  # of each part of speech; rarer words have too few statements to go by
_NEIGHBOURS, _KINDS, _MEMBERS, _ALTERNATIVES = 24, 6, 12, 6
_TEMPERATURE = 0.15  # a neighbour whose cosine is so much lower has 1/e of the weight
_KIND_NEIGHBOURS = 12
_BLOCK = 512

Vectors = Callable[[np.ndarray], np.ndarray]


class Weighted(NamedTuple):
    """Some `words` for each word, with their `weights`. Axes: (word, rank). Gaps weigh 0."""

    words: np.ndarray
    weights: np.ndarray

    def first(self, count: int) -> "Weighted":
        """Only the best `count` for each word."""
        return Weighted(self.words[:, :count], self.weights[:, :count])


class _Remembered:
    """A function of words, which is worked out once for each."""

    def __init__(self, find: Callable[[np.ndarray], Weighted], words: int, width: int) -> None:
        self._find, self._known = find, np.zeros(words, bool)
        self._found = Weighted(np.zeros((words, width), np.int32), np.zeros((words, width), "f4"))

    def __call__(self, words: np.ndarray) -> Weighted:
        new = np.unique(words[~self._known[words]])
        for first in range(0, len(new), _BLOCK):
            block = new[first : first + _BLOCK]
            self._found.words[block], self._found.weights[block] = self._find(block)
        self._known[new] = True
        return Weighted(self._found.words[words], self._found.weights[words])


def _normalised(words: np.ndarray, weights: np.ndarray, doubt: float) -> Weighted:
    return Weighted(words, weights / (weights.sum(axis=1, keepdims=True) + doubt))


class Relatives:
    """Each attribute takes words, with axes (word,), and gives a `Weighted`.

    Args:
        vocabulary: The model's words.
        vectors: Gives the model's unit vector for each of some words.
        counts: What the corpus says.

    Attributes:
        neighbours: The nearest words of the same part of speech.
        kinds: What the word, or its neighbours, are said to be.
        members: The common nouns that are said to be of its kind.
        alternatives: The words that are listed beside it, as "mammals" is in "birds and mammals".
    """

    def __init__(self, vocabulary: Vocabulary, vectors: Vectors, counts: Counts) -> None:
        self._vocabulary, self._vectors, self._counts = vocabulary, vectors, counts
        self._candidate_vectors = cache(lambda tag: vectors(self.commonest(tag)).T)
        self.neighbours = _Remembered(self._neighbours, len(vocabulary), _NEIGHBOURS)
        self.kinds = _Remembered(self._kinds, len(vocabulary), _KINDS)
        self.members = _Remembered(self._members, len(vocabulary), _MEMBERS)
        self.alternatives = _Remembered(self._alternatives, len(vocabulary), _ALTERNATIVES)

    @cached_property
    def tags(self) -> np.ndarray:
        """Each word's part of speech. Axes: (word,)."""
        return np.array(self._vocabulary.tags, "U1")

    def commonest(self, tag: str) -> np.ndarray:
        """The words with the part of speech `tag` that are common enough to learn from."""
        words = np.flatnonzero(self.tags == tag)
        return words[np.argsort(-self._vocabulary.counts[words], kind="stable")[:_CANDIDATES]]

    def _neighbours(self, words: np.ndarray) -> Weighted:
        found, weights = (
            np.zeros((len(words), _NEIGHBOURS), int),
            np.zeros((len(words), _NEIGHBOURS)),
        )
        for tag in np.unique(self.tags[words]).tolist():
            rows, candidates = np.flatnonzero(self.tags[words] == tag), self.commonest(tag)
            cosines = self._vectors(words[rows]) @ self._candidate_vectors(tag)
            cosines[words[rows, None] == candidates] = -np.inf
            count = min(_NEIGHBOURS, len(candidates) - 1)
            nearest = np.argpartition(cosines, -count, axis=1)[:, len(candidates) - count :]
            order = np.argsort(-np.take_along_axis(cosines, nearest, 1), axis=1)
            nearest = np.take_along_axis(nearest, order, 1)
            cosines = np.take_along_axis(cosines, nearest, 1)
            said = self._counts.subject_totals[DOES, candidates[nearest]]
            found[rows, :count] = candidates[nearest]
            weights[rows, :count] = np.exp((cosines - cosines[:, :1]) / _TEMPERATURE) * (
                said / (said + 5) if tag == "n" else 1
            )
        return _normalised(found, weights, 1e-6)

    def _kinds(self, words: np.ndarray) -> Weighted:
        counts = self._counts

        def stated(entries: np.ndarray, word: np.ndarray) -> np.ndarray:
            share = counts.affirmed(entries) / (counts.subject_totals[BE, word] + 2)
            return counts.strengths[entries] * np.sqrt(share)

        near = self.neighbours(words).first(_KIND_NEIGHBOURS)
        sources = np.column_stack([words, near.words])
        shares = np.column_stack([np.full(len(words), 0.5), near.weights])
        kinds, scores = counts.best_subjects(INCLUDES, sources.ravel(), _KINDS, stated)
        rows = np.repeat(np.arange(len(words)), sources.shape[1])[:, None]
        pairs, places = np.unique((rows * counts.words + kinds).ravel(), return_inverse=True)
        totals = np.bincount(places, (scores * shares.reshape(-1, 1)).ravel())
        rows, kinds = np.divmod(pairs, counts.words)
        totals[kinds == words[rows]] = 0
        return _normalised(*best_in_groups(rows, kinds, totals, (len(words), _KINDS)), 0.05)

    def _members(self, words: np.ndarray) -> Weighted:
        counts = self._counts

        def stated(entries: np.ndarray, _: np.ndarray) -> np.ndarray:
            return counts.strengths[entries] * ~counts.is_name[counts.subjects(entries)]

        return _normalised(*counts.best_subjects(BE, words, _MEMBERS, stated), 2)

    def _alternatives(self, words: np.ndarray) -> Weighted:
        counts = self._counts

        def listed(entries: np.ndarray, word: np.ndarray) -> np.ndarray:
            other, together = counts.subjects(entries), counts.affirmed(entries)
            # "Birds and animals" is listed too, but birds are more often said to be animals.
            included = sum(
                counts.general[counts.find(other, counts.find_properties(relation, word))]
                for relation in (BE, INCLUDES)
            )
            is_apart = (self.tags[other] == self.tags[word]) & (included < together)
            scores = counts.strengths[entries] * np.log1p(together) * is_apart
            near = np.flatnonzero(scores > 1)
            cosines = np.einsum("ij,ij->i", self._vectors(word[near]), self._vectors(other[near]))
            weighted = np.zeros(len(scores))
            weighted[near] = scores[near] * np.sqrt(np.maximum(cosines, 0))
            return weighted

        return Weighted(*counts.best_subjects(LISTED, words, _ALTERNATIVES, listed))
