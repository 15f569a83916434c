"""A model that is only one vector a word: the baselines, and word2vec or GloVe files."""

from typing import Self

import numpy as np

from funcsem.model import Model
from funcsem.space import Space
from funcsem.storage import Draft, Stored
from funcsem.vocabulary import Vocabulary


class VectorModel(Model):
    """A model whose `space` has one vector for each entry of its `vocabulary`."""

    kind = "vectors"

    def __init__(self, vocabulary: Vocabulary, space: Space) -> None:
        self.vocabulary = vocabulary
        self.space = space

    @property
    def scale(self) -> str:
        return self.space.scale

    def similarity_matrix(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.space.matrix(rows, columns)

    def vectors(self, words: np.ndarray) -> np.ndarray:
        """The unit vector of each of `words`. Axes: (word, dimension)."""
        return self.space.units[words]

    def save(self, draft: Draft) -> None:
        self.vocabulary.save(draft)
        self.space.save(draft)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(Vocabulary.load(stored), Space.load(stored))
