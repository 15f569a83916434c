"""What evaluation knows of a model: a vocabulary, batched similarity, and optional abilities."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from funcsem.errors import FuncsemError
from funcsem.storage import Draft, Stored
from funcsem.vocabulary import UNKNOWN, Vocabulary


class Model(ABC):
    """Batched methods take arrays of valid vocabulary indices; the others take words."""

    kind: ClassVar[str]  # the class's name in the `funcsem.models` entry points
    vocabulary: Vocabulary
    name: str = "model"
    stored: Stored | None = None  # where it was loaded from: settings, corpus, training log

    @abstractmethod
    def similarity_matrix(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The similarity of each word in `rows` to each in `columns`."""

    @abstractmethod
    def save(self, draft: Draft) -> None: ...

    @classmethod
    @abstractmethod
    def restore(cls, stored: Stored) -> Self: ...

    def pair_similarities(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The similarity of `left[i]` to `right[i]`."""
        blocks = [slice(start, start + 128) for start in range(0, len(left), 128)]
        diagonals = [self.similarity_matrix(left[b], right[b]).diagonal() for b in blocks]
        return np.concatenate([np.empty(0), *diagonals])

    def __contains__(self, word: str) -> bool:
        return self.vocabulary.find(word) != UNKNOWN

    def similarity(self, left: str, right: str) -> float:
        first, second = (np.array([self.vocabulary.require(word)]) for word in (left, right))
        return float(self.pair_similarities(first, second)[0])

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        index = self.vocabulary.require(word)
        scores = self.similarity_matrix(np.array([index]), np.arange(len(self.vocabulary)))[0]
        return self.best(scores, topn, without=[index])

    def best(
        self, scores: np.ndarray, topn: int, without: Sequence[int] = ()
    ) -> list[tuple[str, float]]:
        """The `topn` words by one score a word, leaving out those whose score is not finite."""
        if topn < 1:
            raise FuncsemError(f"The number of words to list must be at least 1, not {topn}.")
        order = np.argsort(-scores, kind="stable")[: topn + len(without)]
        kept = [i for i in order.tolist() if i not in without and np.isfinite(scores[i])]
        return [(self.vocabulary[i], float(scores[i])) for i in kept[:topn]]


@runtime_checkable
class HasVectors(Protocol):
    def vectors(self, words: np.ndarray) -> np.ndarray:
        """One dense real row a word."""


@runtime_checkable
class HasEntailment(Protocol):
    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        """How far being `narrow[i]` implies being `broad[i]`."""


@runtime_checkable
class HasAntonymy(Protocol):
    def antonymy(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How opposed `left[i]` and `right[i]` are."""


@dataclass(frozen=True)
class Situation:
    """A small graph of words, one of whose nodes is asked about.

    "The animal that chases mice" is words (animal, chase, mouse), links ((1, "ARG1", 0),
    (1, "ARG2", 2)) and focus 0. A node whose word is UNKNOWN is an empty slot.
    """

    words: tuple[int, ...]
    links: tuple[tuple[int, str, int], ...]
    focus: int


@runtime_checkable
class HasTruthInContext(Protocol):
    def truth_in_context(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        """For each situation (row), the probability that each word is true of its focus."""


@runtime_checkable
class HasLinkEvidence(Protocol):
    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """For each word (row), how well it fits at the open end of each (label, other word).

        Labels are those of `funcsem.graphs.relations`. With "ARG1", the word is the head and
        the other word its dependent; with "ARG1-of", it is the other way round.
        """
