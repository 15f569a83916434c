"""The RBM on subject-verb-object graphs, with entities as lists of their active units.

The fixed shape needs no message passing, and few units are on, so sums replace most products.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from funcsem.fds.arrays import Fields, Key, NodeValues, Scalar
from funcsem.fds.entities import Active, BinaryEntities
from funcsem.fds.situations import Rbm
from funcsem.fds.sparse import take, tally, tally_outer

# A graph's slots are its verb, its subject and its object.
VERB, ARGUMENTS = slice(0, 1), slice(1, 3)
_LABELS = np.arange(2)[:, None, None]


class Triples(NamedTuple):
    """Situations in equal runs of three shapes: with a subject, with both, and with an object."""

    verbs: Active
    arguments: Array  # (label, situation, place), for the two runs that have the label


def by_label(values: Array) -> Array:
    """A value for each of some `Triples`, in the shape of their arguments: (label, situation)."""
    run = len(values) // 3
    return jnp.stack([values[: 2 * run], values[run:]])


def unit_negative_energy(
    rbm: Rbm, space: BinaryEntities, active: Array, weights: NodeValues
) -> Scalar:
    """Σ weight × b·x, over entities (..., place)."""
    return tally(active, weights[..., None], space.dimensions)[: space.width] @ rbm.unit_bias[...]


def link_negative_energy(
    rbm: Rbm, space: BinaryEntities, heads: Array, dependents: Array, weights: Array
) -> Scalar:
    """Σ weight × (x − κ)ᵀ W (y − κ), over links whose ends are (label, link, place).

    The pairs of units are counted first, which leaves the gradient with nothing more to do.
    """
    size, width, centre = space.dimensions, space.width, -rbm.centred(jnp.zeros(()))
    heads, amounts = heads + _LABELS * size, weights[..., None]
    ends = [lax.collapse(units, 0, 2).T for units in (heads, dependents)]
    pairs = tally_outer(ends[0], weights.ravel(), ends[1], (2 * size, size))
    rows = tally(heads, amounts, 2 * size).reshape(2, size, 1)
    columns = tally(dependents + _LABELS * size, amounts, 2 * size).reshape(2, 1, size)
    total = weights.sum(axis=1)[:, None, None]
    moments = pairs.reshape(2, size, size) - centre * (rows + columns - centre * total)
    return (moments[:, :width, :width] * rbm.links[...]).sum()


def _messages(rbm: Rbm, space: BinaryEntities, matrices: Array, senders: Array) -> Array:
    """(label, link, unit): (x − κ) times the label's matrix, for `senders` (label, link, place)."""
    rows = lax.collapse(space.padded(matrices, 1), 0, 2)
    sums = take(rows, senders + _LABELS * space.dimensions).sum(axis=2)
    return sums + rbm.centred(jnp.zeros((2, 1, space.width))) @ matrices


def to_verbs(rbm: Rbm, space: BinaryEntities, arguments: Array) -> Array:
    """(label, link, unit): the field that each of `arguments` (label, link, place) sends."""
    # A loop makes XLA write the transposes out. It would otherwise add up columns, 20 times slower.
    return _messages(rbm, space, lax.map(jnp.transpose, rbm.links[...]), arguments)


def to_arguments(rbm: Rbm, space: BinaryEntities, verbs: Array) -> Array:
    """(label, link, unit): the field that each of `verbs` (label or 1, link, place) sends."""
    return _messages(rbm, space, rbm.links[...], verbs)


def redraw(key: Key, rbm: Rbm, space: BinaryEntities, triples: Triples) -> Triples:
    """Gibbs sampling from the RBM alone: every entity, given its neighbours as they were.

    So two chains take turns. The old verbs with the new arguments are a situation of one, and the
    new verbs with the old arguments are one of the other.
    """
    run = len(triples.verbs) // 3
    subjects, objects = to_verbs(rbm, space, triples.arguments)
    on_verbs = jnp.pad(subjects, ((0, run), (0, 0))) + jnp.pad(objects, ((run, 0), (0, 0)))
    fields: Fields = jnp.concatenate([on_verbs, *to_arguments(rbm, space, by_label(triples.verbs))])
    active = space.sample_active(key, fields + rbm.unit_bias[...])
    return Triples(active[: 3 * run], active[3 * run :].reshape(triples.arguments.shape))
