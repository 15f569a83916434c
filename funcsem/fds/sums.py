"""Semantic functions seen as functions of a sum over an entity's active units."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from funcsem.fds.arrays import Candidates, CandidateValues, NodeValues, Words
from funcsem.fds.entities import Active, BinaryEntities
from funcsem.fds.semantics import LogisticUnit, SemanticFunctions


class EntitySums:
    """For any semantic functions: the sum is the entity itself, as all D units.

    Args:
        semantics: The semantic functions.
        space: The entity space.
        candidates: The words that each equal run of nodes is compared with.
    """

    def __init__(
        self, semantics: SemanticFunctions, space: BinaryEntities, candidates: Candidates
    ) -> None:
        self.semantics, self.space, self.candidates = semantics, space, candidates

    def total(self, words: Words, active: Active) -> Any:
        """The sums of whole entities."""
        return self.space.to_units(self.space.dense(active))

    def terms(self, words: Words, units: Array) -> Any:
        """What one unit (node,) of each entity adds to its sums."""
        return jax.nn.one_hot(units, self.space.dimensions)

    def logits(self, words: Words, sums: Any) -> tuple[NodeValues, CandidateValues]:
        """The logits of each node's own word, and of its candidates."""
        entities = self.space.from_units(sums)
        return self.semantics.own(words, entities), self.semantics(self.candidates, entities)

    def weighted(self, words: Array, weights: Array, active: Active) -> Array:
        """Σ weight × logit, over a few `words` (node, word) for each entity."""
        return (weights * self.semantics(words, self.space.dense(active))).sum()


class LogitSums(EntitySums):
    """For one logistic unit: the sums are the logits, and no entity is written out in full."""

    semantics: LogisticUnit

    def __init__(
        self, semantics: LogisticUnit, space: BinaryEntities, candidates: Candidates
    ) -> None:
        super().__init__(semantics, space, candidates)
        weights = semantics.gain * semantics.weights[...]
        self._bias = semantics.bias[...]
        if semantics.centre:
            self._bias += semantics.centre * weights.sum(axis=1)
        self._weights = space.padded(weights, 1)
        self._by_unit = self._weights[candidates].mT.reshape(-1, candidates.shape[1])

    def _starts(self, nodes: int) -> Array:
        """(node,): where each node's group starts in `_by_unit`."""
        return jnp.arange(nodes) // (nodes // len(self.candidates)) * self.space.dimensions

    def total(self, words: Words, active: Active) -> Any:
        own = self._weights[words[:, None], active].sum(axis=1) - self._bias[words]
        others = self._by_unit[self._starts(len(words))[:, None] + active].sum(axis=1)
        runs = len(words) // len(self.candidates)
        return own, others - self._bias[self.candidates].repeat(runs, axis=0)

    def terms(self, words: Words, units: Array) -> Any:
        return self._weights[words, units], self._by_unit[self._starts(len(words)) + units]

    def logits(self, words: Words, sums: Any) -> tuple[NodeValues, CandidateValues]:
        return sums

    def weighted(self, words: Array, weights: Array, active: Active) -> Array:
        places = words[..., None] * self.space.dimensions + active[:, None]
        return (weights * (self._weights.ravel()[places].sum(axis=2) - self._bias[words])).sum()


def sums_of(
    semantics: SemanticFunctions, space: BinaryEntities, candidates: Candidates
) -> EntitySums:
    """The quickest form that is right for `semantics`. A subclass may compute anything."""
    if type(semantics) is LogisticUnit and not semantics.hidden.size:
        return LogitSums(semantics, space, candidates)
    return EntitySums(semantics, space, candidates)
