"""Finding the words of norms, which are inflected English, in a vocabulary of lemmas."""

import re
from collections.abc import Sequence

import numpy as np
from simplemma import lemmatize

from funcsem.vocabulary import UNKNOWN, Vocabulary

_SENSE = re.compile(r"(.+?)[\s_]*\((.+)\)")
# The lemmatiser gives one reading of a form. These give the others: "leaves", "building".
_ENDINGS = {
    "n": (("ves", "f"), ("ies", "y"), ("s", ""), ("es", "")),
    "v": (("ies", "y"), ("s", ""), ("es", ""), ("ing", "e"), ("ing", ""), ("ed", "e"), ("ed", "")),
    "a": (),
}
_LONGEST_COMPOUND = 30


def find_inflected(vocabulary: Vocabulary, form: str, pos: str) -> int:
    """The commonest lemma with this part of speech that `form` may be an inflection of."""
    stems = [form.removesuffix(end) + new for end, new in _ENDINGS[pos] if form.endswith(end)]
    stems += [stem[:-1] for stem in stems if pos == "v" and stem[-1:] == stem[-2:-1]]  # cutting
    likely = [form, lemmatize(form, lang="en")]
    for spellings in [likely + stems] if form.endswith("ing") else [likely, stems]:
        found = [vocabulary.find(spelling, pos) for spelling in spellings]
        found = [word for word in found if word != UNKNOWN and vocabulary.tags[word] in (pos, "")]
        if found:
            return max(found, key=lambda word: vocabulary.counts[word])
    return UNKNOWN


def find_noun(vocabulary: Vocabulary, name: str) -> int:
    """A concept as norms write it: perhaps in the plural, or a compound without its space."""
    word = vocabulary.find(name, "n")
    if word == UNKNOWN and name:
        word = find_inflected(vocabulary, name.lower(), "n")
    for gap in range(3, min(len(name) - 2, _LONGEST_COMPOUND)):
        if word == UNKNOWN:
            word = vocabulary.find(f"{name[:gap]} {name[gap:]}", "n")
    return word


def find_concepts(vocabulary: Vocabulary, concepts: Sequence[str]) -> np.ndarray:
    """Each concept's word.

    `bat_(baseball)` is "baseball bat" if the model has that, and otherwise "bat", unless plain
    `bat` is another concept of the list.
    """
    plain = {concept.lower() for concept in concepts}

    def find(concept: str) -> int:
        tagged = _SENSE.fullmatch(concept)
        if tagged is None:
            return find_noun(vocabulary, concept)
        compound = vocabulary.find(f"{tagged[2]} {tagged[1]}", "n")
        if compound != UNKNOWN or tagged[1].lower() in plain:
            return compound
        return find_noun(vocabulary, tagged[1])

    return np.array([find(concept) for concept in concepts], dtype=np.int64)
