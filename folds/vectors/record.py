"""What the model world says of each word, before any weighting, and where the corpus says it."""

from functools import cached_property

import numpy as np
import polars as pl

from folds import contexts
from folds.vectors.complex import ComplexVectors
from funcsem.storage import Stored


class Record:
    """The part of a stored model that similarity does not need, read when it is first used."""

    def __init__(self, stored: Stored, words: int) -> None:
        self._stored, self.words = stored, words

    @cached_property
    def symbols(self) -> pl.DataFrame:
        """`lemma`, `pos` and `count` of each symbol. The first `words` are the vocabulary."""
        return pl.read_parquet(self._stored.file("symbols.parquet"), glob=False)

    @cached_property
    def contexts(self) -> np.ndarray:
        """The key of each column of the vectors."""
        return self._stored.array("contexts")

    @cached_property
    def magnitudes(self) -> np.ndarray:
        """That of the unweighted count, for each entry of the vectors."""
        return self._stored.array("magnitudes")

    @cached_property
    def sources(self) -> np.ndarray:
        """For each entry of the vectors, a sentence, as `folds.sources` packs it."""
        return self._stored.array("sources")

    @cached_property
    def shard_starts(self) -> np.ndarray:
        """The number of each shard's first sentence."""
        return self._stored.array("shard_starts")

    def counts(self, vectors: ComplexVectors, entries: slice | np.ndarray) -> np.ndarray:
        """The unweighted counts, positive + negative·i, of some `entries` of the `vectors`."""
        values = vectors.values.data[entries]
        return values * (self.magnitudes[entries] / np.abs(values))

    def describe(self, column: int) -> str:
        """The context of a `column`, as `folds.contexts.describe` writes it."""
        return self.describe_all(np.array([column]))[0]

    def describe_all(self, columns: np.ndarray) -> list[str]:
        """`describe` for each of `columns`."""
        return contexts.describe(self.contexts[columns], self._lemmas, self.words)

    @cached_property
    def _lemmas(self) -> list[str]:
        return self.symbols["lemma"].to_list()
