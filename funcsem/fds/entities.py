"""Entity spaces: what an entity can be, and exact inference for one of them.

An entity has exactly C of D binary units on. Given a field h, it has probability proportional to
exp(h·x). The constraint is either global (any C units) or by blocks (unit u belongs to block
u mod C, and one is on in each).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Annotated

import jax
import jax.numpy as jnp
from jax import Array, lax

from funcsem.fds import counting
from funcsem.fds.arrays import Entities, Fields, Key, NodeValues
from funcsem.fds.parts import Part
from funcsem.fds.sparse import tally

Active = Annotated[Array, "node place: the C units that are on, in any order"]


@dataclass(frozen=True)
class EntitySpace(Part, ABC):
    """The entities of D = `dimensions` units, of which C = `cardinality` are on."""

    dimensions: int
    cardinality: int

    @property
    def width(self) -> int:
        """The numbers that stand for an entity in every array."""
        return self.dimensions

    @property
    def mean(self) -> float:
        """A unit's mean under no field."""
        return self.cardinality / self.dimensions

    @property
    def gain(self) -> float:
        """What makes `gain * (marginals(h) - mean)` equal a small field h that sums to zero."""
        return self.dimensions / self.cardinality

    @abstractmethod
    def marginals(self, field: Fields) -> Entities:
        """The mean entity: P(unit is on)."""

    @abstractmethod
    def sample(self, key: Key, field: Fields, count: int = 1) -> Entities:
        """An exact sample, or the mean of `count` of them."""

    @abstractmethod
    def log_partition(self, field: Fields) -> NodeValues:
        """log Σ_x exp(h·x), up to a constant."""

    def effective(self, weights: Fields) -> Fields:
        """Without the part of each row that every entity meets alike, which acts as a bias."""
        return weights

    def to_units(self, entities: Entities) -> Array:
        """The same entities as all D units: (node, dimensions)."""
        return entities

    def from_units(self, units: Array) -> Entities:
        """The inverse of `to_units`."""
        return units


