"""A model that is only one vector a word: the baselines, and word2vec or GloVe files."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Self

import numpy as np

from funcsem.model import Model
from funcsem.space import Space, SpaceSettings, commonest, related_rows, unit_rows
from funcsem.storage import Draft, Stored
from funcsem.vocabulary import Vocabulary, Words

_SKIP_GRAM_NEIGHBOURS = 10  # as in its similarity
_WORDS_AT_ONCE = 20_000  # `related_rows` makes many copies of its tables


def _related_groups(units: np.ndarray, views: Mapping[str, np.ndarray]) -> list[list[np.ndarray]]:
    """The tables for `related_rows`, from those of a model's `views` that show what a word meets.

    A word's vector is near the context vectors of the words that it occurs with, so the two add.
    """
    if "contexts" not in views:
        return [[views["topics"]]] if "topics" in views else []
    contexts = views["contexts"]
    both = [views.get("weights", units)[:, : contexts.shape[1]], contexts]
    if "topic" not in views:
        return [both]
    return [both, [table[:, views["topic"].any(axis=0)] for table in both]]


class VectorModel(Model):
    """A model whose similarity is that of one vector for each word.

    Args:
        vocabulary: The words.
        space: Their vectors.
        read_views: Gives further tables for `views`, by name, when they are first needed.
            Each has axes (word, dimension).
    """

    kind = "vectors"

    def __init__(
        self,
        vocabulary: Vocabulary,
        space: Space,
        read_views: Callable[[], Mapping[str, np.ndarray]] = dict,
    ) -> None:
        self.vocabulary = vocabulary
        self.space = space
        self._read_views = read_views

    @cached_property
    def _view_tables(self) -> Mapping[str, np.ndarray]:
        return self._read_views()

    @property
    def scale(self) -> str:
        return self.space.scale

    def similarity_matrix(self, rows: Words, columns: Words) -> np.ndarray:
        return self.space.matrix(*map(self.vocabulary.listed, (rows, columns)))

    def vectors(self, words: Words) -> np.ndarray:
        """The unit vector of each of `words`. Axes: (word, dimension)."""
        return self.space.units[self.vocabulary.indices(words)]

    def views(self, words: Words) -> Mapping[str, np.ndarray]:
        """Further vectors of `words`, by name, to compare by cosine. Axes: (word, dimension)."""
        words = self.vocabulary.listed(words)
        return {name: table[words].astype(np.float32) for name, table in self._view_tables.items()}

    @cached_property
    def related(self) -> Model:
        counts, every = self.vocabulary.counts, np.arange(len(self.vocabulary))
        common = commonest(counts)
        if not _related_groups(self.vectors(common), views := self.views(common)):
            return self

        def rows(words: np.ndarray) -> np.ndarray:
            """A word's row depends on no others but the commonest, which go with each block."""
            both = np.union1d(common, words)
            groups = _related_groups(self.vectors(both), self.views(both))
            return related_rows(groups, counts[both])[np.searchsorted(both, words)]

        table = np.vstack([rows(every[at : at + _WORDS_AT_ONCE]) for at in every[::_WORDS_AT_ONCE]])
        # On men-dev the correction for hubs helps skip-gram, and no other model.
        settings = SpaceSettings(csls=_SKIP_GRAM_NEIGHBOURS if "inputs" in views else 0)
        return VectorModel(self.vocabulary, Space.build(table, counts, settings))

    def write(self, draft: Draft) -> None:
        self.vocabulary.save(draft)
        self.space.save(draft)
        for name, table in self._view_tables.items():
            is_compact = table.dtype == np.float16
            draft.save_array(
                f"view-{name}", table if is_compact else unit_rows(table).astype(np.float16)
            )
            draft.details["views"] = list(self._view_tables)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        def read_views() -> dict[str, np.ndarray]:
            return {name: stored.array(f"view-{name}") for name in stored.manifest.get("views", ())}

        model = cls(Vocabulary.load(stored), Space.load(stored))
        model._read_views = read_views  # a subclass's constructor need not take it
        return model
