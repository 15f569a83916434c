"""The settings of FDS that follow the corpus's size."""

import jax

from funcsem.sizing import AUTO, by_size, fill_auto
from funcsem.storage import Draft
from training.fds.settings import FdsSettings

# Each is by the number of sentences.
_BLOCKS = {3_000: 96, 45_000: 256, 1_000_000: 384}
_BY_SIZE: dict[str, dict[int, float]] = {
    "labels": {3_000: 12, 45_000: 24},
    "min_count": {3_000: 2, 45_000: 5, 1_000_000: 10},
    "epochs": {3_000: 15.0, 45_000: 4.0, 1_000_000: 3.0},
    "learning_rate": {3_000: 0.02, 45_000: 0.01, 1_000_000: 0.005},
    "link_learning_rate": {3_000: 0.004, 45_000: 0.001},
    "decay": {3_000: 4.0, 45_000: 8.0, 1_000_000: 3.0},
    "anchor": {3_000: 0.7, 45_000: 1.0, 1_000_000: 0.4},
}
# The rates above are Adam's. AdaGrad's steps shrink as it goes, so it starts higher.
_ADAGRAD_RATE = 20
# A step of swaps is many small operations. They must fit a CPU's cache, and fill an accelerator.
_BATCH_ON_A_CPU, _BATCH_ON_AN_ACCELERATOR = 1536, 12288


def with_sizes(settings: FdsSettings, sentences: int, draft: Draft) -> FdsSettings:
    """`settings` with a value for each that is "auto", which the `draft`'s manifest records."""
    # A global constraint costs time for each unit that is on.
    units_a_block = 8 if settings.constraint == "global" else 2
    dimensions = settings.dimensions
    if dimensions == AUTO and settings.cardinality != AUTO:
        dimensions = units_a_block * settings.cardinality
    elif dimensions == AUTO:
        dimensions = 32 * round(by_size(sentences, _BLOCKS) / 16)
    values = {name: by_size(sentences, known) for name, known in _BY_SIZE.items()}
    values["learning_rate"] *= _ADAGRAD_RATE if settings.optimiser == "adagrad" else 1
    values["anchor"] *= settings.initialisation == "counts"
    return fill_auto(
        settings,
        draft,
        **values,
        batch_size=_BATCH_ON_A_CPU if jax.default_backend() == "cpu" else _BATCH_ON_AN_ACCELERATOR,
        dimensions=dimensions,
        cardinality=max(dimensions // units_a_block, 1),
        network="tied" if settings.estimator == "four-term" else "bags",
    )
