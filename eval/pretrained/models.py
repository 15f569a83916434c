"""A transformer as a model. Its kind decides what it can answer, and how."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property, partial
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np
from scipy.special import expit
from simplemma import lemmatize

from eval.benchmarks.clauses.phrases import Clause
from eval.pretrained import Pretrained, english
from eval.pretrained.english import between, whole
from eval.pretrained.network import CAUSAL, ENCODER, MASKED, Network, Query
from eval.pretrained.readouts import Readout, choose
from eval.pretrained.training_text import training_text
from eval.pretrained.vocabulary import OpenVocabulary
from funcsem.in_context import Filling, Statement, Token
from funcsem.in_context.questions import both_sides
from funcsem.loading import PRETRAINED
from funcsem.model import Model
from funcsem.vocabulary import Words


def _paired_cosines(units: np.ndarray) -> np.ndarray:
    """Of each row in the first half of `units` with its fellow in the second. Axes: (pair,)."""
    first, second = np.split(units, 2)
    return (first * second).sum(axis=1)


class Encoder(Pretrained):
    """Answers by the cosines of the vectors that `network` gives to words, tokens and clauses."""

    def __init__(self, network: Network) -> None:
        self.network, self.name = network, network.name
        self.vocabulary = OpenVocabulary(network.can_spell)
        self._readouts: dict[str, Readout] = {}
        self._words_chosen_on = "similarity-dev"

    def readout(self, development_set: str) -> Readout:
        """The way to get vectors that is best on this `development_set`."""
        if development_set not in self._readouts:
            self._readouts[development_set] = choose(self.network, development_set)
        return self._readouts[development_set]

    def record(self) -> dict[str, Any]:
        network = self.network
        return {
            "kind": self.kind,
            "path": PRETRAINED + network.source,
            "checksum": network.checksum,
            "network": f"transformer ({network.kind}) of {network.parameters:,} parameters",
            "training_text": training_text(network.source),
            "readouts": {name: str(readout) for name, readout in self._readouts.items()},
            "versions": network.versions,
        }

    def _alone(self, words: Sequence[str]) -> list[Token]:
        return [whole(self.network.space + word) for word in words]

    def vectors(self, words: Words) -> np.ndarray:
        """The unit vector of each of `words`, read alone. Axes: (word, dimension)."""
        spelt = [self.vocabulary.lemmas[word] for word in self.vocabulary.listed(words)]
        return self.readout(self._words_chosen_on)(self._alone(spelt))

    def similarity_matrix(self, rows: Words, columns: Words) -> np.ndarray:
        return self.vectors(rows) @ self.vectors(columns).T

    def pair_similarities(self, left: Words, right: Words) -> Any:
        return self.vocabulary.score_pairs(
            lambda *sides: _paired_cosines(self.vectors(np.concatenate(sides))), left, right
        )

    @property
    def related(self) -> Model:
        related = copy(self)
        related._words_chosen_on = "men-dev"
        return related

    def token_relatedness(self, left: Sequence[Token], right: Sequence[Token]) -> np.ndarray:
        """As `HasTokenRelatedness`."""
        return _paired_cosines(self.readout("coinco-pairs-dev")(both_sides(left, right)))

    def substitute_scores(
        self, tokens: Sequence[Token], candidates: Sequence[Sequence[str]]
    ) -> list[np.ndarray]:
        """As `HasSubstitutes`: the cosine of the token in its sentence to the candidate alone."""
        read = self.readout("coinco-dev")
        rows = {word: row for row, word in enumerate({w for words in candidates for w in words})}
        units, asked = read(self._alone(list(rows))), zip(read(tokens), candidates, strict=True)
        return [units[[rows[word] for word in words]] @ vector for vector, words in asked]

    def definition_fits(self, clauses: Sequence[Clause], terms: Sequence[str]) -> np.ndarray:
        """As `ReadsClauses`."""
        read = self.readout("relpron-dev")
        return (
            read(self._alone(terms)) @ read([whole(english.relative_clause(c)) for c in clauses]).T
        )

    def clause_similarities(self, left: Sequence[Clause], right: Sequence[Clause]) -> np.ndarray:
        """As `ReadsClauses`."""
        sentences = [whole(english.verb_in(clause).sentence) for clause in (*left, *right)]
        return _paired_cosines(self.readout("relpron-dev")(sentences))


class LanguageModel(Encoder):
    """Also answers by the probability of a word in a gap."""

    @abstractmethod
    def _query(self, ids: tuple[int, ...], span: range) -> Query:
        """What asks for the pieces in `span` of a text's `ids`."""

    @abstractmethod
    def _log_odds(self, subjects: Sequence[Token]) -> np.ndarray:
        """How much better than chance each of `subjects` goes with the rest of its sentence."""

    def log_probabilities(self, tokens: Sequence[Token]) -> np.ndarray:
        """Of each of `tokens` in its place, or NaN. Axes: (token,)."""
        queries = [self._query(*pieces) for pieces in self.network.pieces(tokens)]
        answers = self.network.log_probabilities(queries)
        return np.array([answer.sum() if len(answer) else np.nan for answer in answers])

    def definition_fits(self, clauses: Sequence[Clause], terms: Sequence[str]) -> np.ndarray:
        tokens = [english.definition(clause, term) for term in terms for clause in clauses]
        return self.log_probabilities(tokens).reshape(len(terms), len(clauses))

    def slot_fits(self, fillings: Sequence[Filling]) -> np.ndarray:
        """As `HasSlots`."""
        return self.log_probabilities(list(map(english.filler_in, fillings)))

    def statement_probabilities(self, statements: Sequence[Statement]) -> np.ndarray:
        """As `HasStatementProbabilities`. A formula gets no answer."""
        odds = self._log_odds(list(map(english.subject_of, statements)))
        return np.where([english.is_formula(text) for text, _ in statements], np.nan, expit(odds))


