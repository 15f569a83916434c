"""Semantic functions: linear functions of a word's entity, which say what is true of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from funcsem.model import Model
from funcsem.storage import Draft, Stored
from funcsem.truth.counts import Counts

# The slots in which one word is asked about, given another. Each is a link that joins them, and
# whether the given word is its head.
SLOTS = {
    "example": ("such+as", False),  # "? such as owls"
    "kind": ("be", True),  # "an owl is a ?"
    "listed": ("and", True),  # "owls and ?"
    "predicate": ("ARG1", False),  # "owls ?"
    "subject": ("ARG1", True),  # "? fly"
    "part": ("of", False),  # "the ? of an owl"
    "companion": ("with", True),  # "an owl with ?"
    "topic": ("", False),  # the two are only in one sentence
}
_ARRAYS = ("mean", "precision", "slots", "offsets")
_DENSE_ROWS = 32
_NAME_WEIGHT = 0.2  # names far outnumber the common nouns, which are what people ask about


def view(model: Model, name: str) -> Callable[[np.ndarray], np.ndarray]:
    """The function from words to their rows in the view `name` of `model`, or to their vectors."""
    if not name:
        return model.vectors  # type: ignore[attr-defined]
    return lambda words: model.views(words)[name]  # type: ignore[attr-defined]


def subject_weights(counts: Counts, nouns: np.ndarray) -> np.ndarray:
    """How far each word is learned from, if those in `nouns` are. Axes: (word,)."""
    weights = np.zeros(counts.words, np.float32)
    weights[nouns] = np.where(counts.is_name[nouns], _NAME_WEIGHT, 1)
    return weights


@dataclass(frozen=True)
class Functions:
    """What is stored of them. All else is worked out for the words that are asked about.

    Args:
        mean: The nouns' mean vector. Axes: (unit,).
        precision: The inverse of their regularised scatter matrix. Axes: (unit, unit).
        slots: For each of SLOTS, the map from the given word's row to the entity in the slot.
            Axes: (slot, unit, unit).
        offsets: What is subtracted from the logits in each slot. Axes: (slot,).
        views: The model's views that have the rows of the given word and of the one asked about.
    """

    mean: np.ndarray
    precision: np.ndarray
    slots: np.ndarray
    offsets: np.ndarray
    views: tuple[str, str]

    def save(self, draft: Draft) -> None:
        """Write them into `draft`, a model's folder."""
        for name in _ARRAYS:
            draft.save_array(f"truth-{name}", getattr(self, name))
        draft.details["truth_views"] = self.views

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        """Those of the model in `stored`."""
        mean, precision, slots, offsets = (stored.array(f"truth-{name}") for name in _ARRAYS)
        return cls(mean, precision, slots, offsets, tuple(stored.manifest["truth_views"]))

    def in_slot(self, model: Model, slot: str, given: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """The logit in `model` of each word `asked`, for the entity in `slot` beside `given`."""
        number = list(SLOTS).index(slot)
        distinct, places = np.unique(given, return_inverse=True)
        entities = view(model, self.views[0])(distinct) @ self.slots[number]
        others, other_places = np.unique(asked, return_inverse=True)
        weights = view(model, self.views[1])(others)
        return _paired_products(entities, places, weights, other_places) - self.offsets[number]

    def of_properties(
        self,
        model: Model,
        counts: Counts,
        learned: np.ndarray,
        subjects: np.ndarray,
        properties: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The value of each of `properties`' functions at each of `subjects`, and as a cosine.

        A property's function is the ridge regression, on the vectors of `model`, of its strengths
        in `counts`. The nouns have the weights `learned`. The subject's own statement is left out.
        """
        vectors = view(model, "")
        distinct, places = np.unique(properties, return_inverse=True)
        owners, entries = counts.entries(distinct)
        targets = counts.strengths[entries] * learned[counts.subjects(entries)]
        said = np.flatnonzero(targets)
        described, columns = np.unique(counts.subjects(entries[said]), return_inverse=True)
        table = _table(targets[said], (owners[said], columns), (len(distinct), len(described)))
        sums = table @ (vectors(described) - self.mean)
        weights = sums @ self.precision
        nouns, noun_places = np.unique(subjects, return_inverse=True)
        entities = vectors(nouns) - self.mean
        leverages = np.einsum("ij,ij->i", entities @ self.precision, entities)[noun_places]
        own = counts.strengths_of(subjects, properties) * learned[subjects]
        fitted = _paired_products(entities, noun_places, weights, places)
        squares = np.einsum("ij,ij->i", weights, sums)[places] - 2 * own * fitted
        squares = np.maximum(squares + own**2 * leverages, 0)
        values = fitted - own * leverages
        return values, values / np.sqrt(leverages * (squares + 0.1 * leverages) + 1e-12)


def _table(
    values: np.ndarray, places: tuple[np.ndarray, np.ndarray], shape: tuple[int, int]
) -> Any:
    """A small table is dense, since SciPy takes longer to import than a question to answer."""
    if shape[0] > _DENSE_ROWS:
        from scipy.sparse import csr_array

        return csr_array((values, places), shape)
    table = np.zeros(shape, np.float32)
    table[places] = values
    return table


def _paired_products(
    left: np.ndarray, rows: np.ndarray, right: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """`left[rows[i]] @ right[columns[i]]`, by one matrix product if many pairs share their rows."""
    if len(left) * len(right) < 50 * len(rows):
        return (left @ right.T)[rows, columns]
    return np.einsum("ij,ij->i", left[rows], right[columns])
