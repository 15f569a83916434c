"""What the model world says of each word, before any weighting, and where the corpus says it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from folds import contexts
from funcsem.storage import Draft, Stored

_ARRAYS = ("contexts", "magnitudes", "sources", "shard_starts")
_MARKS = {
    contexts.BLANK: "_",
    contexts.LISTED: "and",
    contexts.ARTICLE: "article_mentions",
    contexts.DEFINITION: "definition_mentions",
    contexts.SENTENCE: "mentioned_with",
}


@dataclass(frozen=True)
class Record:
    symbols: pl.DataFrame  # lemma, pos, count; the vocabulary comes first
    words: int
    contexts: np.ndarray  # the key of each column of the vectors
    magnitudes: np.ndarray  # of the unweighted count, for each entry of the vectors
    sources: np.ndarray  # the number of a sentence, for each entry of the vectors
    shard_starts: np.ndarray  # the number of each shard's first sentence

    @classmethod
    def load(cls, stored: Stored, words: int) -> "Record":
        symbols = pl.read_parquet(stored.file("symbols.parquet"), glob=False)
        return cls(symbols, words, *(stored.array(name) for name in _ARRAYS))

    def save(self, draft: Draft) -> None:
        draft.save_table("symbols", self.symbols)
        for name in _ARRAYS:
            draft.save_array(name, getattr(self, name))

    def describe(self, column: int) -> str:
        """A context as an atom, with # for the word: `eat(#, fish)`, `live_in(#, _, river)`."""
        predicate, via, slot, other, filler = map(int, contexts.unpack(self.contexts[column]))
        if predicate == contexts.NEIGHBOUR:
            offset = contexts.OFFSETS[slot]
            words = ["#", *"_" * (abs(offset) - 1), self._spell(filler)]
            return " ".join(words if offset > 0 else words[::-1])
        if predicate == contexts.OPPOSED:
            return f"distinctly_{self._spell(filler)}(#)"
        name = self._spell(predicate)
        if via:
            name += f"_{self._spell(self.words + via - 1)}"
        if other and not slot:
            return f"ARG{other}(#, {self._spell(filler)})"
        if not slot:
            return f"{name}(#)"
        slots = ["_"] * max(slot, other, 3 if via else 1)
        slots[slot - 1] = "#"
        if other:
            slots[other - 1] = self._spell(filler)
        return f"{name}({', '.join(slots)})"

    def _spell(self, symbol: int) -> str:
        if symbol >= contexts.FIRST_ENTITY:
            return f"d{symbol - contexts.FIRST_ENTITY}"
        return _MARKS.get(symbol) or self.symbols["lemma"][symbol]
