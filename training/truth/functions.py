"""Fitting what the semantic functions of the truth stage share."""

import numpy as np

from funcsem.fds.model import FdsModel
from funcsem.model import Model
from funcsem.truth import counts as table
from funcsem.truth.counts import Counts
from funcsem.truth.functions import SLOTS, Functions, subject_weights, view

_RIDGE = 0.3  # of the mean variance
_SAMPLE = 500
# What the corpus says in each slot, for a model without a bag network.
_COUNTED = {
    "example": table.BE,
    "listed": table.LISTED,
    "predicate": table.DOES,
    "part": table.HAVE,
    "companion": table.LINKED,
    "topic": table.MENTIONS,
}


def network_slots(model: FdsModel) -> np.ndarray:
    """What the bag network of `model` adds to the field in each slot. Axes: (slot, unit, unit)."""
    matrices, labels = model.parameters["network.matrices"], model.shape["labels"]
    width = model.parameters["weights"].shape[1]
    slots = np.zeros((len(SLOTS), matrices.shape[1], width), np.float32)
    for slot, (label, is_head) in zip(slots[..., : matrices.shape[2]], SLOTS.values(), strict=True):
        if label in labels:
            slot[:] = matrices[labels.index(label) + len(labels) * (not is_head)]
        elif not label:
            gains = model.parameters["network.topic_gains"].sum(axis=0)
            np.fill_diagonal(slot, np.pad(gains, (len(slot) - len(gains), 0)))
    return slots


def _counted_slots(
    model: Model, counts: Counts, learned: np.ndarray, regressor: np.ndarray
) -> np.ndarray:
    """The regression, on a noun's vector, of the mean vector of the words in each of its slots."""
    from scipy.sparse import csr_array

    nouns, every = np.flatnonzero(learned), np.arange(counts.words)
    vectors = view(model, "")(every)
    slots = np.zeros((len(SLOTS), vectors.shape[1], vectors.shape[1]), np.float32)
    for name, relation in _COUNTED.items():
        words, entries = counts.entries(counts.find_properties(relation, every))
        strengths = counts.strengths[entries].astype(np.float32)
        said = csr_array((strengths, (counts.subjects(entries), words)), (counts.words,) * 2)[nouns]
        slots[list(SLOTS).index(name)] = regressor @ (
            said @ vectors / (said.sum(axis=1)[:, None] + 1)
        )
    return slots


def fit_functions(model: Model, counts: Counts, nouns: np.ndarray) -> Functions:
    """The functions of `model`, given the corpus's `counts` and its `nouns`, commonest first."""
    learned, nouns_in_order = subject_weights(counts, nouns), np.sort(nouns)
    vectors, weights = view(model, "")(nouns_in_order), learned[nouns_in_order]
    mean = weights @ vectors / max(weights.sum(), 1)
    weighted = (vectors - mean).T * weights
    scatter = weighted @ (vectors - mean)
    ridge = _RIDGE * np.trace(scatter) / len(scatter) + 0.1
    precision = np.linalg.inv(scatter + ridge * np.eye(len(scatter))).astype(np.float32)
    common = np.argsort(-model.vocabulary.counts, kind="stable")
    if isinstance(model, FdsModel) and "contexts" in model.views(common[:1]):
        views, slots = ("contexts", "weights"), network_slots(model)
    else:
        views, slots = ("", ""), _counted_slots(model, counts, learned, precision @ weighted)
    # Over pairs of common words, each slot's logits get mean 0 and variance 1.
    sample = common[: 10 * _SAMPLE][:: 1 + min(len(common), 10 * _SAMPLE) // (_SAMPLE + 1)]
    logits = view(model, views[0])(sample) @ slots @ view(model, views[1])(sample).T
    spreads = np.maximum(logits.std(axis=(1, 2)), 1e-6)
    offsets = logits.mean(axis=(1, 2)) / spreads
    return Functions(mean, precision, slots / spreads[:, None, None], offsets, views)
