import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from eval.properties.logistic import fit, log_odds


def library_fit(inputs, targets, counts):
    spread = inputs.std(axis=0)
    model = LogisticRegression(C=1 / 3, tol=1e-8).fit(inputs / spread, targets, counts)
    return [*model.coef_[0] / spread, *model.intercept_]


@pytest.fixture(scope="module")
def cases():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(2000, 3)) * [1, 5, 0.2] + 1
    targets = rng.random(2000) < expit(inputs @ [-1, 0.3, 4] - 6)
    return inputs, targets.astype(float), rng.uniform(1, 3, 2000)


def test_it_agrees_with_scikit_learn(cases):
    assert fit(*cases, rising=0) == approx(library_fit(*cases), rel=0.03)


def test_a_rising_signal_gets_no_negative_weight(cases):
    inputs, *rest = cases
    assert fit(*cases, rising=2) == approx([0, *library_fit(inputs[:, 1:], *rest)], rel=0.03)


def test_sampling_the_absent_cells_keeps_the_odds():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(310, 1000)).astype(np.float32)
    true = 2 * signal - 7
    values = (rng.random(signal.shape) < expit(true))[:300].astype(float)
    assert np.abs(log_odds([signal], [], values, np.exp(signal)) - true).mean() < 0.1
