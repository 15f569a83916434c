import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from eval.outcome import Outcome
from eval.scoring import metrics, statistics

# Few distinct values, so that ties are the rule.
weighted_items = st.lists(
    st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(0, 3)), min_size=3, max_size=30
)


def outcome(scores, gold=None, metric="spearman"):
    return Outcome("default", metric, [str(i) for i in range(len(scores))], scores, gold)


@pytest.mark.parametrize(
    ("ours", "oracle"),
    [
        (metrics.spearman, lambda scores, gold: stats.spearmanr(scores, gold).statistic),
        (metrics.auc, lambda scores, gold: roc_auc_score(gold > 0, scores)),
        (metrics.average_precision, lambda scores, gold: average_precision_score(gold > 0, scores)),
    ],
)
@given(weighted_items)
def test_a_weight_counts_as_that_many_copies(ours, oracle, items):
    scores, gold, weights = np.array(items).T
    copies = scores.repeat(weights), gold.repeat(weights)
    assume(len({*copies[0]}) > 1 and len({*(copies[1] > 0)}) > 1)
    assert ours(scores, gold, weights[None].astype(float))[0] == pytest.approx(oracle(*copies))


def correlated(rng):
    gold = rng.normal(size=50)
    return outcome(0.6 * gold + 0.8 * rng.normal(size=50), gold), 6 / np.pi * np.arcsin(0.3)


def separated(rng):
    gold = rng.integers(2, size=80)
    return outcome(gold + rng.normal(size=80), gold, "auc"), stats.norm.cdf(2**-0.5)


def skewed(rng):
    return outcome(rng.beta(2, 6, size=50), metric="map"), 0.25


@pytest.mark.parametrize("simulate", [correlated, separated, skewed])
def test_intervals_have_their_nominal_coverage(simulate):
    rng, trials, hits = np.random.default_rng(0), 400, 0
    for _ in range(trials):
        sample, truth = simulate(rng)
        _, low, high = statistics.estimate(sample)
        hits += low <= truth <= high
    assert hits / trials == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / trials))


def test_the_paired_test_errs_at_its_nominal_rate():
    rng, trials, alarms = np.random.default_rng(1), 300, 0
    for _ in range(trials):
        gold = rng.normal(size=40)
        first, second = (outcome(gold + rng.normal(size=40), gold) for _ in range(2))
        alarms += statistics.compare([first], [second]).p < 0.05
    assert alarms / trials == pytest.approx(0.05, abs=3 * np.sqrt(0.95 * 0.05 / trials))


def test_pairing_finds_a_gain_that_the_intervals_hide():
    rng = np.random.default_rng(2)
    worse = rng.uniform(size=200)
    better = worse + rng.normal(0.01, 0.04, size=200)
    first, second = outcome(better, metric="map"), outcome(worse, metric="map")
    assert statistics.estimate(first).low < statistics.estimate(second).value
    gain, oracle = statistics.compare([first], [second]), stats.ttest_rel(better, worse)
    assert (gain.low, gain.high) == pytest.approx(tuple(oracle.confidence_interval()), abs=5e-4)
    assert gain.p < 0.05


def test_seeds_that_disagree_give_welchs_test():
    first, second = [0.30, 0.36, 0.33], [0.29, 0.31, 0.24]
    runs = ([outcome(np.full(20, v), metric="map") for v in side] for side in (first, second))
    oracle = stats.ttest_ind(first, second, equal_var=False)
    assert statistics.compare(*runs).p == pytest.approx(oracle.pvalue)


def test_a_comparison_uses_only_shared_items():
    first, second = np.arange(20.0), np.arange(20.0)
    first[15:], second[:3] = np.nan, np.nan
    same = statistics.compare([outcome(first, metric="map")], [outcome(second, metric="map")])
    assert same == (0, 0, 0, 1)


def test_too_few_items_give_the_whole_range():
    assert statistics.estimate(outcome(np.arange(3.0), np.arange(3.0))) == (1, -1, 1)
    assert np.isnan(statistics.estimate(outcome(np.ones(20), np.arange(20.0)))).all()


def test_holm():
    adjusted = statistics.holm([0.04, np.nan, 0.01, 0.03])
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)
