"""Which entry a word means in a statement, where its place there settles what spelling cannot."""

from typing import TYPE_CHECKING

import numpy as np

from funcsem.truth import properties
from funcsem.truth.counts import BE, DOES
from funcsem.truth.properties import Property
from funcsem.vocabulary import UNKNOWN, Vocabulary

if TYPE_CHECKING:
    from funcsem.truth.values import TruthValues

_NOUN_PREFERENCE = 6
_ACTIVE_SHARE = 0.2  # of a verb's uses; "bear" has fewer, as nearly all of them are "born"
_CLASS_TOTAL = 20  # a noun that things are so often said to be is not passed over for a verb
_OWN_NAME = 0.25


def singular(vocabulary: Vocabulary, index: int) -> int:
    """The entry of `vocabulary` under which statements about the word `index` are counted."""
    is_noun = vocabulary.tags[index] == "n"
    other = properties.SINGULARS.get(vocabulary.lemmas[index]) if is_noun else None
    found = vocabulary.find(f"{other}_n") if other else UNKNOWN
    return index if found == UNKNOWN else found


def predicated(vocabulary: Vocabulary, index: int) -> Property:
    """The property that the word `index` of `vocabulary` is, when it is said of one thing."""
    is_noun = vocabulary.tags[index] not in ("v", "a")
    return Property(properties.BE if is_noun else properties.DOES, index)


def find_name(truth: "TruthValues", name: str) -> int:
    """The entry in `truth` of a `name`. "Mars" is not a plural, though "Dogs" is."""
    vocabulary = truth.vocabulary
    likeliest, exact = vocabulary.require(name, "n"), vocabulary.find(f"{name}_n")
    is_common = vocabulary.counts[exact] >= _OWN_NAME * vocabulary.counts[likeliest]
    is_own = exact != UNKNOWN and (is_common or truth.counts.is_name[likeliest])
    return singular(vocabulary, exact if is_own else likeliest)


def find_predicate(truth: "TruthValues", word: str, subject: int = UNKNOWN) -> int:
    """The entry in `truth` of a `word` that is said of a thing, perhaps of the kind `subject`.

    It is the reading that is most often said of things ("walk" is a verb), unless the corpus says
    another of this subject (dogs bark).
    """
    vocabulary, counts = truth.vocabulary, truth.counts
    readings = np.array(vocabulary.readings(word) or [vocabulary.require(word)])
    is_noun = truth.relatives.tags[readings] == "n"
    said = counts.find_properties(np.where(is_noun, BE, DOES), readings)
    totals = counts.property_totals[said]
    active = np.minimum(totals / (_ACTIVE_SHARE * vocabulary.counts[readings]), 1)
    best = np.argmax(totals * np.where(is_noun, _NOUN_PREFERENCE, active))
    if subject != UNKNOWN and totals[best] < _CLASS_TOTAL:
        strengths = counts.strengths_of(np.array(subject), said)
        best = strengths.argmax() if strengths.max() > strengths[best] else best
    return singular(vocabulary, int(readings[best]))
