"""A list of concepts as one model sees them. Nothing here reads a feature's value."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
from simplemma import lemmatize

from funcsem.model import HasVectors, Model
from funcsem.space import unit_rows
from funcsem.vocabulary import UNKNOWN, Vocabulary

_SENSE = re.compile(r"(.+?)[\s_]*\((.+)\)")


@runtime_checkable
class HasComplexSimilarity(Protocol):
    def complex_similarity(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Equation 1 of FoLDS, for each word in `rows` and each in `columns`."""


def find_noun(vocabulary: Vocabulary, name: str) -> int:
    """A noun as norms write it: perhaps in the plural, or a compound without its space."""
    splits = [f"{name[:i]} {name[i:]}" for i in range(3, len(name) - 2)]
    for spelling in (name, lemmatize(name.lower(), lang="en"), *splits):
        if (word := vocabulary.find(spelling, "n")) != UNKNOWN:
            return word
    return UNKNOWN


def find_concepts(vocabulary: Vocabulary, concepts: Sequence[str]) -> np.ndarray:
    """Each concept's word.

    `bat_(baseball)` is "baseball bat" if the model has that, and otherwise "bat", unless plain
    `bat` is another concept of the list.
    """
    plain = {concept.lower() for concept in concepts}

    def find(concept: str) -> int:
        tagged = _SENSE.fullmatch(concept)
        if tagged is None:
            return find_noun(vocabulary, concept)
        compound = vocabulary.find(f"{tagged[2]} {tagged[1]}", "n")
        if compound != UNKNOWN or tagged[1].lower() in plain:
            return compound
        return find_noun(vocabulary, tagged[1])

    return np.array([find(concept) for concept in concepts], dtype=np.int64)


class View:
    """Every array has one row a concept, all zero where the model lacks the word."""

    def __init__(self, model: Model, words: np.ndarray) -> None:
        self.model = model
        self.covered = words != UNKNOWN
        self.words = words[self.covered]

    def rows(self, of_covered: np.ndarray) -> np.ndarray:
        """Rows for the covered concepts, spread out to one for each concept."""
        shape = (len(self.covered), *of_covered.shape[1:])
        spread = np.zeros(shape, np.result_type(of_covered, np.float64))
        spread[self.covered] = of_covered
        return spread

    def _square(self, of_covered: np.ndarray) -> np.ndarray:
        return self.rows(self.rows(of_covered.T).T)

    @cached_property
    def similarity(self) -> np.ndarray:
        """The model's own similarity."""
        return self._square(self.model.similarity_matrix(self.words, self.words))

    @property
    def is_complex(self) -> bool:
        return isinstance(self.model, HasComplexSimilarity)

    @cached_property
    def complex_similarity(self) -> np.ndarray:
        """Equation 1. A real similarity is taken as Ω, with τ = 1."""
        if isinstance(self.model, HasComplexSimilarity):
            return self._square(self.model.complex_similarity(self.words, self.words))
        return self.similarity.clip(min=0).astype(complex)

    @cached_property
    def vectors(self) -> np.ndarray:
        """The model's vectors, or else each concept's similarity to all the concepts."""
        if isinstance(self.model, HasVectors):
            return self.rows(self.model.vectors(self.words))
        return self.similarity

    @cached_property
    def dot(self) -> np.ndarray:
        return self.vectors @ self.vectors.T

    @cached_property
    def cosine(self) -> np.ndarray:
        units = unit_rows(self.vectors)
        return units @ units.T
