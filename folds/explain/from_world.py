"""The profiles of a FoLDS model's words, which are its own complex vectors."""

from collections.abc import Sequence

import numpy as np

from folds import sources
from folds.explain.profile import Profile
from folds.model import FoldsModel


class WorldProfiles:
    def __init__(self, model: FoldsModel) -> None:
        self._model = model

    def of(self, words: Sequence[int]) -> list[Profile]:
        return [self._profile(word) for word in words]

    def _profile(self, word: int) -> Profile:
        vectors, record = self._model.complex_vectors, self._model.record
        span = vectors.entries(word)
        columns, source = vectors.values.indices[span], record.sources[span]
        sentence = sources.sentence_of(source)
        shard = np.searchsorted(record.shard_starts, sentence, side="right") - 1
        return Profile(
            columns,
            record.counts(vectors, span),
            np.abs(vectors.values.data[span]) * vectors.importance[columns],
            source < sources.INDIRECT,
            shard,
            sentence - record.shard_starts[shard],
        )

    def describe(self, context: int) -> str:
        return self._model.record.describe(context)

    def stating(self, profile: Profile, links: Sequence[tuple[str, int]]) -> np.ndarray:
        return np.isin(profile.context, self._model.evidence.contexts_of(links).nonzero()[0])

    def fit(self, words: Sequence[int], contexts: np.ndarray) -> np.ndarray:
        return np.ones(len(contexts))
