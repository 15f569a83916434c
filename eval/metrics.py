"""Rank metrics over weighted items.

Each takes one row of weights a result. A weight counts how often a bootstrap sample drew the item,
so one sort serves every resample. A result that is not defined is NaN.
"""

import numpy as np

from eval.outcome import Outcome, Statistic


def _tie_totals(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weight at each distinct value, lowest first, and each item's place among those."""
    order = np.argsort(values, kind="stable")
    _, starts, places = np.unique(values[order], return_index=True, return_inverse=True)
    totals = weights[:, order]
    if len(starts) < len(values):
        totals = np.add.reduceat(totals, starts, axis=1)
    return totals, places[np.argsort(order)]


def centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each item's rank less the mean rank, with ties averaged."""
    totals, places = _tie_totals(values, weights)
    ends = totals.cumsum(axis=1)
    return (ends - (totals + ends[:, -1:]) / 2)[:, places]


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)


def _weighted_dot(weights: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ri,ri,ri->r", weights, first, second)


def spearman(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    x, y = centred_ranks(scores, weights), centred_ranks(gold, weights)
    spread = np.sqrt(_weighted_dot(weights, x, x) * _weighted_dot(weights, y, y))
    return _ratio(_weighted_dot(weights, x, y), spread).clip(-1, 1)


def auc(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a true item outscores a false one, a tie counting a half."""
    true = weights * (gold > 0)
    rank_sum = (true * centred_ranks(scores, weights)).sum(axis=1)
    return 0.5 + _ratio(rank_sum, true.sum(axis=1) * (weights - true).sum(axis=1))


def average_precision(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Tied items are retrieved together, so their order in the file does not matter."""
    retrieved = _tie_totals(-scores, weights)[0].cumsum(axis=1)
    found = _tie_totals(-scores, weights * (gold > 0))[0]
    precision = found.cumsum(axis=1) / np.maximum(retrieved, 1)
    return _ratio((precision * found).sum(axis=1), found.sum(axis=1))


METRICS: dict[str, Statistic] = {
    "spearman": spearman,
    "auc": auc,
    "average-precision": average_precision,
}


def measure(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
    """The outcome's metric under each row of weights, which are 0 where it covers nothing."""
    scores = np.where(outcome.covered, outcome.scores, 0).astype(np.float64)
    if outcome.gold is None:
        return _ratio(weights @ scores, weights.sum(axis=1))
    return (outcome.statistic or METRICS[outcome.metric])(scores, outcome.gold, weights)
