"""What a model can be asked in context, and the abilities by which it answers.

Each ability takes a whole batch, in which a sentence may recur. NaN is no answer.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np

from funcsem.errors import FuncsemError

SUBJECT, OBJECT, ADJECTIVE = "subject", "object", "adjective"
# The parts of speech of the head and of the filler.
SLOT_TAGS = {SUBJECT: ("v", "n"), OBJECT: ("v", "n"), ADJECTIVE: ("n", "a")}
_MARKED = re.compile(r"\*+([^*\s](?:[^*]*[^*\s])?)\*+")


class Token(NamedTuple):
    """One use of a word: the characters from `start` to `end` of `sentence`.

    Its `lemma` and its `pos` (n, v, or a for adjectives and adverbs) are empty unless known.
    """

    sentence: str
    start: int
    end: int
    lemma: str = ""
    pos: str = ""

    @classmethod
    def marked(cls, text: str) -> Self:
        """The word between asterisks in `text`, as in "He sat on the *bank*"."""
        if len(marks := list(_MARKED.finditer(text))) != 1:
            raise FuncsemError(
                f"Mark one word with asterisks, as in 'He sat on the *bank*'. "
                f"{text!r} has {len(marks)} so marked."
            )
        (start, end), word = marks[0].span(), marks[0][1]
        return cls(text[:start] + word + text[end:], start, start + len(word))

    @property
    def word(self) -> str:
        """The word as the sentence spells it."""
        return self.sentence[self.start : self.end]

    def replaced(self, word: str) -> str:
        """The sentence with `word` in the token's place."""
        return self.sentence[: self.start] + word + self.sentence[self.end :]

    def __str__(self) -> str:
        return self.replaced(f"*{self.word}*")


class Filling(NamedTuple):
    """A `filler` in one `slot` of a `head`: a verb's SUBJECT or OBJECT, or a noun's ADJECTIVE."""

    head: str
    slot: str
    filler: str


class Statement(NamedTuple):
    """An English sentence. Its `subject`, if known, is the text with which it begins."""

    text: str
    subject: str = ""


@runtime_checkable
class HasSubstitutes(Protocol):
    """A model that judges which words could stand for a token."""

    def substitute_scores(
        self, tokens: Sequence[Token], candidates: Sequence[Sequence[str]]
    ) -> list[np.ndarray]:
        """How well each lemma of `candidates[i]` could stand for `tokens[i]`.

        Each array has axes (candidate,), and its scores are compared only with each other.
        """


@runtime_checkable
class HasTokenRelatedness(Protocol):
    """A model that compares two uses of words."""

    def token_relatedness(self, left: Sequence[Token], right: Sequence[Token]) -> np.ndarray:
        """How related the meanings of `left[i]` and `right[i]` are. Axes: (pair,)."""


@runtime_checkable
class HasSlots(Protocol):
    """A model with selectional preferences."""

    def slot_fits(self, fillings: Sequence[Filling]) -> np.ndarray:
        """How plausible each of `fillings` is, on one scale for all heads. Axes: (filling,)."""


@runtime_checkable
class HasStatementProbabilities(Protocol):
    """A model that judges English by itself. Others are asked through `funcsem.truth.ask`."""

    def statement_probabilities(self, statements: Sequence[Statement]) -> np.ndarray:
        """The probability that each of `statements` is true. Axes: (statement,)."""


def both_sides(left: Sequence[Token], right: Sequence[Token]) -> list[Token]:
    """The tokens of `left` and then of `right`, which must pair off."""
    if len(left) != len(right):
        raise FuncsemError(f"Give two lists of one length, not of {len(left)} and {len(right)}.")
    return [*left, *right]
