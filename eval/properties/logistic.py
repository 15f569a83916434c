"""Logistic regression on the cells of a table of known concepts by features."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg.blas import saxpy
from scipy.optimize import lsq_linear
from scipy.special import expit

_CELLS = 30_000  # about how many absent cells stand for all of them
_LEAST_CHANCE = 0.003
_PENALTY = 3.0
_MAX_STEPS = 30


def log_odds(
    rising: Sequence[np.ndarray], free: Sequence[np.ndarray], values: np.ndarray, guide: np.ndarray
) -> np.ndarray:
    """Fit `values` from signals whose first rows are those of `values`, and score every row.

    No `rising` signal gets a negative weight. Only cells where `guide` is positive are learned
    from, and most absent ones are left out by importance sampling in proportion to it.
    """
    guide = guide[: len(values)]
    chances = np.where(values > 0, 1, (_CELLS / (guide.sum() or 1) * guide).clip(_LEAST_CHANCE, 1))
    drawn = np.random.default_rng(0).random(values.shape, np.float32) < chances
    cells = np.flatnonzero(drawn & (guide > 0))
    signals = [*rising, *free]
    if not len(cells):
        return np.zeros(signals[0].shape)
    inputs = np.array([signal.take(cells) for signal in signals], np.float64)
    # The root of a value, because that a feature is listed at all matters most.
    targets = np.sqrt(values.take(cells))
    *weights, intercept = fit(inputs.T, targets, 1 / chances.take(cells), len(rising))
    total = np.full(signals[0].size, intercept, np.float32)
    for weight, signal in zip(weights, signals, strict=True):
        total = saxpy(signal.ravel(), total, a=weight)
    return total.reshape(signals[0].shape).astype(np.float64)


def fit(inputs: np.ndarray, targets: np.ndarray, counts: np.ndarray, rising: int) -> np.ndarray:
    """The weights, of which the first `rising` are not negative, and then the intercept."""
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    design = np.column_stack([(inputs - centre) / spread, np.ones(len(inputs))])
    penalties = np.append(np.full(len(centre), _PENALTY), 1e-3)

    def loss(weights: np.ndarray) -> float:
        odds = design @ weights
        return counts @ (np.logaddexp(0, odds) - targets * odds) + penalties @ weights**2 / 2

    weights = np.zeros(len(penalties))
    weights[-1] = np.log((counts @ targets + 1) / (counts @ (1 - targets) + 1))
    least = loss(weights)
    for _ in range(_MAX_STEPS):
        chances = expit(design @ weights)
        gradient = (counts * (chances - targets)) @ design + penalties * weights
        hessian = (design.T * (counts * chances * (1 - chances))) @ design + np.diag(penalties)
        step = _newton_point(weights, gradient, hessian, rising) - weights
        if -gradient @ step < 1e-4 * least:
            break
        while (reached := loss(weights + step)) > least:
            step /= 2
        weights, least = weights + step, reached
    slopes = weights[:-1] / spread
    return np.append(slopes, weights[-1] - slopes @ centre)


def _newton_point(
    weights: np.ndarray, gradient: np.ndarray, hessian: np.ndarray, rising: int
) -> np.ndarray:
    """The least of the quadratic model, within the bounds."""
    root = np.linalg.cholesky(hessian)
    wanted = root.T @ weights - np.linalg.solve(root, gradient)
    lowest = np.where(np.arange(len(weights)) < rising, 0, -np.inf)
    return lsq_linear(root.T, wanted, (lowest, np.inf), method="bvls").x
