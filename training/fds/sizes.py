"""The settings of FDS that follow the corpus's size."""

from funcsem.sizing import AUTO, by_size, fill_auto
from funcsem.storage import Draft
from training.fds.settings import FdsSettings

# Each is by the number of sentences.
_BLOCKS = {3_000: 64, 45_000: 128, 1_000_000: 256}
_LABELS = {3_000: 12, 45_000: 24}
_MIN_COUNT = {3_000: 2, 45_000: 3, 1_000_000: 5}
_EPOCHS = {3_000: 10.0, 45_000: 6.0, 1_000_000: 4.0}


def with_sizes(settings: FdsSettings, sentences: int, draft: Draft) -> FdsSettings:
    """`settings` with a value for each that is "auto", which the `draft`'s manifest records."""
    # A global constraint costs time for each unit that is on.
    units_a_block = 8 if settings.constraint == "global" else 2
    dimensions = settings.dimensions
    if dimensions == AUTO and settings.cardinality != AUTO:
        dimensions = units_a_block * settings.cardinality
    elif dimensions == AUTO:
        dimensions = 32 * round(by_size(sentences, _BLOCKS) / 16)
    return fill_auto(
        settings,
        draft,
        dimensions=dimensions,
        cardinality=max(dimensions // units_a_block, 1),
        labels=by_size(sentences, _LABELS),
        min_count=by_size(sentences, _MIN_COUNT),
        epochs=by_size(sentences, _EPOCHS),
        network="tied" if settings.estimator == "four-term" else "bags",
    )
