"""Any Optax optimiser and schedule, applied to only the rows of a table that a batch touched."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from funcsem.errors import FuncsemError
from funcsem.fds.parts import find_part
from training.fds.settings import OPTIMISERS, SCHEDULES


def is_complete(optimiser: Any) -> bool:
    """Whether it is a built transformation, with its own learning rate and schedule."""
    return hasattr(optimiser, "update")


def find_optimiser(optimiser: Any) -> Any:
    """A transformation, or a function of `learning_rate` that makes one, such as `optax.adam`."""
    found = find_part(optimiser, *OPTIMISERS)
    if not (is_complete(found) or callable(found)):
        raise FuncsemError(f"{optimiser!r} is not an Optax optimiser.")
    return found


def at_unit_rate(optimiser: Any) -> optax.GradientTransformation:
    """The step scales the updates by the learning rate, so a new rate compiles nothing."""
    return optimiser if is_complete(optimiser) else optimiser(learning_rate=1.0)


def linear(done: Array) -> Array:
    """The schedule that falls in a line from 1 to 0, as the share of the run `done` grows."""
    return 1 - done


def constant(done: Array) -> Array:
    """The schedule that stays at 1."""
    return jnp.ones_like(done)


def cosine(done: Array) -> Array:
    """The schedule that falls from 1 to 0 along half a cosine."""
    return (1 + jnp.cos(jnp.pi * done)) / 2


def schedule_factors(schedule: Any, steps: int) -> np.ndarray:
    """(step,): what multiplies the learning rates. Any but ours is a function of the step."""
    function, counted = find_part(schedule, *SCHEDULES), jnp.arange(steps)
    shipped = isinstance(schedule, str) and schedule in SCHEDULES[1]
    factors = jax.vmap(function)(counted / max(steps, 1) if shipped else counted)
    return np.asarray(factors, np.float32)


def gather(tables: Any, rows: Array | np.ndarray, words: int) -> Any:
    """The given rows of each table of `words` rows. Anything else, such as a count, stays whole."""
    return jax.tree.map(
        lambda table: table.at[rows].get(mode="clip") if table.shape[:1] == (words,) else table,
        tables,
    )


def scatter(tables: Any, rows: Array | np.ndarray, values: Any, words: int) -> Any:
    """The inverse of `gather`. A row past the end is padding, and is dropped."""

    def put(table: Array, new: Array) -> Array:
        if table.shape[:1] != (words,):
            return new
        return table.at[rows].set(new, mode="drop", indices_are_sorted=True)

    return jax.tree.map(put, tables, values)


def by_row(factors: Array, table: Array) -> Array:
    """`factors`, a scalar or (row,), shaped to multiply a table's rows."""
    return factors.reshape(factors.shape + (1,) * (table.ndim - factors.ndim))


def descend(
    optimiser: optax.GradientTransformation, values: Any, state: Any, gradient: Any, rate: Array
) -> tuple[Any, Any]:
    """The new values, and the optimiser's new state."""
    moves, state = optimiser.update(gradient, state, values)
    return jax.tree.map(lambda v, move: v + by_row(rate, v) * move, values, moves), state
