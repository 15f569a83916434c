"""Cosine similarity with the post-processing that every model is offered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from funcsem.settings import Settings
from funcsem.storage import Draft, Stored

# The mean and the hubs are those of the commonest words, as most of the rest are names.
_COMMON_WORDS = 4000
_BLOCK = 2048  # words whose cosines are held at once


class SpaceSettings(Settings):
    """The post-processing of word vectors. Every model's settings include these."""

    centre: bool = Field(default=False, description="Subtract the mean of the unit vectors")
    csls: int = Field(
        default=0, ge=0, description="Neighbours in the hubness correction; 0 for none"
    )


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """`vectors`, with axes (..., dimension), each scaled to length 1. Zeros stay zeros."""
    norms = np.sqrt(np.vecdot(vectors, vectors).real)[..., None]  # no copy, unlike `norm`
    return vectors / np.where(norms > 0, norms, 1)


def commonest(counts: np.ndarray) -> np.ndarray:
    """The words that every mean, main direction and hub is taken from, given their `counts`."""
    return np.argsort(-counts, kind="stable")[:_COMMON_WORDS]


def centred_rows(units: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`units` less the mean of those with the highest `counts`, at length 1 again.

    `units` and the result have axes (word, dimension), and `counts` has (word,).
    """
    return unit_rows(units - units[commonest(counts)].mean(axis=0))


def related_rows(groups: Iterable[Sequence[np.ndarray]], counts: np.ndarray) -> np.ndarray:
    """Unit vectors whose cosine scores relatedness. Axes: (word, dimension).

    The tables of each of `groups` are centred and added, and the sums are set side by side. Their
    main direction is then removed, which does better on men-dev. Each table has axes
    (word, dimension), and `counts` has (word,).
    """
    sums = (sum(centred_rows(unit_rows(table), counts) for table in group) for group in groups)
    rows = centred_rows(unit_rows(np.hstack([unit_rows(np.asarray(s)) for s in sums])), counts)
    common = rows[commonest(counts)]
    main = np.linalg.eigh(common.T @ common).eigenvectors[:, -1]
    return unit_rows(rows - np.outer(rows @ main, main))


def _hubness(units: np.ndarray, counts: np.ndarray, neighbours: int) -> np.ndarray:
    """Each word's mean cosine to its nearest other words."""
    candidates = commonest(counts)
    neighbours = min(neighbours, len(candidates) - 1)
    hubness = np.zeros(len(units), np.float32)
    if neighbours < 1:
        return hubness
    reference = units[candidates].T.copy()
    for start in range(0, len(units), _BLOCK):
        cosines = units[start : start + _BLOCK] @ reference
        own = np.flatnonzero((candidates >= start) & (candidates < start + _BLOCK))
        cosines[candidates[own] - start, own] = -1
        cosines.partition(-neighbours, axis=1)
        hubness[start : start + _BLOCK] = cosines[:, -neighbours:].mean(axis=1)
    return hubness


@dataclass(frozen=True)
class Space:
    """Word vectors, whose similarity is the cosine less the two words' mean hubness (CSLS / 2).

    Args:
        units: Vectors of length 1. Axes: (word, dimension).
        hubness: Each word's mean cosine to its nearest neighbours, or 0. Axes: (word,).
    """

    units: np.ndarray
    hubness: np.ndarray

    @classmethod
    def build(cls, vectors: np.ndarray, counts: np.ndarray, settings: SpaceSettings) -> "Space":
        """From `vectors`, with axes (word, dimension), and the words' `counts`, by `settings`."""
        units = unit_rows(np.asarray(vectors, dtype=np.float32))
        if settings.centre:
            units = centred_rows(units, counts)
        return cls(units, _hubness(units, counts, settings.csls))

    @classmethod
    def load(cls, stored: Stored) -> "Space":
        """The space of the model in `stored`."""
        return cls(stored.array("units"), stored.array("hubness"))

    def save(self, draft: Draft) -> None:
        """Write it into `draft`, a model's folder."""
        draft.save_array("units", self.units)
        draft.save_array("hubness", self.hubness)

    @property
    def scale(self) -> str:
        """What `matrix` measures, in a sentence for users."""
        if not self.hubness.any():
            return "the cosine, on which a word is 1 to itself"
        return (
            "the cosine less the two words' mean cosine to their nearest neighbours (CSLS), "
            "so close neighbours score about 0 and unrelated words less"
        )

    def matrix(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The similarity of each index in `rows` to each in `columns`. Axes: (row, column)."""
        if 2 * len(columns) > len(self.units):  # cheaper than copying most of the table
            cosines = (self.units[rows] @ self.units.T)[:, columns]
        else:
            cosines = self.units[rows] @ self.units[columns].T
        return cosines - (self.hubness[rows, None] + self.hubness[columns]) / 2