class Causal(LanguageModel):
    """Reads from left to right, so a gap's probability is that of all the text from there on."""

    def _query(self, ids: tuple[int, ...], span: range) -> Query:
        first = span.start if span else len(ids)
        return Query(ids[:-1], range(max(first, 1) - 1, len(ids) - 1), ids[max(first, 1) :])

    def _log_odds(self, subjects: Sequence[Token]) -> np.ndarray:
        """Of each predicate after its subject, against after a pronoun."""
        splits = [(text[:end], text[end:]) for text, _, end, *_ in subjects]
        stated, singular, plural = (
            self.log_probabilities([between(pronoun or own, said) for own, said in splits])
            for pronoun in ("", "It", "They")
        )
        return stated - np.fmax(singular, plural)


class Masked(LanguageModel):
    """Reads both sides of a gap, which has a mask for each piece."""

    def log_probabilities(self, tokens: Sequence[Token]) -> np.ndarray:
        # Without a full stop, a gap at the end is taken for one.
        ended = [t._replace(sentence=t.sentence + "." * t.sentence[-1:].isalnum()) for t in tokens]
        return super().log_probabilities(ended)

    def _query(self, ids: tuple[int, ...], span: range) -> Query:
        hidden = (*ids[: span.start], *[self.network.mask] * len(span), *ids[span.stop :])
        return Query(hidden, span, ids[span.start : span.stop])

    def _log_odds(self, subjects: Sequence[Token]) -> np.ndarray:
        """Of each subject before its predicate, against before one that says nothing."""
        singular, plural = (
            self.log_probabilities(
                [s._replace(sentence=s.sentence[: s.end] + said) for s in subjects]
            )
            for said in (" is there", " are there")
        )
        return self.log_probabilities(subjects) - np.fmax(singular, plural)

    def clause_similarities(self, left: Sequence[Clause], right: Sequence[Clause]) -> np.ndarray:
        """As `ReadsClauses`: the relatedness of the two verbs, each of which sees its clause."""
        return self.token_relatedness(*(list(map(english.verb_in, side)) for side in (left, right)))

    @cached_property
    def _forms(self) -> dict[str, list[int]]:
        """For a lemma, the pieces that are whole forms of it."""
        forms = defaultdict(list)
        for word, piece in self.network.whole_words().items():
            forms[lemmatize(word, lang="en")].append(piece)
        return forms

    def substitute_scores(
        self, tokens: Sequence[Token], candidates: Sequence[Sequence[str]]
    ) -> list[np.ndarray]:
        """As `HasSubstitutes`: the log probability of a candidate's likeliest form, in the place
        of the token. That is left unmasked, since a substitute must also keep its meaning.
        """
        own = cache(self.network.spelling)
        queries = []
        for (ids, span), words in zip(self.network.pieces(tokens), candidates, strict=True):
            pieces = [piece for word in words for piece in (*own(word), *self._forms[word])]
            queries.append(Query(ids, [*span[:1]] * len(pieces), pieces))

        def best_forms(answer: np.ndarray, words: Sequence[str]) -> np.ndarray:
            take, scores = partial(islice, iter(answer.tolist())), []
            for word in words:
                spelt, forms = list(take(len(own(word)))), list(take(len(self._forms[word])))
                scores.append(max([fmean(spelt), *forms]) if spelt else np.nan)
            return np.array(scores)

        return list(map(best_forms, self.network.log_probabilities(queries), candidates))


MODELS = {ENCODER: Encoder, MASKED: Masked, CAUSAL: Causal}