class BinaryEntities(EntitySpace):
    """A space in which an entity is also a list of its C active units, out of all D.

    Unless a subclass says otherwise, one is active in each block.
    """

    def active(self, scores: Array) -> Active:
        """The entity whose units have the highest `scores` (node, dimensions)."""
        choice = self._blocked(scores).argmax(axis=1)
        return choice * self.cardinality + jnp.arange(self.cardinality)

    def sample_active(self, key: Key, field: Fields) -> Active:
        """An exact sample, as its active units."""
        return self.active(self.to_units(self.sample(key, field)))

    def dense(self, active: Active) -> Entities:
        """Active units (..., place) as zeros and ones."""
        shape = (*active.shape[:-1], self.dimensions)
        starts = jnp.arange(0, prod(shape), self.dimensions).reshape(*shape[:-1], 1)
        return self.from_units(tally(starts + active, 1, prod(shape)).reshape(shape))

    def padded(self, values: Array, *axes: int) -> Array:
        """Weights or fields for all D units along `axes`: zero for a unit that arrays omit."""
        omitted = self.dimensions - self.width
        return jnp.pad(values, [(0, omitted * (axis in axes)) for axis in range(values.ndim)])

    def replacement(self, uniform: Array, units: Array) -> Array:
        """For each of `units`, a uniform choice among those that could take its place."""
        choice = (uniform * (self.dimensions // self.cardinality)).astype(jnp.int32)
        return choice * self.cardinality + units % self.cardinality

    def _blocked(self, units: Array) -> Array:
        # Blocks are the last axis, so that sums within a block run across vector lanes.
        return units.reshape(len(units), self.dimensions // self.cardinality, self.cardinality)


class PairedEntities(BinaryEntities):
    """Blocks of two. The second unit of a block is on when the first is off, so arrays omit it."""

    @property
    def width(self) -> int:
        return self.cardinality

    @property
    def gain(self) -> float:
        return 4.0

    def marginals(self, field: Fields) -> Entities:
        return (jnp.tanh(field / 2) + 1) / 2

    def log_partition(self, field: Fields) -> NodeValues:
        """log Σ_x exp(h·x)."""
        return jax.nn.softplus(field).sum(axis=1)

    def sample(self, key: Key, field: Fields, count: int = 1) -> Entities:
        position = jax.random.uniform(key, field.shape) + count * self.marginals(field)
        return jnp.minimum(jnp.floor(position), count) / count

    def to_units(self, entities: Entities) -> Array:
        return jnp.concatenate([entities, 1 - entities], axis=-1)

    def from_units(self, units: Array) -> Entities:
        return units[..., : self.cardinality]


class GaussianEntities(EntitySpace):
    """Real units of variance 1, as many as blocks of two would leave free. It is not binary."""

    @property
    def width(self) -> int:
        return self.cardinality

    @property
    def mean(self) -> float:
        return 0.0

    @property
    def gain(self) -> float:
        return 1.0

    def marginals(self, field: Fields) -> Entities:
        return field

    def log_partition(self, field: Fields) -> NodeValues:
        return (field**2).sum(axis=1) / 2

    def sample(self, key: Key, field: Fields, count: int = 1) -> Entities:
        return field + jax.random.normal(key, field.shape) / count**0.5


class BlockEntities(BinaryEntities):
    """One unit on in each of C blocks."""

    def effective(self, weights: Fields) -> Fields:
        blocks = self._blocked(weights)
        return (blocks - blocks.mean(axis=1, keepdims=True)).reshape(weights.shape)

    def marginals(self, field: Fields) -> Entities:
        """P(unit is on)."""
        return jax.nn.softmax(self._blocked(field), axis=1).reshape(field.shape)

    def log_partition(self, field: Fields) -> NodeValues:
        """log Σ_x exp(h·x)."""
        return jax.nn.logsumexp(self._blocked(field), axis=1).sum(axis=1)

    def sample(self, key: Key, field: Fields, count: int = 1) -> Entities:
        """An exact sample as zeros and ones, or the mean of `count` evenly spaced ones."""
        chances = jnp.unstack(self._blocked(self.marginals(field)), axis=1)
        position = jax.random.uniform(key, chances[0].shape)
        passed = [jnp.zeros_like(position)]
        for chance in chances[:-1]:
            position += count * chance
            passed.append(jnp.minimum(jnp.floor(position), count))
        passed.append(jnp.full_like(position, count))
        return jnp.hstack([after - before for before, after in pairwise(passed)]) / count


class GlobalEntities(BinaryEntities):
    """Any C units on."""

    def effective(self, weights: Fields) -> Fields:
        return weights - weights.mean(axis=1, keepdims=True)

    def marginals(self, field: Fields) -> Entities:
        return counting.marginals(field, self.cardinality)

    def log_partition(self, field: Fields) -> NodeValues:
        """log Σ_x exp(h·x)."""
        return counting.log_partition(field, self.cardinality)

    def sample_active(self, key: Key, field: Fields) -> Active:
        return counting.sample(key, field, self.cardinality)

    def sample(self, key: Key, field: Fields, count: int = 1) -> Entities:
        samples = self.dense(self.sample_active(key, jnp.tile(field, (count, 1))))
        return samples.reshape(count, *field.shape).mean(axis=0)

    def active(self, scores: Array) -> Active:
        return lax.top_k(scores, self.cardinality)[1]

    def replacement(self, uniform: Array, units: Array) -> Array:
        return (uniform * self.dimensions).astype(jnp.int32)


def block_entities(dimensions: int, cardinality: int) -> EntitySpace:
    """One unit on in each block, in the form that takes the least work."""
    paired = dimensions == 2 * cardinality
    return (PairedEntities if paired else BlockEntities)(dimensions, cardinality)
