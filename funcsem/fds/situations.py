"""The RBM over situations: −E = Σ_links x_headᵀ W_label x_dependent + Σ_nodes b·x."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np

from funcsem.fds.entities import Entities
from funcsem.fds.parameters import Array, Shared

# Links see x − κ, with κ this share of a unit's mean. That is the same family of models, but the
# direction that all entities share no longer swamps the gradient.
_CENTRING = 0.75


def centred(space: Entities, entities: Array) -> Array:
    return entities - _CENTRING * space.cardinality / space.dimensions


def coupling(matrix: Array) -> Array:
    """The W of the energy above, which acts on entities as they are, from a stored matrix."""
    for axis in (0, 1):
        matrix = matrix - _CENTRING * matrix.mean(axis=axis, keepdims=True)
    return matrix


def link_fields(
    shared: Shared, senders: Array, head: Array, dependent: Array, sizes: Sequence[int]
) -> Array:
    """The field on each node from its neighbours' centred entities `senders` (node, unit).

    `head` and `dependent` hold each label's links in a run of `sizes[label]` along their first
    axis, so that a label is one matrix product. An index past the last node is padding.
    """
    cuts = np.cumsum([*sizes, *sizes])[:-1].tolist()
    sent = jnp.take(senders, jnp.concatenate([head, dependent]), axis=0, mode="clip")
    matrices = [*shared.links, *(matrix.T for matrix in shared.links)]
    runs = zip(jnp.split(sent, cuts), matrices, strict=True)
    messages = jnp.concatenate([run @ matrix for run, matrix in runs])
    receivers = jnp.concatenate([dependent, head])
    return jnp.zeros_like(senders).at[receivers].add(messages, mode="drop") + shared.unit_bias


def triple_harmony(space: Entities, shared: Shared, entities: Array, present: Array) -> Array:
    """Σ −E over graphs (graph, verb / subject / object, unit), weighting each by `present`.

    `present` is (graph, 3): the graph's weight where it has that node, and otherwise zero.
    """
    verbs, *arguments = jnp.unstack(centred(space, entities), axis=1)
    harmony = jnp.einsum("gn,gnu->u", present, entities) @ shared.unit_bias
    for label, argument in enumerate(arguments):
        # Summing over graphs first leaves the gradient with nothing more to multiply.
        together = verbs.T @ (argument * present[:, label + 1, None])
        harmony += (together * shared.links[label]).sum()
    return harmony


def sweep_triples(
    key: Array, space: Entities, shared: Shared, entities: Array, present: Array
) -> Array:
    """One Gibbs sweep of the RBM alone: the verbs given their arguments, then the reverse."""
    verb_key, argument_key = jax.random.split(key)
    senders = centred(space, entities) * present[..., None]
    field = sum(senders[:, label + 1] @ matrix.T for label, matrix in enumerate(shared.links))
    verbs = space.sample(verb_key, field + shared.unit_bias)
    fields = jnp.stack([centred(space, verbs) @ matrix for matrix in shared.links], axis=1)
    arguments = space.sample(argument_key, fields.reshape(-1, space.dimensions) + shared.unit_bias)
    return jnp.concatenate([verbs[:, None], arguments.reshape(fields.shape)], axis=1)
