"""Kernel ridge regression of the features on the vectors."""

import numpy as np
from pydantic import Field

from eval.properties.method import Method, ShiftSettings, Task


class RidgeSettings(ShiftSettings):
    sharpness: float = Field(
        default=1, gt=0, le=100, description="γ of the kernel, which is linear near 0"
    )
    penalty: float = Field(default=0.3, gt=0)


def ridge_weights(
    task: Task, cosine: np.ndarray, settings: RidgeSettings
) -> tuple[np.ndarray, np.ndarray]:
    """The known concepts' weights for each known concept when left out, and for each unknown."""
    kernel = np.expm1(settings.sharpness * cosine) / np.expm1(settings.sharpness)
    inverse = np.linalg.inv(task.within(kernel) + settings.penalty * np.eye(len(task.known)))
    left_out = np.eye(len(inverse)) - inverse / inverse.diagonal()[:, None]
    return left_out, task.across(kernel) @ inverse


def kernel_ridge(task: Task, settings: RidgeSettings) -> np.ndarray:
    # Below zero, a feature would rank higher for having fewer concepts to push it down.
    weights = ridge_weights(task, task.view.cosine, settings)[1]
    return (weights @ task.raised(settings.shift)).clip(min=0)


METHODS = {
    "ridge": Method(
        kernel_ridge, RidgeSettings(shift=1), {"sharpness": (0.1, 1, 2), "penalty": (0.03, 0.3, 1)}
    )
}
