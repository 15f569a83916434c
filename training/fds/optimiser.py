"""Optax optimisers applied to only the rows of a table that a batch touched."""

from typing import Any

import jax
import optax
from jax import Array


def direction(name: str) -> optax.GradientTransformation:
    """An optimiser without its learning rate."""
    if name == "adagrad":
        return optax.scale_by_rss(initial_accumulator_value=0.1)
    return optax.scale_by_adam() if name == "adam" else optax.identity()


def gather(tables: Any, rows: Array) -> Any:
    """The given rows of each table in a tree. A scalar, such as a step count, passes through."""
    return jax.tree.map(lambda t: t.at[rows].get(mode="clip") if t.ndim else t, tables)


def scatter(tables: Any, rows: Array, values: Any) -> Any:
    """The inverse of `gather`. A row past the end is padding, and is dropped."""
    return jax.tree.map(
        lambda table, new: table.at[rows].set(new, mode="drop") if table.ndim else new,
        tables,
        values,
    )


def ascend(
    optimiser: optax.GradientTransformation, values: Any, state: Any, gradient: Any, rate: Array
) -> tuple[Any, Any]:
    moves, state = optimiser.update(gradient, state)
    return jax.tree.map(lambda value, move: value + rate * move, values, moves), state
