"""A context is an atom with one slot marked, packed into one integer so that it counts quickly.

`eat(#, fish)` has the predicate eat, the marked slot 1, the other slot 2 and the filler fish.
Slot 0 is what the predicate is true of: the entity of a noun, or the event of a verb.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

_WIDTHS = {"predicate": 22, "via": 7, "slot": 2, "other": 2, "filler": 30}
MAX_PREPOSITIONS = 2 ** _WIDTHS["via"] - 1

# A predicate or a filler is a symbol of the lexicon, or one of these.
FIRST_ENTITY = 2 ** _WIDTHS["predicate"]  # fillers from here on are entities without a name
MAX_ENTITIES = 2 ** _WIDTHS["filler"] - FIRST_ENTITY
BLANK = FIRST_ENTITY - 1
LISTED = BLANK - 1  # the word is coordinated with the filler
OPPOSED = BLANK - 2  # in format 1: the word is the filler, or else is set against it
ARTICLE = BLANK - 3  # the article about slot 1 mentions slot 2
DEFINITION = BLANK - 4  # so does the first sentence of that article
SENTENCE = BLANK - 5  # the two words are in one sentence
NEIGHBOUR = BLANK - 6  # the filler is a word of the text, at OFFSETS[slot] from the word
MAX_SYMBOLS = NEIGHBOUR
OFFSETS = (-2, -1, 1, 2)
_MARKS = {
    BLANK: "_",
    LISTED: "and",
    ARTICLE: "article_mentions",
    DEFINITION: "definition_mentions",
    SENTENCE: "mentioned_with",
}


class Contexts(NamedTuple):
    predicate: np.ndarray
    via: np.ndarray  # the preposition that leads to slot 3, counted from 1; or 0
    slot: np.ndarray
    other: np.ndarray  # the slot that `filler` fills, or 0 if all the others are blank
    filler: np.ndarray


def pack(predicate: Any, slot: Any, other: Any = 0, filler: Any = BLANK, via: Any = 0) -> Any:
    """The key of a context, from 64-bit integers, arrays or Polars expressions."""
    key = 0
    for field, width in zip((predicate, via, slot, other, filler), _WIDTHS.values(), strict=True):
        key = key * 2**width + field
    return key


def unpack(keys: np.ndarray) -> Contexts:
    """The fields that `pack` made each of `keys` from."""
    fields = []
    for width in reversed(_WIDTHS.values()):
        fields.append((keys & (2**width - 1)).astype(np.int32))
        keys = keys >> width
    return Contexts(*reversed(fields))


class Family(IntEnum):
    """Kinds of context. Those from ARTICLE on are topical."""

    ROLE = 0  # swim(#), and all that the others leave
    RELATION = 1  # eat(#, fish)
    KIND = 2  # mammal(#)
    LIST = 3
    ARTICLE = 4
    IN_ARTICLE = 5
    SENTENCE = 6


def families(keys: np.ndarray) -> np.ndarray:
    """The `Family` of each context."""
    predicate, _, slot, other, _ = unpack(keys)
    cases = {
        Family.SENTENCE: predicate == SENTENCE,
        Family.IN_ARTICLE: (predicate == ARTICLE) & (slot == 2),
        Family.ARTICLE: np.isin(predicate, [ARTICLE, DEFINITION]),
        Family.LIST: np.isin(predicate, [LISTED, OPPOSED]),
        Family.KIND: (slot == 0) & (other == 0) & (predicate != NEIGHBOUR),
        Family.RELATION: (slot > 0) & (other > 0),
    }
    return np.select(list(cases.values()), list(cases), Family.ROLE).astype(np.int8)


def is_local(keys: np.ndarray) -> np.ndarray:
    """Whether a context holds an entity without a name, which only one document knows."""
    return keys & (2 ** _WIDTHS["filler"] - 1) >= FIRST_ENTITY


def slot_of(keys: np.ndarray) -> np.ndarray:
    """The marked slot of each context."""
    return keys >> (_WIDTHS["filler"] + _WIDTHS["other"]) & (2 ** _WIDTHS["slot"] - 1)


def is_trait(keys: np.ndarray) -> np.ndarray:
    """Whether each context has no filler, as `swim(#)` and `eat(#, _)` have none."""
    return keys & (2 ** _WIDTHS["filler"] - 1) == BLANK


def without_filler(traits: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """One key for each pair of a trait and a number below 2³⁰, which takes the filler's place."""
    return traits - BLANK + numbers


def noun_of(keys: np.ndarray) -> np.ndarray:
    """The symbol w of each context w(#) that is said of slot 0, and -1 for any other context."""
    bits = sum(_WIDTHS.values()) - _WIDTHS["predicate"]
    return np.where(keys & (2**bits - 1) == BLANK, keys >> bits, -1)


def spell(symbol: int, lemmas: Sequence[str]) -> str:
    """A predicate or a filler, given the `lemmas` of the symbols. A nameless entity is `d12`."""
    if symbol >= FIRST_ENTITY:
        return f"d{symbol - FIRST_ENTITY}"
    return _MARKS.get(symbol) or lemmas[symbol]


def describe(keys: np.ndarray, lemmas: Sequence[str], words: int) -> list[str]:
    """Each context as an atom, with # for the word: `eat(#, fish)`, `live_in(#, _, river)`.

    `lemmas` are those of the symbols, of which the first `words` are words.
    """
    return [_atom(fields, lemmas, words) for fields in np.transpose(unpack(keys)).tolist()]


def _atom(fields: list[int], lemmas: Sequence[str], words: int) -> str:
    predicate, via, slot, other, filler = fields
    if predicate == NEIGHBOUR:
        tokens = ["#", *"_" * (abs(OFFSETS[slot]) - 1), spell(filler, lemmas)]
        return " ".join(tokens if OFFSETS[slot] > 0 else tokens[::-1])
    if predicate == OPPOSED:
        return f"distinctly_{spell(filler, lemmas)}(#)"
    name = spell(predicate, lemmas) + (f"_{lemmas[words + via - 1]}" if via else "")
    if not slot:
        return f"ARG{other}(#, {spell(filler, lemmas)})" if other else f"{name}(#)"
    slots = ["_"] * max(slot, other, 3 if via else 1)
    slots[slot - 1] = "#"
    if other:
        slots[other - 1] = spell(filler, lemmas)
    return f"{name}({', '.join(slots)})"
