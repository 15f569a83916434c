"""The RBM on subject-verb-object graphs, whose fixed shape needs no message passing.

Arrays have the axes (graph, slot, ...). The slots are the verb, its subject and its object.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array

from funcsem.fds.arrays import Key, Scalar
from funcsem.fds.entities import BinaryEntities
from funcsem.fds.situations import Rbm

VERB, ARGUMENTS = slice(0, 1), slice(1, 3)


def harmony(rbm: Rbm, entities: Array, weights: Array) -> Scalar:
    """Σ −E. `weights` (graph, slot) is a graph's weight where it has that node, and else zero."""
    verbs, *arguments = jnp.unstack(rbm.centred(entities), axis=1)
    # Summing over the graphs first leaves the gradient with nothing more to multiply.
    pairs = [verbs.T @ (ends * weights[:, slot, None]) for slot, ends in enumerate(arguments, 1)]
    units = jnp.einsum("gs,gsu->u", weights, entities)
    return (jnp.stack(pairs) * rbm.links[...]).sum() + units @ rbm.unit_bias[...]


def sweep(key: Key, rbm: Rbm, entities: Array, present: Array) -> Array:
    """One Gibbs sweep of the RBM alone: the verbs given their arguments, then the reverse."""
    verb_key, argument_key = jax.random.split(key)
    links, bias = jnp.unstack(rbm.links[...]), rbm.unit_bias[...]
    senders = rbm.centred(entities) * present[..., None]
    field = sum(senders[:, slot] @ matrix.T for slot, matrix in enumerate(links, 1))
    verbs = rbm.space.sample(verb_key, field + bias)
    fields = jnp.stack([rbm.centred(verbs) @ matrix for matrix in links], axis=1) + bias
    arguments = rbm.space.sample(argument_key, fields.reshape(-1, len(bias)))
    return jnp.concatenate([verbs[:, None], arguments.reshape(fields.shape)], axis=1)


def field_at(
    rbm: Rbm, space: BinaryEntities, active: Array, present: Array, slots: slice
) -> Callable[[Array], Array]:
    """The field on the nodes in `slots`, as a function of a few units (step, node) of each.

    A neighbour has few `active` units, so this adds up their couplings and multiplies nothing.
    """
    size, bias = space.dimensions, space.padded(rbm.unit_bias[...], 0)
    couplings = space.padded(rbm.links[...], 1, 2)
    strides = (size, 1) if slots == VERB else (1, size)
    # What an entity with no unit on would send: −κ times a sum of couplings.
    offsets = rbm.centred(jnp.zeros(())) * couplings.sum(axis=2 if slots == VERB else 1)
    senders = active[:, ARGUMENTS if slots == VERB else VERB] * strides[1]
    label = jnp.arange(2)

    def at(units: Array) -> Array:
        ends = units.reshape(len(units), len(active), -1)
        places = (label * size**2 + ends * strides[0])[..., None] + senders
        pulls = couplings.ravel()[places].sum(axis=-1) + offsets[label, ends]
        if slots == VERB:
            pulls = (pulls * present[:, ARGUMENTS]).sum(axis=-1)
        return pulls.reshape(units.shape) + bias[units]

    return at
