"""Fitting FoLDS, as its paper describes it and as it works best."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from folds.model import FoldsModel, Scoring
from folds.settings import FoldsSettings
from folds.vectors.complex import ComplexVectors
from folds.vectors.record import Record
from folds.world.lexicon import TOKEN_TAG
from funcsem.graphs.corpus import Corpus
from funcsem.progress import progress
from funcsem.sizing import by_size, fill_auto
from funcsem.vocabulary import Vocabulary
from training.preset import Job, Preset

if TYPE_CHECKING:
    from folds.counting.corpus import WordCounts

# By the number of sentences. A word seen once is a copy of the entity that it was seen with.
_MIN_COUNTS = {200: 1, 3_000: 2, 30_000: 5}
# By the number of words. Near full rank, the SVD sets every word at right angles to the others.
_RANKS = {100: 16, 800: 70, 5_000: 400}


def fit(corpus: Corpus, settings: FoldsSettings, job: Job) -> FoldsModel:
    # Checking a preset's settings, or finding its model up to date, needs no Numba.
    from folds.counting.corpus import count_corpus

    settings = fill_auto(settings, job.draft, min_count=by_size(len(corpus), _MIN_COUNTS))
    counted = count_corpus(corpus, settings, workers=job.workers, scheduler=job.scheduler)
    settings = fill_auto(settings, job.draft, dimensions=by_size(counted.lexicon.words, _RANKS))
    with progress("Weighing contexts"):
        return from_counts(counted, settings)


def from_counts(counted: "WordCounts", settings: FoldsSettings) -> FoldsModel:
    from folds.vectors.weighting import low_rank, weigh, worth_storing

    lexicon, counts = counted.lexicon, counted.counts
    words = lexicon.symbols.head(lexicon.words)
    vocabulary = Vocabulary.from_frame(words.with_columns(pl.col("pos").replace(TOKEN_TAG, "")))
    weighed = weigh(counted, settings)
    kept = worth_storing(counted)
    vectors = ComplexVectors(weighed.values[:, kept], weighed.importance[kept], weighed.mass)
    del weighed
    entries = kept[counts.indices]
    record = Record(
        lexicon.symbols,
        lexicon.words,
        counted.contexts[kept],
        np.abs(counts.data)[entries],
        counted.sources[entries],
        counted.shard_starts,
    )
    space = low_rank(vectors, record, settings)
    scoring = Scoring(settings.weighted_angle, settings.low_rank_score)
    return FoldsModel(vocabulary, vectors, space, scoring, lambda: record)


FOLDS = Preset(fit, FoldsSettings())
FOLDS_PAPER = Preset(
    fit,
    FoldsSettings(
        min_count=1,
        prune=False,
        fillers="entities",
        blank_predicates=True,
        prepositions=False,
        coordination=False,
        topics=False,
        supposed=0,
        # With "corpus", or with shared names, a few common nouns are every word's neighbours.
        universals="taxonomy",
        contrasts=False,
        weighting="raw",
        mass="entities",
        weighted_angle=False,
        # The paper has no real vectors. These serve only the methods that need some.
        dimensions=100,
        low_rank_score=False,
        centre=False,
        csls=0,
    ),
)
