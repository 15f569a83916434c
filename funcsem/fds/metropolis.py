"""Metropolis-Hastings for an entity given its word and its neighbours."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from funcsem.fds.arrays import Key, NodeValues
from funcsem.fds.entities import Active, BinaryEntities
from funcsem.fds.sparse import take

_UNROLLED = 10


class Target(NamedTuple):
    """The distribution exp(h·x) P(word | x) of each chain's entity.

    P(word | x) is given as a function of sums over the active units, so that a swap only has to
    add one term and take one away. Every array of the sums has the chain as its first axis.
    """

    field: Array  # (chain, dimensions): h
    terms_at: Callable[[Array], Any]  # what some units (step, chain) add to the sums
    log_word: Callable[[Any], NodeValues]  # log P(word | x), from the sums


class Chains(NamedTuple):
    """Entities, with their sums, their log P(word | x), and their numbers of accepted swaps."""

    active: Active
    sums: Any
    log_word: NodeValues
    accepted: NodeValues


def _swap_first(
    key: Key, space: BinaryEntities, target: Target, chains: Chains, steps: int
) -> Chains:
    """Propose a swap at each of the first `steps` places, and then move those places to the end.

    No place comes twice, so all proposals, and their changes to the sums, are known at the start.
    """
    choices, chances = jax.random.uniform(key, (2, steps, len(chains.active)))
    leaving, staying = jnp.split(chains.active.T, [steps])
    entering = space.replacement(choices, leaving)
    starts = jnp.arange(0, target.field.size, space.dimensions)
    lost, gained = (take(target.field.ravel(), starts + units) for units in (leaving, entering))
    thresholds = jnp.log(chances) + lost - gained
    thresholds = jnp.where((entering[:, None] == staying).any(axis=1), jnp.inf, thresholds)

    def swap(state: tuple[Array, Any, Array], proposal: tuple[Any, ...]) -> tuple[Any, Array]:
        units, sums, current = state
        place, off, on, threshold, change = proposal
        moved = jax.tree.map(jnp.add, sums, change)
        proposed = target.log_word(moved)
        accepted = (proposed - current > threshold) & (units != on).all(axis=0)
        sums, current = jax.tree.map(
            lambda new, old: jnp.where(accepted, new.T, old.T).T, (moved, proposed), state[1:]
        )
        return (units.at[place].set(jnp.where(accepted, on, off)), sums, current), accepted

    start = (leaving, chains.sums, chains.log_word)
    changes = jax.tree.map(jnp.subtract, target.terms_at(entering), target.terms_at(leaving))
    proposals = (jnp.arange(steps), leaving, entering, thresholds, changes)
    # Written out, a few swaps become far fewer kernels on an accelerator. A CPU gains nothing.
    (units, sums, log_word), accepted = lax.platform_dependent(
        cpu=lambda: lax.scan(swap, start, proposals),
        default=lambda: lax.scan(swap, start, proposals, unroll=_UNROLLED),
    )
    active = jnp.concatenate([staying, units]).T
    return Chains(active, sums, log_word, chains.accepted + accepted.sum(axis=0))


def resample_entities(
    key: Key, space: BinaryEntities, target: Target, active: Active, sums: Any, steps: int
) -> Chains:
    """Propose to swap one unit off and one on, `steps` times, leaving `target` invariant.

    The active units take turns to be the one that goes off. `sums` are those of `active`.
    """
    chains = Chains(active, sums, target.log_word(sums), jnp.zeros(len(active)))
    rounds, rest = divmod(steps, space.cardinality)

    def whole_round(number: Array, chains: Chains) -> Chains:
        round_key = jax.random.fold_in(key, number + 1)
        return _swap_first(round_key, space, target, chains, space.cardinality)

    if rounds:
        chains = lax.fori_loop(0, rounds, whole_round, chains)
    return _swap_first(jax.random.fold_in(key, 0), space, target, chains, rest) if rest else chains
