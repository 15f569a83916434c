"""Which words are true of one place in a clause of a subject, a verb and perhaps an object."""

import numpy as np

from funcsem.model import Situation
from funcsem.truth.lookup import predicated
from funcsem.truth.properties import BE, DOES, UNDERGOES, verb_with_preposition
from funcsem.truth.values import TruthValues
from funcsem.vocabulary import UNKNOWN


def _fits(truth: TruthValues, clause: Situation, words: np.ndarray) -> np.ndarray:
    places = [np.full(len(words), word) for word in clause.words]
    places[clause.focus] = words
    subjects, verbs, *objects = places
    if not objects:
        return truth.probabilities(subjects, [DOES] * len(words), verbs)
    label, lemmas = clause.links[-1][1], [truth.vocabulary.lemmas[v] for v in verbs.tolist()]
    relations = [v if label == UNDERGOES else verb_with_preposition(v, label) for v in lemmas]
    return truth.probabilities(subjects, relations, *objects)


def fit_in_clause(truth: TruthValues, clause: Situation, words: np.ndarray) -> np.ndarray:
    """The probability by `truth` that each of `words` fits the focus of `clause`. Axes: (word,).

    A word fits an empty slot if the clause is then true. It fits "animal that chases mice" if it is
    true of animals, or if it names an animal that does.
    """
    fits, noun = _fits(truth, clause, words), clause.words[clause.focus]
    if noun == UNKNOWN:
        return fits
    nouns = np.full(len(words), noun)
    relations = [predicated(truth.vocabulary, word).relation for word in words.tolist()]
    is_narrower = truth.probabilities(words, [BE] * len(words), nouns)
    return np.maximum(truth.probabilities(nouns, relations, words), fits * is_narrower)
