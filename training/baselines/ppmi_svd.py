"""The count baseline: PPMI of typed links between content words, reduced by SVD."""

from pydantic import Field

from funcsem.graphs.corpus import Corpus
from funcsem.graphs.encoding import encode_corpus
from funcsem.progress import progress
from funcsem.space import Space, SpaceSettings
from funcsem.vectors import VectorModel
from training.preset import Job


class PpmiSvdSettings(SpaceSettings):
    dimensions: int = Field(default=600, ge=1, le=10_000)
    smoothing: float = Field(
        default=0.75, gt=0, le=1, description="The power of context counts in PMI"
    )
    power: float = Field(default=0.5, ge=0, le=2, description="The power of the singular values")
    min_count: int = Field(default=5, ge=1)
    seed: int = Field(default=0, ge=0)


def fit(corpus: Corpus, settings: PpmiSvdSettings, job: Job) -> VectorModel:
    from funcsem.counts import count_vectors, link_counts  # SciPy loads only to train

    encoded = encode_corpus(corpus, job.draft.scratch, min_count=settings.min_count)
    vocabulary = encoded.vocabulary
    with progress("PPMI and SVD"):
        vectors = count_vectors(
            link_counts(encoded, len(vocabulary), encoded.labels),
            encoded.labels,
            settings.dimensions,
            settings.seed,
            smoothing=settings.smoothing,
            power=settings.power,
        )
    return VectorModel(vocabulary, Space.build(vectors, vocabulary.counts, settings))
