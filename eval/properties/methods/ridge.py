"""Kernel ridge regression of the features on the vectors."""

import numpy as np
from pydantic import Field

from eval.properties.method import Method, ShiftSettings, Task


class RidgeSettings(ShiftSettings):
    sharpness: float = Field(default=1, gt=0, description="γ of the kernel exp(γ (cos - 1))")
    penalty: float = Field(default=0.3, gt=0)


def ridge_weights(task: Task, settings: RidgeSettings) -> tuple[np.ndarray, np.ndarray]:
    """The known concepts' weights for each known concept when left out, and for each unknown."""
    kernel = np.exp(settings.sharpness * (task.view.cosine - 1))
    inverse = np.linalg.inv(task.within(kernel) + settings.penalty * np.eye(len(task.known)))
    left_out = np.eye(len(inverse)) - inverse / inverse.diagonal()[:, None]
    return left_out, task.across(kernel) @ inverse


def kernel_ridge(task: Task, settings: RidgeSettings) -> np.ndarray:
    # Below zero, a feature would rank higher for having fewer concepts to push it down.
    return (ridge_weights(task, settings)[1] @ task.raised(settings.shift)).clip(min=0)


METHODS = {
    "ridge": Method(
        kernel_ridge, RidgeSettings(shift=1), {"sharpness": (0.5, 1, 2), "penalty": (0.1, 0.3, 1)}
    )
}
