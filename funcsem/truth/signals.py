"""What bears on whether a property holds of a subject. docs/truth.md lists the signals."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from funcsem.truth.counts import (
    BE,
    HAVE,
    INCLUDES,
    LINKED,
    LISTED,
    MENTIONS,
    PARTICULAR_WEIGHT,
    family,
    strength,
)
from funcsem.truth.relatives import Weighted

if TYPE_CHECKING:
    from funcsem.truth.values import TruthValues

Signals = dict[str, np.ndarray]

_NEAREST = 10
_EXCLUSIVE = 5  # the weight from which an alternative excludes its word altogether


class Triples(NamedTuple):
    """Statements: `subjects`, the numbers of `relations`, and `words`. Axes: (statement,)."""

    subjects: np.ndarray
    relations: np.ndarray
    words: np.ndarray

    def take(self, rows: np.ndarray) -> "Triples":
        """The statements at `rows`."""
        return Triples(*(column[rows] for column in self))


class Holdout(NamedTuple):
    """Each sentence about a subject itself is `kept` with its chance, drawn by `random`."""

    kept: np.ndarray
    random: np.random.Generator

    def thin(self, counts: np.ndarray) -> np.ndarray:
        """What is left of `counts`, which need not be whole. Axes: (statement,)."""
        whole = np.ceil(counts).astype(int)
        return counts * self.random.binomial(whole, self.kept) / np.maximum(whole, 1)


class _Said(NamedTuple):
    strength: np.ndarray
    general: np.ndarray
    expected: np.ndarray


def _damped(values: np.ndarray) -> np.ndarray:
    """Nearly the logarithm, but 0 at 0."""
    return np.log1p(50 * values)


class _Evidence:
    def __init__(self, truth: "TruthValues", triples: Triples, holdout: Holdout | None) -> None:
        self.truth, self.counts, self.holdout = truth, truth.counts, holdout
        self.kept = holdout.kept if holdout else 1
        self.subjects, self.relations, self.words = triples
        self.properties = self.counts.find_properties(self.relations, self.words)
        self.neighbours = truth.relatives.neighbours(self.subjects)

    def _said(self, subjects: np.ndarray, relations: np.ndarray | int, words: np.ndarray) -> _Said:
        counts, properties = self.counts, self.counts.find_properties(relations, words)
        general, particular = counts.credited(subjects, relations, words)
        if self.holdout:
            general, particular = self.holdout.thin(general), self.holdout.thin(particular)
        expected = counts.expected(subjects, relations, properties) * self.kept
        return _Said(
            strength(general + PARTICULAR_WEIGHT * particular, expected), general, expected
        )

    def _among(self, related: Weighted, properties: np.ndarray) -> np.ndarray:
        """The mean strength of each property among some related words."""
        strengths = self.counts.strengths_of(related.words, properties[:, None])
        return np.einsum("ij,ij->i", strengths, related.weights)

    def _near(self, relations: np.ndarray | int, words: np.ndarray) -> np.ndarray:
        properties = self.counts.find_properties(relations, words)
        return self._among(self.neighbours.first(_NEAREST), properties)

    def _slot(self, slot: str) -> np.ndarray:
        return self.truth.functions.in_slot(self.truth.model, slot, self.subjects, self.words)

    def _converse_slot(self, slot: str) -> np.ndarray:
        return self.truth.functions.in_slot(self.truth.model, slot, self.words, self.subjects)

    def of_any(self) -> Signals:
        truth, counts, subjects, words = self.truth, self.counts, self.subjects, self.words
        said = self._said(subjects, self.relations, words)
        value, cosine = truth.functions.of_properties(
            truth.model, counts, truth.learned, subjects, self.properties
        )
        subject_totals = counts.subject_totals[family(self.relations), subjects] * self.kept
        return {
            "said": said.strength,
            "said-generally": np.log1p(said.general),
            "expected": np.log1p(said.expected),
            "article": self._said(subjects, MENTIONS, words).strength,
            "function": np.arcsinh(30 * value),
            "function-cosine": cosine,
            "slot-topic": self._slot("topic") + self._converse_slot("topic"),
            "neighbours": _damped(self._among(self.neighbours, self.properties)),
            "kinds": _damped(self._among(truth.relatives.kinds(subjects), self.properties)),
            "members": _damped(self._among(truth.relatives.members(subjects), self.properties)),
            "subject-frequency": np.log1p(subject_totals),
            "property-frequency": np.log1p(counts.property_totals[self.properties]),
            "word-frequency": np.log1p(truth.vocabulary.counts[words]),
            **self._exclusion(said.strength),
        }

    def _exclusion(self, said: np.ndarray) -> Signals:
        """How much better supported an alternative is, such as "mammal" for "fish"."""
        alternatives, listed = self.truth.relatives.alternatives(self.words)
        support = said + self._near(self.relations, self.words)
        gaps, ratios = np.zeros((2, len(said)))
        for alternative, weight in zip(alternatives.T, listed.T, strict=True):
            own = self._said(self.subjects, self.relations, alternative).strength
            competing = own + self._near(self.relations, alternative)
            exclusion = np.minimum(weight / _EXCLUSIVE, 1) ** 2 * (alternative != self.subjects)
            gaps = np.maximum(gaps, exclusion * (competing - support))
            ratios = np.maximum(ratios, exclusion * np.log((competing + 0.1) / (support + 0.1)))
        return {"rival-gap": gaps, "rival-ratio": ratios}

    def _of_two_nouns(self) -> Signals:
        return {
            "converse": self._said(self.words, self.relations, self.subjects).strength,
            "listed": self._said(self.subjects, LISTED, self.words).strength,
            "slot-listed": self._slot("listed"),
        }

    def of_nouns(self) -> Signals:
        def breadth(words: np.ndarray) -> np.ndarray:
            totals = self.counts.subject_totals
            return np.log((totals[INCLUDES, words] + 1) / (totals[BE, words] + 1))

        functions, model = self.truth.functions, self.truth.model
        kinds, weights = self.truth.relatives.kinds(self.subjects).first(3)
        of_kinds = [functions.in_slot(model, "example", kind, self.words) for kind in kinds.T]
        return self._of_two_nouns() | {
            "slot-example-of-kinds": np.einsum("ji,ij->i", of_kinds, weights),
            "neighbours-listed": _damped(self._near(LISTED, self.words)),
            "breadth": breadth(self.words),
            "subject-breadth": breadth(self.subjects),
            "slot-example": self._slot("example"),
            "slot-converse": self._converse_slot("example"),
            "slot-kind": self._slot("kind"),
        }

    def of_predicates(self) -> Signals:
        return {
            "slot-predicate": self._slot("predicate"),
            "slot-subject": self._converse_slot("subject"),
        }

    def of_relations(self) -> Signals:
        subjects, words = self.subjects, self.words
        similar = self.truth.relatives.neighbours(words).first(_NEAREST)
        converse = self.counts.find_properties(self.relations, subjects)
        return self._of_two_nouns() | {
            "neighbours-converse": _damped(self._among(similar, converse)),
            "linked": self._said(subjects, LINKED, words).strength,
            "linked-conversely": self._said(words, LINKED, subjects).strength,
            "neighbours-linked": _damped(self._near(LINKED, words)),
            "slot-part": (self.relations == HAVE) * (self._slot("part") - 1),
            "slot-companion": self._slot("companion"),
        }


def signals(
    truth: "TruthValues", sort: str, triples: Triples, holdout: Holdout | None = None
) -> Signals:
    """The signals that `truth` has for `triples` of one `sort`, by name. Axes: (statement,).

    A `holdout` hides some of what the corpus says of each subject itself.
    """
    evidence = _Evidence(truth, triples, holdout)
    special = {"noun": evidence.of_nouns, "relation": evidence.of_relations}
    return evidence.of_any() | special.get(sort, evidence.of_predicates)()
