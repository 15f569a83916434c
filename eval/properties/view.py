"""A list of concepts as one model sees them. Nothing here reads a feature's value."""

from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from funcsem.model import HasVectors, Model
from funcsem.space import unit_rows
from funcsem.vocabulary import UNKNOWN


@runtime_checkable
class HasComplexSimilarity(Protocol):
    def complex_similarity(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Equation 1 of FoLDS, for each word in `rows` and each in `columns`."""

    def complex_cosines(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The cosine of the complex vectors, of which `vectors` are only a summary."""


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
        if isinstance(self.model, HasComplexSimilarity):
            return self._square(self.model.complex_cosines(self.words, self.words))
        units = unit_rows(self.vectors)
        return units @ units.T
