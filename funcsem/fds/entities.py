"""Entities: binary vectors with exactly C of D units on, and exact inference for one of them.

Given a field h, an entity has probability proportional to exp(h·x). The constraint is either
global (any C units) or by blocks (unit u belongs to block u mod C, and one is on in each).
Arrays have the axes (entity, unit) unless they say otherwise.
"""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import Array, lax

# A unit this far below the best is never on, and the clip keeps every ratio within float32.
_FIELD_RANGE = 30.0


@dataclass(frozen=True)
class BlockEntities:
    dimensions: int
    cardinality: int

    def _blocked(self, units: Array) -> Array:
        # Blocks are the last axis, so that sums within a block run across vector lanes.
        return units.reshape(len(units), self.dimensions // self.cardinality, self.cardinality)

    def marginals(self, field: Array) -> Array:
        """P(unit is on)."""
        return jax.nn.softmax(self._blocked(field), axis=1).reshape(field.shape)

    def sample(self, key: Array, field: Array) -> Array:
        """An exact sample, as zeros and ones."""
        chances = jnp.unstack(self._blocked(self.marginals(field)), axis=1)
        left = jax.random.uniform(key, chances[0].shape)
        choice = jnp.zeros(left.shape, jnp.int32)
        for chance in chances[:-1]:
            left -= chance
            choice += left >= 0
        chosen = choice[:, None, :] == jnp.arange(len(chances))[:, None]
        return chosen.reshape(field.shape).astype(field.dtype)

    def active(self, entities: Array) -> Array:
        """The units that are on: (entity, C)."""
        choice = self._blocked(entities).argmax(axis=1)
        return choice * self.cardinality + jnp.arange(self.cardinality)

    def replacement(self, uniform: Array, place: Array) -> Array:
        """A uniform choice of the unit to put at `place` of the active units."""
        choice = (uniform * (self.dimensions // self.cardinality)).astype(jnp.int32)
        return choice * self.cardinality + place


@dataclass(frozen=True)
class GlobalEntities:
    dimensions: int
    cardinality: int

    def _on_given_count(self, field: Array) -> Array:
        """The forward pass: P(unit i is on | k + 1 of units 0..i are on), axes (i, k, entity).

        It carries the ratios e[k + 1] / e[k] of elementary symmetric polynomials, which stay in
        range as logarithms would, at the price of a division rather than an exponential.
        """
        relative = field - lax.stop_gradient(field.max(axis=1, keepdims=True))
        weights = jnp.exp(jnp.maximum(relative, -_FIELD_RANGE)).T

        def add_unit(ratios: Array, weight: Array) -> tuple[Array, Array]:
            on = weight / (ratios + weight)
            # Where fewer than k units have been seen, the ratio below is zero and so is this one.
            below = ratios[:-1] / (ratios[:-1] + weight)
            return (ratios + weight) * jnp.concatenate([jnp.ones_like(weight)[None], below]), on

        return lax.scan(add_unit, jnp.zeros((self.cardinality, len(field))), weights)[1]

    def marginals(self, field: Array) -> Array:
        """P(unit is on), by a backward pass over the distribution of the count still needed."""

        def remove_unit(needed: Array, on: Array) -> tuple[Array, Array]:
            taken = needed * on
            moved = jnp.concatenate([taken[1:], jnp.zeros_like(taken[:1])])
            return needed - taken + moved, taken.sum(axis=0)

        start = jnp.zeros((self.cardinality, len(field))).at[-1].set(1)
        return lax.scan(remove_unit, start, self._on_given_count(field), reverse=True)[1].T

    def sample(self, key: Array, field: Array) -> Array:
        """An exact sample, as zeros and ones."""
        entity = jnp.arange(len(field))

        def decide(needed: Array, step: tuple[Array, Array]) -> tuple[Array, Array]:
            on, uniform = step
            # The first test holds exactly when every remaining unit must be on.
            chance = on[needed - 1, entity]
            taken = (needed > 0) & ((chance > 1 - 1e-6) | (uniform < chance))
            return needed - taken, taken

        steps = (self._on_given_count(field), jax.random.uniform(key, field.T.shape))
        start = jnp.full(len(field), self.cardinality)
        return lax.scan(decide, start, steps, reverse=True)[1].T.astype(field.dtype)

    def active(self, entities: Array) -> Array:
        """The units that are on: (entity, C)."""
        return lax.top_k(entities, self.cardinality)[1]

    def replacement(self, uniform: Array, place: Array) -> Array:
        """A uniform choice of the unit to put at `place` of the active units."""
        return (uniform * self.dimensions).astype(jnp.int32)


Entities = BlockEntities | GlobalEntities


def entity_space(constraint: str, dimensions: int, cardinality: int) -> Entities:
    return (BlockEntities if constraint == "block" else GlobalEntities)(dimensions, cardinality)


def dense(active: Array, dimensions: int) -> Array:
    """Active units as zeros and ones."""
    rows = jnp.arange(len(active))[:, None]
    return jnp.zeros((len(active), dimensions)).at[rows, active].set(1, unique_indices=True)
