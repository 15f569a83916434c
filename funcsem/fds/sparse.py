"""Array operations for entities that are lists of units, in the forms that XLA compiles well.

Every place must be inside its array, and not negative: checking costs as much as the operation.
"""

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

_INSIDE: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


def take(values: Array, places: Array) -> Array:
    """`values[places]`, along the first axis."""
    return values.at[places].get(**_INSIDE)


def tally(places: Array, amounts: Array | float, size: int) -> Array:
    """(size,): the sum of the `amounts` at each place."""
    return jnp.zeros(size).at[places].add(amounts, **_INSIDE)


def tally_outer(rows: Array, amounts: Array, columns: Array, shape: tuple[int, ...]) -> Array:
    """A sum of sparse outer products, as a matrix of this `shape`.

    Product i adds `amounts[j, i]` at each of `rows[j, i]`, in each of `columns[:, i]`.
    """
    starts, size = rows * shape[1], shape[0] * shape[1]
    amounts = jnp.broadcast_to(amounts, rows.shape)

    def add(total: Array, column: Array) -> tuple[Array, None]:
        return total.at[starts + column].add(amounts, **_INSIDE), None

    # At once, every place and amount is first written out, which on a CPU takes most of the time.
    return lax.platform_dependent(
        cpu=lambda: lax.scan(add, jnp.zeros(size), columns)[0],
        default=lambda: tally(starts + columns[:, None], amounts, size),
    ).reshape(shape)


def sums_before(values: Array) -> Array:
    """Along a short first axis, the sum of the values before each, and then that of them all."""
    earlier = jnp.tri(len(values) + 1, len(values), -1)
    return jnp.tensordot(earlier, values, 1, precision=lax.Precision.HIGHEST)
