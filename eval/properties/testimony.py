"""What the models say of each concept and each feature's name. Nothing here reads a value."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from eval.properties.feature_names import Formula, opening, read_name
from eval.properties.view import HasComplexSimilarity, View
from funcsem.errors import FuncsemError
from funcsem.model import HasLinkEvidence
from funcsem.vocabulary import UNKNOWN

MAX_VALUES = 10_000_000  # concepts times features
_MENTIONS = ("any", "sentence", "article", "article-of", "definition")
_NEIGHBOUR_POWER = 4


class Testimony(NamedTuple):
    signals: np.ndarray  # signals by concepts by features; all are 0 for a word that is not known
    openings: np.ndarray  # a number for how each name opens: has, used for, made of


def hear(views: Sequence[View], names: Sequence[str]) -> Testimony:
    if not any(isinstance(view.model, HasLinkEvidence) for view in views):
        name = views[0].model.name
        raise FuncsemError(f"The method evidence asks a FoLDS or an FDS model. {name} is neither.")
    if (size := len(views[0].covered) * len(names)) > MAX_VALUES:
        raise FuncsemError(
            f"For the method evidence, concepts times features may be {MAX_VALUES:,}, and these "
            f"norms have {size:,}. Use another method, or fewer features."
        )
    signals = [view.rows(s).astype(np.float32) for view in views for s in _signals(view, names)]
    openings = np.unique([opening(name) for name in names], return_inverse=True)[1]
    return Testimony(np.reshape(signals, (-1, len(views[0].covered), len(names))), openings)


class _Answers:
    """A model's answers to the questions of every feature, each asked once."""

    def __init__(self, ask: Callable[[list[Any]], np.ndarray], *groups: list[list[Any]]) -> None:
        questions = list(dict.fromkeys(chain.from_iterable(chain(*groups))))
        self._places = {question: place for place, question in enumerate(questions)}
        self._table = np.ascontiguousarray(ask(questions).T, np.float32)

    def _asked(self, group: list[list[Any]]) -> csr_array:
        places = [self._places[question] for questions in group for question in questions]
        starts = np.cumsum([0, *map(len, group)])
        return csr_array((np.ones(len(places)), places, starts), (len(group), len(self._table)))

    def mean(self, group: list[list[Any]]) -> np.ndarray:
        asked = self._asked(group)
        return (asked @ self._table).T / asked.sum(axis=1).clip(min=1)

    def any(self, group: list[list[Any]]) -> np.ndarray:
        """The strongest affirmation less the strongest denial."""
        rows = (self._table[[self._places[question] for question in asked]] for asked in group)
        return np.array([row.max(axis=0, initial=0) + row.min(axis=0, initial=0) for row in rows]).T


def _closeness(
    measure: Callable[..., np.ndarray], concepts: np.ndarray, words: list[int]
) -> np.ndarray:
    return measure(concepts, np.array(words))


def _signals(view: View, names: Sequence[str]) -> Iterator[np.ndarray]:
    """Each is a matrix of the covered concepts by the features."""
    model, concepts = view.model, view.words
    formulas = [read_name(name, model.vocabulary) for name in names]
    if not (len(concepts) and any(word != UNKNOWN for f in formulas for word in f.words)):
        return
    counts = model.vocabulary.counts
    words = [[word for word in formula.words if word != UNKNOWN] for formula in formulas]
    # The rarest word says the most: wing, not have.
    rarest = [sorted(own, key=lambda word: counts[word])[:1] for own in words]
    yield np.repeat(np.log1p(counts[concepts, None]), len(names), axis=1)

    measures = [model.similarity_matrix]
    if isinstance(model, HasComplexSimilarity):
        measures.append(model.complex_cosines)
    for measure in measures:
        closeness = _Answers(partial(_closeness, measure, concepts), words)
        yield closeness.mean(words)
        yield from _and_standardised(closeness.mean(rarest))
    if isinstance(model, HasLinkEvidence):
        yield from _link_signals(view, model, formulas, words, rarest)


def _link_signals(
    view: View,
    model: HasLinkEvidence,
    formulas: list[Formula],
    words: list[list[int]],
    rarest: list[list[int]],
) -> Iterator[np.ndarray]:
    def linked(label: str, group: list[list[int]]) -> list[list[tuple[str, int]]]:
        return [[(label, word) for word in own] for own in group]

    stated = [[f.links for f in formulas], [f.verbs for f in formulas]]
    labels = _MENTIONS if view.is_complex else ()
    mentions = [linked(label, words) for label in labels]
    if not any(chain(*stated, *mentions)):
        return
    answers = _Answers(lambda links: model.link_evidence(view.words, links), *stated, *mentions)
    signs = np.array([-1 if formula.negated else 1 for formula in formulas])
    yield from (signs * answers.any(group) for group in stated)
    yield from map(answers.mean, mentions)
    yield from (answers.mean(linked(label, rarest)) for label in labels)
    # A rare word is seldom seen with anything, so what is said of its neighbours counts too.
    near = view.cosine[np.ix_(view.covered, view.covered)].clip(min=0) ** _NEIGHBOUR_POWER
    np.fill_diagonal(near, 0)
    said = answers.mean(linked("any", rarest)) if labels else answers.any(stated[0])
    yield from _and_standardised(near @ said / (near.sum(axis=1, keepdims=True) + 1e-12))


def _and_standardised(signal: np.ndarray) -> Iterator[np.ndarray]:
    """The signal, and how far each concept stands out from the others in it."""
    yield signal
    yield (signal - signal.mean(axis=0)) / (signal.std(axis=0) + signal.std() / 20 + 1e-12)
