"""Rank metrics over weighted items.

Each takes `scores` and `gold` with axes (item,), and `weights` with axes (sample, item), and gives
a result with axes (sample,). A weight counts how often a bootstrap sample drew the item, so one
sort serves every sample. A result that is not defined is NaN.
"""

import numpy as np

from eval.outcome import Outcome, Statistic

_ERRORS = (
    "brier",
    "calibration-error",
    "accepted-co-hyponyms",
    "accepted-parts",
    "accepted-random",
)


def _tie_totals(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weight at each distinct value, lowest first, and each item's place among those."""
    order = np.argsort(values, kind="stable")
    _, starts, places = np.unique(values[order], return_index=True, return_inverse=True)
    totals = weights[:, order]
    if len(starts) < len(values):
        totals = np.add.reduceat(totals, starts, axis=1)
    return totals, places[np.argsort(order)]


def centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The ranks of `values` less their mean, ties averaged, under each row of `weights`.

    Axes: (sample, item), as in `weights`.
    """
    totals, places = _tie_totals(values, weights)
    ends = totals.cumsum(axis=1)
    return (ends - (totals + ends[:, -1:]) / 2)[:, places]


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)


def _weighted_dot(weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ri,ri,ri->r", weights, first, second)


def spearman(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Spearman's ρ between `scores` and `gold`, under each row of `weights`. Axes: (sample,)."""
    x, y = centred_ranks(scores, weights), centred_ranks(gold, weights)
    spread = np.sqrt(_weighted_dot(weights, x, x) * _weighted_dot(weights, y, y))
    return _ratio(_weighted_dot(weights, x, y), spread).clip(-1, 1)


def auc(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that an item with `gold` above 0 has higher `scores` than one without.

    A tie counts a half. There is a result for each row of `weights`. Axes: (sample,).
    """
    true = weights * (gold > 0)
    rank_sum = (true * centred_ranks(scores, weights)).sum(axis=1)
    return 0.5 + _ratio(rank_sum, true.sum(axis=1) * (weights - true).sum(axis=1))


def average_precision(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How well `scores` retrieve the items with `gold` above 0, under each row of `weights`.

    Tied items are retrieved together, so their order does not matter. Axes: (sample,).
    """
    retrieved = _tie_totals(-scores, weights)[0].cumsum(axis=1)
    found = _tie_totals(-scores, weights * (gold > 0))[0]
    precision = found.cumsum(axis=1) / np.maximum(retrieved, 1)
    return _ratio((precision * found).sum(axis=1), found.sum(axis=1))


METRICS: dict[str, Statistic] = {
    "spearman": spearman,
    "auc": auc,
    "average-precision": average_precision,
}


def is_error(metric: str) -> bool:
    """Whether a lower value of `metric` is the better one."""
    return metric.startswith(_ERRORS)


def measure(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
    """The metric of `outcome`. Axes: (sample,).

    `weights` has axes (sample, item), and is 0 where the outcome covers nothing.
    """
    scores = np.where(outcome.covered, outcome.scores, 0).astype(np.float64)
    if outcome.gold is None:
        return _ratio(weights @ scores, weights.sum(axis=1))
    return (outcome.statistic or METRICS[outcome.metric])(scores, outcome.gold, weights)
