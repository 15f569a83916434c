"""The neighbours' estimates, with what the models say of each feature's name.

A feature that no known concept has must belong to a held-out one, and that may not help it. So a
score has two terms. One rises with the known concepts that have the feature, and is 0 if there
are none. The other comes from the name, and does not ask how many have it.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logsumexp

from eval.properties.logistic import log_odds
from eval.properties.method import Method, Task
from eval.properties.methods.stacked import chances, logarithm, neighbour_weights
from funcsem.settings import Settings


def _by_opening(task: Task, weights: np.ndarray, openings: np.ndarray) -> np.ndarray:
    """Whether the neighbours have features that open alike: tools are used for things."""
    of_opening = csr_array((np.ones(len(openings)), (np.arange(len(openings)), openings)))
    return logarithm(weights @ (task.sparse @ of_opening).sign()).take(openings, axis=1)


def _by_name(task: Task, opening: np.ndarray, signals: np.ndarray) -> np.ndarray:
    """The chance that a name belongs to each unknown concept rather than to any known one.

    It is learned from the rarer half of the known features, which the neighbours cannot predict.
    """
    known, holders = len(task.known), (task.values > 0).sum(axis=0)
    is_rare = (holders > 0) & (holders <= np.median(holders[holders > 0]))
    odds = opening
    for _ in range(2):  # the first fit finds the hard cases for the second
        odds = log_odds([opening], list(signals), task.values, expit(odds) * is_rare)
    return expit(odds[known:] - logsumexp(odds[:known], axis=0))


def evidence(task: Task, _: Settings) -> np.ndarray:
    assert task.testimony is not None
    signals = task.testimony.signals.take(np.concatenate([task.known, task.unknown]), axis=1)
    weights = [w for view in task.views for w in neighbour_weights(task, view)]
    opening = _by_opening(task, weights[0], task.testimony.openings)
    of_seen = chances(task, weights, [opening, *signals])[len(task.known) :]
    return of_seen + _by_name(task, opening, signals)


METHODS = {"evidence": Method(evidence, reads_names=True)}
