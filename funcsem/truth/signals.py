"""What bears on whether a property holds of a subject. docs/truth.md lists the signals."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from funcsem.truth.counts import (
    BE,
    INCLUDES,
    LINKED,
    LISTED,
    MENTIONS,
    PARTICULAR_WEIGHT,
    strength,
)
from funcsem.truth.functions import paired_products
from funcsem.truth.relatives import Weighted
from funcsem.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from funcsem.truth.values import TruthValues

_NEAREST = 10
_OWN_SHARE = 0.5  # the weight of a subject's own statements, where its neighbours' sum to 1


class Triples(NamedTuple):
    """Simple statements: `subjects`, the numbers of `relations`, and `words`. Axes: (statement,).

    `verbs` has the verb of each relation, or UNKNOWN.
    """

    subjects: np.ndarray
    relations: np.ndarray
    words: np.ndarray
    verbs: np.ndarray

    def take(self, rows: np.ndarray) -> "Triples":
        """The statements at `rows`."""
        return Triples(*(column[rows] for column in self))


class Holdout(NamedTuple):
    """Each statement about a subject itself is `kept` with its chance, drawn by `random`."""

    kept: np.ndarray
    random: np.random.Generator

    def thin(self, counts: np.ndarray) -> np.ndarray:
        """What is left of `counts`, which need not be whole. Axes: (statement,)."""
        whole = np.ceil(counts).astype(int)
        return counts * self.random.binomial(whole, self.kept) / np.maximum(whole, 1)


def _damped(values: np.ndarray, floor: float = 0.02) -> np.ndarray:
    return np.log1p(values / floor)


class _Evidence:
    def __init__(self, truth: "TruthValues", triples: Triples, holdout: Holdout | None) -> None:
        self.truth, self.counts, self.holdout = truth, truth.counts, holdout
        self.subjects, self.relations, self.words, self.verbs = triples
        self.properties = self.counts.find_properties(self.relations, self.words)
        self.neighbours = truth.relatives.neighbours(self.subjects)

    def _own(
        self, subjects: np.ndarray, relations: np.ndarray | int, words: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The strength of a statement itself, its general count, and the count expected."""
        counts, properties = self.counts, self.counts.find_properties(relations, words)
        entries = counts.find(subjects, properties)
        general, particular = (c[entries].astype("f4") for c in (counts.general, counts.particular))
        expected = counts.expected(subjects, relations, properties)
        if self.holdout:
            general, particular = self.holdout.thin(general), self.holdout.thin(particular)
            expected = expected * self.holdout.kept
        return strength(general + PARTICULAR_WEIGHT * particular, expected), general, expected

    def _lent(self, lenders: Weighted, properties: np.ndarray) -> np.ndarray:
        """The mean strength of each property among the lenders."""
        strengths = self.counts.strengths_of(lenders.words, properties[:, None])
        return np.einsum("ij,ij->i", strengths, lenders.weights)

    def _near(self, relations: np.ndarray | int, words: np.ndarray) -> np.ndarray:
        properties = self.counts.find_properties(relations, words)
        return self._lent(self.neighbours.first(_NEAREST), properties)

    def _slot(self, slot: str, given: np.ndarray, asked: np.ndarray) -> np.ndarray:
        return self.truth.functions.in_slot(self.truth.model, slot, given, asked)

    def of_any(self) -> dict[str, np.ndarray]:
        truth, counts, subjects, words = self.truth, self.counts, self.subjects, self.words
        said, general, expected = self._own(subjects, self.relations, words)
        value, cosine = truth.functions.of_properties(
            truth.model, counts, truth.learned, subjects, self.properties
        )
        kinds, weights = truth.relatives.kinds(subjects)
        weights = weights * (kinds != words[:, None])
        weights /= weights.sum(axis=1, keepdims=True) + 0.05
        neighbours = self._lent(self.neighbours, self.properties)
        return {
            "said": said,
            "said-generally": np.log1p(general),
            "expected": np.log1p(expected),
            "article": self._own(subjects, MENTIONS, words)[0],
            "function": np.arcsinh(30 * value),
            "function-cosine": cosine,
            "neighbours": _damped(neighbours),
            "neighbours-strongly": neighbours,
            "neighbours-articles": _damped(self._near(MENTIONS, words)),
            "kinds": _damped(self._lent(Weighted(kinds, weights), self.properties)),
            "members": _damped(self._lent(truth.relatives.members(subjects), self.properties)),
            "property-frequency": np.log1p(counts.property_totals[self.properties]),
            "word-frequency": np.log1p(truth.vocabulary.counts[words] / truth.corpus_scale),
            "slot-topic": self._slot("topic", subjects, words)
            + self._slot("topic", words, subjects),
            **self._exclusion(said),
        }

    def _exclusion(self, said: np.ndarray) -> dict[str, np.ndarray]:
        """By how much a rival of the word, such as "mammal" for "fish", is better supported."""
        rivals, listed = self.truth.relatives.rivals(self.words)
        support = _OWN_SHARE * said + self._near(self.relations, self.words)
        best = np.zeros(len(said))
        for rival, weight in zip(rivals.T, listed.T, strict=True):
            own = self._own(self.subjects, self.relations, rival)[0]
            rivalling = _OWN_SHARE * own + self._near(self.relations, rival)
            best = np.maximum(best, rivalling * (weight > 0) * (rival != self.subjects))
        return {
            "rival": np.maximum(best - support, 0),
            "rival-ratio": np.maximum(_damped(best, 0.1) - _damped(support, 0.1), 0),
        }

    def _cosines(self) -> np.ndarray:
        ends = (np.unique(end, return_inverse=True) for end in (self.subjects, self.words))
        (subjects, rows), (words, columns) = ends
        vectors = self.truth.model.vectors  # type: ignore[attr-defined]
        return paired_products(vectors(subjects), rows, vectors(words), columns)

    def of_nouns(self) -> dict[str, np.ndarray]:
        subjects, words, totals = self.subjects, self.words, self.counts.subject_totals
        breadth = np.log((totals[INCLUDES] + 1) / (totals[BE] + 1))
        return {
            "converse": self._own(words, BE, subjects)[0],
            "listed": self._own(subjects, LISTED, words)[0],
            "neighbours-listed": _damped(self._near(LISTED, words)),
            "breadth": breadth[words],
            "subject-breadth": breadth[subjects],
            "class-share": np.log(
                (totals[INCLUDES, words] + 0.5) / (self.truth.vocabulary.counts[words] + 20)
            ),
            "cosine": self._cosines(),
            "slot-example": self._slot("example", subjects, words),
            "slot-kind": self._slot("kind", subjects, words),
            "slot-listed": self._slot("listed", subjects, words),
            "slot-converse": self._slot("example", words, subjects),
            "slot-part": self._slot("part", subjects, words),
        }

    def of_predicates(self) -> dict[str, np.ndarray]:
        subjects, words = self.subjects, self.words
        return {
            "slot-predicate": self._slot("predicate", subjects, words),
            "slot-subject": self._slot("subject", words, subjects),
        }

    def of_relations(self) -> dict[str, np.ndarray]:
        subjects, relations, words = self.subjects, self.relations, self.words
        similar = self.truth.relatives.neighbours(words).first(_NEAREST)
        converse = self.counts.find_properties(relations, subjects)
        has_verb, verbs = self.verbs != UNKNOWN, self.verbs.clip(0)

        def roles(agent: np.ndarray, patient: np.ndarray) -> np.ndarray:
            fit = self._slot("predicate", agent, verbs) + self._slot("action", patient, verbs)
            return has_verb * fit

        return {
            "converse": self._own(words, relations, subjects)[0],
            "neighbours-converse": _damped(self._lent(similar, converse)),
            "linked": self._own(subjects, LINKED, words)[0],
            "neighbours-linked": _damped(self._near(LINKED, words)),
            "linked-conversely": self._own(words, LINKED, subjects)[0],
            "listed": self._own(subjects, LISTED, words)[0],
            "cosine": self._cosines(),
            "slot-roles": roles(subjects, words),
            "slot-converse": roles(words, subjects),
            "slot-listed": self._slot("listed", subjects, words),
            "slot-part": self._slot("part", subjects, words),
            "slot-possession": self._slot("possession", subjects, words),
            "slot-companion": self._slot("companion", subjects, words),
            "slot-place": self._slot("place", subjects, words),
        }


def signals(
    truth: "TruthValues", sort: str, triples: Triples, holdout: Holdout | None = None
) -> dict[str, np.ndarray]:
    """The signals that `truth` has for `triples` of one `sort`, by name. Axes: (statement,).

    A `holdout` hides some of what the corpus says of each subject itself.
    """
    evidence = _Evidence(truth, triples, holdout)
    special = {"noun": evidence.of_nouns, "relation": evidence.of_relations}
    return evidence.of_any() | special.get(sort, evidence.of_predicates)()
