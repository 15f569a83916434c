"""Several estimates from the neighbours, weighed by how well they predict the known concepts.

Each known concept is predicted from the others, just as an unknown one is. Every matrix here has
the known concepts' rows first, and then the unknown ones'.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from eval.properties.logistic import log_odds
from eval.properties.method import Method, Task
from eval.properties.methods.ridge import RidgeSettings, ridge_weights
from eval.properties.view import View
from funcsem.settings import Settings
from funcsem.space import unit_rows

_POWER = 3
_FLOOR = 0.01  # under the logarithm of an estimate


def _to_known(task: Task, square: np.ndarray) -> np.ndarray:
    return np.concatenate([task.within(square), task.across(square)])


def _nearest(similarities: np.ndarray) -> np.ndarray:
    """Johns & Jones's weights, summing to 1, with none on a concept itself."""
    weights = similarities.clip(min=0) ** _POWER
    np.fill_diagonal(weights, 0)
    return weights / (weights.sum(axis=1, keepdims=True) + 1e-30)


def _by_rank(similarities: np.ndarray) -> np.ndarray:
    """1/2 for the nearest other concept, 1/3 for the next, and so on."""
    np.fill_diagonal(similarities, -np.inf)
    weights = np.empty(similarities.shape)
    order = np.argsort(-similarities, axis=1)
    np.put_along_axis(weights, order, 1 / (np.arange(order.shape[1]) + 2), axis=1)
    return weights * (similarities > 0)


def neighbour_weights(task: Task, view: View) -> Iterator[np.ndarray]:
    """Several ways to weigh the known concepts for each concept."""
    settings = RidgeSettings(sharpness=0.1, penalty=0.03) if view.is_complex else RidgeSettings()
    yield np.concatenate(ridge_weights(task, view.cosine, settings))
    yield _nearest(_to_known(task, view.cosine))
    yield _by_rank(_to_known(task, view.cosine))
    yield _by_rank(_to_known(task, view.similarity))


def logarithm(estimates: np.ndarray) -> np.ndarray:
    return np.log(estimates.clip(min=0) + _FLOOR, dtype=np.float32, order="C")


def chances(
    task: Task, weights: Sequence[np.ndarray], further: Sequence[np.ndarray] = ()
) -> np.ndarray:
    """How likely each feature is, or 0 if no other known concept has it.

    A second round also weighs the known concepts by how well their features match the first's.
    """
    present = task.values > 0
    others = np.tile(present.sum(axis=0), (len(weights[0]), 1))
    others[: len(present)] -= present
    is_seen = others > 0
    raised = task.raised(1)
    estimates = [logarithm(w @ raised) for w in weights]

    def fitted(guess: np.ndarray) -> np.ndarray:
        return expit(log_odds(estimates, further, task.values, guess * is_seen)) * is_seen

    first = fitted(np.exp(estimates[1]))
    telling = np.log((len(present) + 1) / (present.sum(axis=0) + 1))
    matches = unit_rows(first * telling) @ csr_array(unit_rows(present * telling)).T
    estimates.append(logarithm(_nearest(matches) @ raised))
    return fitted(first)


def stacked(task: Task, _: Settings) -> np.ndarray:
    return chances(task, list(neighbour_weights(task, task.view)))[len(task.known) :]


METHODS = {"stacked": Method(stacked)}
