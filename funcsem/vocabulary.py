"""A model's words, and finding them as users and benchmarks spell them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import polars as pl

from funcsem.errors import UnknownWord
from funcsem.storage import Draft, Stored

UNKNOWN = -1
_TAGGED = re.compile(r"(.+)_([nva])")
_GAP = re.compile(r"[\s_+-]+")
# Nouns are preferred, unless another reading is this many times as frequent.
_NOUN_PREFERENCE = 4


class Vocabulary:
    """Words in a fixed order, each a lemma with a part of speech (n, v, a; or "" for any).

    A word is written `otter`, `swim_v` or `sea otter`.
    """

    def __init__(
        self, lemmas: Sequence[str], tags: Sequence[str], counts: Sequence[float] | np.ndarray
    ) -> None:
        self.lemmas = list(lemmas)
        self.tags = list(tags)
        self.counts = np.asarray(counts, dtype=np.float64)

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> "Vocabulary":
        """From the columns `lemma`, `pos` and `count`."""
        return cls(frame["lemma"].to_list(), frame["pos"].to_list(), frame["count"].to_numpy())

    def frame(self) -> pl.DataFrame:
        columns = {"lemma": self.lemmas, "pos": self.tags, "count": self.counts}
        return pl.DataFrame(columns, schema_overrides={"lemma": pl.String, "pos": pl.String})

    @classmethod
    def load(cls, stored: Stored) -> "Vocabulary":
        return cls.from_frame(pl.read_parquet(stored.file("vocabulary.parquet"), glob=False))

    def save(self, draft: Draft) -> None:
        draft.save_table("vocabulary", self.frame())

    def __len__(self) -> int:
        return len(self.lemmas)

    def __getitem__(self, index: int) -> str:
        tag = self.tags[index]
        return f"{self.lemmas[index]}_{tag}" if tag else self.lemmas[index]

    @cached_property
    def _readings(self) -> dict[str, list[int]]:
        readings: dict[str, list[int]] = {}
        for index, lemma in enumerate(self.lemmas):
            readings.setdefault(lemma, []).append(index)
        return readings

    @cached_property
    def _folded(self) -> dict[str, str]:
        """Each lemma under its spelling without case or separators. The first listed wins."""
        return {_fold(lemma): lemma for lemma in reversed(self.lemmas)}

    def find(self, word: str, pos: str = "") -> int:
        """The word's index, or UNKNOWN. The exact spelling wins over another case or separator.

        `pos` is a preference: a lemma that lacks that part of speech is found under another.
        A tag written in the word (`swim_v`) must match.
        """
        readings = self._readings.get(word)
        if readings is None and (tagged := _TAGGED.fullmatch(word)):
            index = self.find(tagged[1], tagged[2])
            if index != UNKNOWN and self.tags[index] in (tagged[2], ""):
                return index
        if readings is None:
            if (lemma := self._folded.get(_fold(word))) is None:
                return UNKNOWN
            readings = self._readings[lemma]
        return max(readings, key=lambda index: self._preference(index, pos))

    def _preference(self, index: int, pos: str) -> tuple[bool, float]:
        tag = self.tags[index]
        return tag == pos, self.counts[index] * (_NOUN_PREFERENCE if tag == "n" else 1)

    def find_all(self, words: Iterable[str], pos: str = "") -> np.ndarray:
        return np.array([self.find(word, pos) for word in words], dtype=np.int64)

    def require(self, word: str, pos: str = "") -> int:
        index = self.find(word, pos)
        if index == UNKNOWN:
            common = np.argsort(-self.counts, kind="stable")[:20_000]
            nearest = get_close_matches(word.lower(), {self.lemmas[i] for i in common}, n=1)
            hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise UnknownWord(f"The model has not learned {word!r}; it knows lemmas only.{hint}")
        return index


def _fold(word: str) -> str:
    return _GAP.sub("+", unicodedata.normalize("NFC", word).strip().lower())
