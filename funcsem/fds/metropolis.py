"""Metropolis-Hastings for an entity given its word and its neighbours."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from funcsem.fds.entities import Entities
from funcsem.fds.parameters import Predicates, Shared
from funcsem.fds.semantics import Rivals, log_choice, rival_logits


class Words(NamedTuple):
    """The word of each chain, and the candidates that it was chosen from."""

    table: Predicates
    rows: Array  # (chain,) rows of `table`
    denied: Array  # (chain,)
    candidates: Predicates  # (group, candidate); the groups are equal runs of chains
    rivals: Rivals


class _Sums(NamedTuple):
    """The parts of the semantic functions that are linear in the entity."""

    own: Array
    others: Array
    hidden: Array


def resample_entities(
    key: Array,
    space: Entities,
    shared: Shared,
    words: Words,
    field_at: Callable[[Array], Array],
    active: Array,
    steps: int,
) -> tuple[Array, Array]:
    """Swap one unit off and one on, `steps` times, leaving exp(h·x) P(c | x) invariant.

    `active` is (chain, C), and `field_at` gives h at one unit of each chain. A denied word
    contributes 1 − t_c(x). Returns the new units and each chain's acceptance rate.
    """
    weights, size = words.table.weights, space.dimensions
    by_unit = words.candidates.weights.mT
    group = jnp.arange(len(active)) // (len(active) // len(by_unit))
    of_hidden = words.candidates._replace(weights=words.candidates.weights[..., size:])

    def sums_at(unit: Array) -> _Sums:
        return _Sums(weights[words.rows, unit], by_unit[group, unit], shared.hidden[unit])

    def log_word(sums: _Sums) -> Array:
        hidden = jnp.tanh(sums.hidden)
        own = sums.own + (hidden * weights[:, size:][words.rows]).sum(axis=-1)
        own -= words.table.bias[words.rows]
        others = sums.others + rival_logits(of_hidden, hidden)
        chosen = log_choice(own, others, words.rivals)
        return jnp.where(words.denied, jax.nn.log_sigmoid(-own), chosen)

    def swap(
        state: tuple[Array, _Sums, Array], uniforms: Array
    ) -> tuple[tuple[Array, _Sums, Array], Array]:
        active, sums, current = state
        place = (uniforms[0] * space.cardinality).astype(jnp.int32)
        off = jnp.take_along_axis(active, place[:, None], axis=1)[:, 0]
        on = space.replacement(uniforms[1], place)
        moved = jax.tree.map(lambda s, a, b: s + a - b, sums, sums_at(on), sums_at(off))
        proposed = log_word(moved)
        log_ratio = proposed - current + field_at(on) - field_at(off)
        accepted = (jnp.log(uniforms[2]) < log_ratio) & (active != on[:, None]).all(axis=1)
        swapped = jnp.where(active == off[:, None], on[:, None], active)
        state = jax.tree.map(
            lambda new, old: jnp.where(accepted, new.T, old.T).T, (swapped, moved, proposed), state
        )
        return state, accepted

    def add(sums: _Sums, unit: Array) -> tuple[_Sums, None]:
        return jax.tree.map(jnp.add, sums, sums_at(unit)), None

    sums = lax.scan(add, sums_at(active[:, 0]), active.T[1:])[0]
    uniforms = jax.random.uniform(key, (steps, 3, len(active)))
    (active, _, _), accepted = lax.scan(swap, (active, sums, log_word(sums)), uniforms)
    return active, accepted.mean(axis=0)
