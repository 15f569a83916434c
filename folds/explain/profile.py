"""What an explanation needs to know of one word, whichever kind of model it is for."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Profile(NamedTuple):
    """A word's contexts, one a row, in order of number."""

    context: np.ndarray  # a number, which means the same for every word
    counts: np.ndarray  # positive + negative·i
    weight: np.ndarray  # two words have in common the lesser of theirs
    is_direct: np.ndarray  # whether its sentence uses the word itself
    shard: np.ndarray  # with `sentence`, where to find one that shows it; or -1
    sentence: np.ndarray


class Profiles(Protocol):
    def of(self, words: Sequence[int]) -> list[Profile]:
        """The profile of each of `words`."""

    def describe(self, context: int) -> str:
        """The context as an atom, with # for the word."""

    def stating(self, profile: Profile, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """Whether each context of `profile` states one of `links`."""

    def fit(self, words: Sequence[int], contexts: np.ndarray) -> np.ndarray:
        """How far the model itself finds that each context suits all the `words`, up to 1."""
