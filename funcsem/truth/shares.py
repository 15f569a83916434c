"""What share of a kind has a property: a distribution, from the odds that most of it does."""

import numpy as np

MEMBERS = 16  # a share is so many sixteenths
FEW = 0.25  # the largest share that is "few"
SHARES = np.arange(MEMBERS + 1) / MEMBERS

_MISREAD = 0.05  # the chance that a statement is the opposite of the truth
_DOUBT = 0.02  # the weight of a vague prior once anything is denied, so that denials can prevail
_MIXED_COUNT = 3  # with more affirmations and denials than this, neither are all misreadings


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(−`logits`)), which cannot overflow."""
    return (1 + np.tanh(np.asarray(logits, np.float64) / 2)) / 2


def prior(most: np.ndarray, all_if_most: np.ndarray, some_if_not: np.ndarray) -> np.ndarray:
    """The probability of each of SHARES. Axes: (statement, share).

    Args:
        most: The probability that the share is over a half. Axes, here and below: (statement,).
        all_if_most: That it is 1, if so.
        some_if_not: That it is not 0, if not. A small share is then likelier than a large one.
    """
    minority = np.where((SHARES > 0) & (SHARES <= 0.5), 1 / np.maximum(SHARES, SHARES[1]), 0)
    majority = (SHARES > 0.5) & (SHARES < 1)
    shapes = np.array(
        [SHARES == 0, minority / minority.sum(), majority / majority.sum(), SHARES == 1]
    )
    masses = (
        (1 - most) * (1 - some_if_not),
        (1 - most) * some_if_not,
        most * (1 - all_if_most),
        most * all_if_most,
    )
    return np.stack(masses, axis=1) @ shapes


def posterior(before: np.ndarray, affirmed: np.ndarray, denied: np.ndarray) -> np.ndarray:
    """The distribution `before` (statement, share), given the counts `affirmed` and `denied`.

    The likelihood is binomial. But the prior has already weighed the affirmations, so they only
    offset the denials, unless there are many of each.
    """
    a, d = (counts.astype(np.float64)[:, None] for counts in (affirmed, denied))
    chances = _MISREAD + (1 - 2 * _MISREAD) * SHARES
    logs = a * np.log(chances) + d * np.log1p(-chances)
    logs -= logs.max(axis=1, keepdims=True)
    trust = 1 - _MIXED_COUNT / np.maximum(np.minimum(a, d), _MIXED_COUNT)
    is_below = np.arange(len(SHARES)) < logs.argmax(axis=1, keepdims=True)
    vague = prior(*np.array([[0.5], [0.5], [0.15]]))
    after = (before + _DOUBT * np.minimum(d, 1) * vague) * np.exp(
        np.where(is_below, trust * logs, logs)
    )
    return after / after.sum(axis=1, keepdims=True)
