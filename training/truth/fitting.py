"""From a corpus and a model's vectors to truth values, calibrated on held-out statements."""

from collections.abc import Mapping

import numpy as np

from funcsem.graphs.corpus import Corpus
from funcsem.graphs.logic.lexicon import words
from funcsem.minimising import minimise
from funcsem.model import Model
from funcsem.progress import progress
from funcsem.truth.functions import view
from funcsem.truth.relatives import Relatives
from funcsem.truth.settings import TruthSettings
from funcsem.truth.shares import sigmoid
from funcsem.truth.signals import Holdout, signals
from funcsem.truth.values import INTERCEPT, SORTS, TruthValues
from training.preset import Job
from training.truth.counting import count_statements
from training.truth.examples import Examples
from training.truth.functions import fit_functions

# A corpus with few statements stays near these weights, which trust what it says outright.
_START = {
    INTERCEPT: -3.2,
    "said": 3.5,
    "said-generally": 3.0,
    "function": 0.2,
    "neighbours": 0.1,
    "kinds": 0.8,
    "members": 0.2,
    "rival-gap": -1.0,
}
# A signal is evidence for a statement, unless it is listed as against, or as either.
_AGAINST = words(
    """expected subject-frequency rival-gap rival-ratio converse neighbours-converse slot-converse
    linked-conversely"""
)
_EITHER = words(
    f"""{INTERCEPT} property-frequency word-frequency subject-breadth listed neighbours-listed
    slot-listed slot-topic"""
)
# Text seldom says the obvious, so held-out statements understate the semantic functions and the
# alternatives. These additions, and the factor on every logit, were chosen on development sets.
_WITH_NETWORK = {
    "noun": {
        "slot-example": 1.0,
        "slot-example-of-kinds": 0.4,
        "rival-ratio": -3.0,
        "property-frequency": -0.3,
        INTERCEPT: -1.3,
    },
    "relation": {"slot-part": 0.7},
}
_WITHOUT_NETWORK = {
    "noun": {
        "breadth": 0.3,
        "neighbours-listed": -0.3,
        "rival-ratio": -2.0,
        "word-frequency": -0.5,
        INTERCEPT: 0.75,
    }
}
_SOFTENING = 0.7
_PRIOR_PRECISION = 20.0  # the precision of the prior on a weight
_SMALL_CORPUS_BONUS = 4.0  # a corpus too small to test its own statements is taken at its word
_HALF_TRUSTED = 100  # true statements
_WHOLLY_HIDDEN = 0.4


def fit_weights(
    found: Mapping[str, np.ndarray], is_true: np.ndarray, shares: np.ndarray
) -> dict[str, float]:
    """Logistic regression of `is_true` on the signals `found`, with the weights `shares`."""
    names = [*found, INTERCEPT]
    inputs = np.column_stack([*found.values(), np.ones(len(is_true))])
    start = np.array([_START.get(name, 0.0) for name in names])
    scales = np.sqrt(shares @ inputs**2 / 4 + _PRIOR_PRECISION)  # for the optimiser's sake only
    inputs, precision = inputs / scales, _PRIOR_PRECISION / scales**2

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = inputs @ weights, weights - start * scales
        value = shares @ (np.logaddexp(0, logits) - is_true * logits) + precision @ moved**2 / 2
        return value, (shares * (sigmoid(logits) - is_true)) @ inputs + precision * moved

    bounds = [
        (None, None) if n in _EITHER else (None, 0) if n in _AGAINST else (0, None) for n in names
    ]
    fitted = minimise(loss, start * scales, bounds)
    return dict(zip(names, (fitted / scales).tolist(), strict=True))


def _calibrate(truth: TruthValues, examples: Examples, sort: str) -> dict[str, float]:
    """What the corpus says of an example's own subject is hidden, wholly or in part."""
    triples, is_true = examples.draw(sort)
    chances = examples.random.random((2, len(is_true)))
    holdout = Holdout((chances[0] > _WHOLLY_HIDDEN) * chances[1] ** 2, examples.random)
    shares = np.where(is_true, 1, is_true.sum() / max((~is_true).sum(), 1))
    found = signals(truth, sort, triples, holdout)
    weights = fit_weights(found, is_true, shares)
    corrections = _WITH_NETWORK if any(truth.functions.views) else _WITHOUT_NETWORK
    # A small corpus gets less correction, as it has less to train the functions on.
    trust = float(is_true.sum() / (is_true.sum() + _HALF_TRUSTED))
    for name, correction in corrections.get(sort, {}).items():
        weights[name] += trust * correction
        if name.endswith("-frequency") and trust:  # which grows with the corpus, so is centred
            weights[INTERCEPT] -= trust * correction * float(found[name][is_true].mean())
    weights["said-generally"] += _SMALL_CORPUS_BONUS * (1 - trust) ** 4
    return {name: _SOFTENING * weight for name, weight in weights.items()}


def fit_truth(
    corpus: Corpus, model: Model, settings: TruthSettings, job: Job, start: Model | None = None
) -> TruthValues | None:
    """The truth values of `model`, just fitted to `corpus` by `job`, if `settings` ask for them.

    If it went on from the model `start`, it keeps what that one was told.
    """
    if not settings.truth:
        return None
    counts, sources = count_statements(corpus, model.vocabulary, job, start=start)
    with progress("Calibrating truth values"):
        nouns = Relatives(model.vocabulary, view(model, ""), counts).commonest("n")
        truth = TruthValues(model, counts, fit_functions(model, counts, nouns), {}, lambda: sources)
        examples = Examples(truth, settings.truth_examples, np.random.default_rng(0))
        truth.weights = {sort: _calibrate(truth, examples, sort) for sort in SORTS}
    return truth
