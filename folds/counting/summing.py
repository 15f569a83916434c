"""Adding up the tuples that have one holder and context, where most of training's time goes."""

import numpy as np
import polars as pl
from numba import njit

COUNTS = ("positive", "negative", "affirmed_in", "denied_in")
NO_SENTENCE = 2**32 - 1


def summed(tuples: pl.DataFrame, holder: str = "word") -> pl.DataFrame:
    """Sum the counts, and keep the first sentences. Four times as fast as Polars's `group_by`."""
    names = (holder, "context", *COUNTS)
    # Writable copies: the sums are made in place, at the first row of each group.
    columns = [tuples[name].to_numpy(writable=True) for name in names]
    groups = _sum_in_place(*columns)
    return pl.DataFrame(
        {name: column[:groups].copy() for name, column in zip(names, columns, strict=True)}
    )


@njit(cache=True, nogil=True)
def _sum_in_place(
    holder: np.ndarray,
    context: np.ndarray,
    positive: np.ndarray,
    negative: np.ndarray,
    affirmed_in: np.ndarray,
    denied_in: np.ndarray,
) -> int:
    """Move the groups to the front through a hash table, and return their number."""
    bits = int(np.log2(len(holder) + 1)) + 2
    table = np.full(1 << bits, -1, np.int32)
    multiplier = np.uint64(0x9E3779B97F4A7C15)
    groups = 0
    for row in range(len(holder)):
        mixed = np.uint64(context[row]) * multiplier
        mixed = ((mixed ^ (mixed >> np.uint64(32))) + np.uint64(holder[row])) * multiplier
        place = np.int64(mixed >> np.uint64(64 - bits))
        group = table[place]
        while group >= 0 and (context[group] != context[row] or holder[group] != holder[row]):
            place = (place + 1) & (len(table) - 1)
            group = table[place]
        if group >= 0:
            positive[group] += positive[row]
            negative[group] += negative[row]
            affirmed_in[group] = min(affirmed_in[group], affirmed_in[row])
            denied_in[group] = min(denied_in[group], denied_in[row])
        else:
            table[place] = groups
            holder[groups], context[groups] = holder[row], context[row]
            positive[groups], negative[groups] = positive[row], negative[row]
            affirmed_in[groups], denied_in[groups] = affirmed_in[row], denied_in[row]
            groups += 1
    return groups
