"""Support vector regression of each feature on the vectors."""

from collections.abc import Callable
from functools import cache

import numpy as np
from pydantic import Field

from eval.properties.method import KernelSettings, Method, Task

_TOLERANCE = 1e-3
_MAX_SWEEPS = 200


class SvmSettings(KernelSettings):
    cost: float = Field(default=1, gt=0, description="C")
    margin: float = Field(default=0.1, ge=0, description="ε: smaller errors cost nothing")


def _dual(kernel: np.ndarray, targets: np.ndarray, cost: float, margin: float) -> np.ndarray:
    """For each row y, the β in [-C, C] that minimises βᵀKβ/2 - yᵀβ + ε|β|, a coordinate at a time.

    One shared kernel and a compiled loop make this far quicker than a library call a feature.
    """
    duals = np.zeros_like(targets)
    for feature in range(len(targets)):
        dual, residual = duals[feature], targets[feature].copy()
        for _ in range(_MAX_SWEEPS):
            largest = 0.0
            for i in range(len(kernel)):
                pull = residual[i] + dual[i] * kernel[i, i]
                size = min(max(abs(pull) - margin, 0.0) / kernel[i, i], cost)
                step = np.copysign(size, pull) - dual[i]
                if step != 0:
                    dual[i] += step
                    for j in range(len(kernel)):
                        residual[j] -= step * kernel[i, j]
                    largest = max(largest, abs(step) * kernel[i, i])
            if largest < _TOLERANCE:
                break
    return duals


@cache
def _compiled_dual() -> Callable[..., np.ndarray]:
    from numba import njit  # slow to load, and most runs never use this method

    return njit(cache=True)(_dual)


def regress(task: Task, settings: SvmSettings) -> np.ndarray:
    """The intercept is a constant input, penalised as in LIBLINEAR, about the absent value."""
    kernel = settings.matrix(task.view) + 1
    targets = task.raised(settings.shift).T.toarray(order="C")
    duals = _compiled_dual()(task.within(kernel), targets, settings.cost, settings.margin)
    return task.across(kernel) @ duals.T - settings.shift


METHODS = {
    "svm-linear": Method(regress, SvmSettings(), published=0.077),
    "svm-linear-shifted": Method(regress, SvmSettings(shift=1), published=0.089),
    "svm-cosine": Method(regress, SvmSettings(kernel="cosine"), published=0.082),
    "svm-cosine-shifted": Method(regress, SvmSettings(kernel="cosine", shift=1), published=0.082),
}
