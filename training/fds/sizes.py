"""The settings of FDS that follow the corpus's size."""

from typing import Any

from funcsem.settings.sizing import AUTO, by_size
from training.fds.settings import FdsSettings

# Each is by the number of sentences. `blocks` is of two units, and the rates are Adam's.
_HIDDEN_WORD: dict[str, dict[int, float]] = {
    "blocks": {3_000: 96, 45_000: 256, 1_000_000: 384, 5_000_000: 384, 40_000_000: 576},
    "labels": {3_000: 12, 45_000: 24},
    "min_count": {3_000: 2, 45_000: 5, 2_000_000: 5, 4_000_000: 10, 40_000_000: 50},
    "epochs": {3_000: 15.0, 45_000: 4.0, 1_000_000: 3.0, 4_000_000: 3.0, 40_000_000: 1.0},
    "learning_rate": {3_000: 0.02, 45_000: 0.01, 1_000_000: 0.005},
    "link_learning_rate": {3_000: 0.004, 45_000: 0.001},
    "decay": {3_000: 4.0, 45_000: 8.0, 1_000_000: 3.0},
    "anchor": {3_000: 0.7, 45_000: 1.0, 1_000_000: 0.4},
}
# Sampling noise averages out only over thousands of steps, however small the corpus.
_FOUR_TERM: dict[str, dict[int, float]] = _HIDDEN_WORD | {
    "blocks": {3_000: 16, 45_000: 32, 1_000_000: 64},
    "min_count": {3_000: 2, 45_000: 5, 1_000_000: 10, 4_000_000: 10, 40_000_000: 50},
    "epochs": {
        3_000: 100.0,
        45_000: 48.0,
        1_000_000: 40.0,
        2_000_000: 40.0,
        4_000_000: 20.0,
        40_000_000: 5.0,
    },
    "learning_rate": {3_000: 0.02, 1_000_000: 0.014},
    "link_learning_rate": {3_000: 0.002, 1_000_000: 0.001},
    "decay": {3_000: 8.0},
}
_STEADY_STEPS = 10_000  # the most for which that rate and decay hold the noise down
# AdaGrad's steps shrink as it goes, so it starts higher.
_ADAGRAD_RATE = 20
_BATCH_SIZE = 8192
# Whole vector registers and matrix tiles are the quickest.
_BLOCK_MULTIPLE = 16
# The tables, the optimiser's state and the start from counts all grow with the vocabulary alone.
MOST_WORDS = 200_000


def sizes(settings: FdsSettings, sentences: int) -> dict[str, Any]:
    """The value of each setting that may be "auto", on a corpus of so many `sentences`."""
    is_four_term = settings.estimator == "four-term"
    tables = _FOUR_TERM if is_four_term else _HIDDEN_WORD
    values = {name: by_size(sentences, known) for name, known in tables.items()}
    values["learning_rate"] *= _ADAGRAD_RATE if settings.optimiser == "adagrad" else 1
    values["anchor"] *= settings.initialisation == "counts"

    blocks = _BLOCK_MULTIPLE * round(values.pop("blocks") / _BLOCK_MULTIPLE)
    # A global constraint costs time for each unit that is on.
    units_a_block = 8 if settings.constraint == "global" else 2
    dimensions = settings.dimensions
    if dimensions == AUTO:
        is_open = settings.cardinality == AUTO
        dimensions = 2 * blocks if is_open else units_a_block * settings.cardinality
    return values | {
        "batch_size": _BATCH_SIZE,
        "dimensions": dimensions,
        "cardinality": max(dimensions // units_a_block, 1),
        "network": "tied" if is_four_term else "bags",
        "topic_links": not settings.bag_size,
    }


def steadied(settings: FdsSettings, steps: int) -> dict[str, float]:
    """The rate and decay that replace those of `sizes`, in a long run of the four-term estimator.

    A row's sampling noise settles at a variance of about rate² × steps / decay. So the decay keeps
    its strength a step, and the rate falls, to average over the further steps.
    """
    if settings.estimator != "four-term" or (length := steps / _STEADY_STEPS) <= 1:
        return {}
    return {
        "decay": round(settings.decay * length, 1),
        "learning_rate": round(settings.learning_rate / length**0.5, 4),
    }
