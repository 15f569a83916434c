"""Answers in context from a model that has only one vector for each word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from funcsem.in_context.neighbours import FREQUENCY, LIKENESS, Neighbours, relatedness
from funcsem.in_context.questions import Token, both_sides
from funcsem.model import HasVectors, Model
from funcsem.space import unit_rows
from funcsem.vocabulary import UNKNOWN, Vocabulary

_WORD = re.compile(r"[^\W\d_]+")


def entry_of(vocabulary: Vocabulary, word: str, pos: str = "") -> int:
    """The index of the lemma `word`, or else of what it is a form of, or UNKNOWN."""
    listed = vocabulary.find(word, pos)
    return listed if listed != UNKNOWN else vocabulary.resolve(word, pos)


@dataclass(frozen=True)
class Mixture:
    """How a token's vector is made: its word's unit vector, plus its context's.

    Args:
        window: The context is this many words on each side.
        context: The weight of the context's unit vector.
        frequency: The weight of a substitute's log count, beside its cosine to the token.
    """

    window: int
    context: float
    frequency: float = 0.0


# Chosen on coinco-dev, coinco-pairs-dev and senses-dev by benchmarks/context_baselines.py.
FOR_SUBSTITUTES = Mixture(window=4, context=0.5, frequency=0.05)
FOR_RELATEDNESS = Mixture(window=100, context=0.5)
# A context word with this share of the corpus counts half (Arora, Liang & Ma 2017).
_HALF_WEIGHT_SHARE = 1e-3


class AddedVectors:
    """A word's vector plus its context's, as in BalAdd (Melamud, Levy & Dagan 2015).

    Args:
        model: A model with vectors.
        mixture: In place of the ones chosen for each kind of question.
    """

    def __init__(self, model: Model, mixture: Mixture | None = None) -> None:
        assert isinstance(model, HasVectors)
        self._vectors, self.mixture, vocabulary = model.vectors, mixture, model.vocabulary
        self._entry = cache(lambda word, pos: entry_of(vocabulary, word, pos))
        self._reading = cache(vocabulary.resolve)
        self._counts = vocabulary.counts
        self._weights = 1 / (1 + self._counts / self._counts.sum() / _HALF_WEIGHT_SHARE)

    def _units(self, words: np.ndarray) -> np.ndarray:
        """Zeros for UNKNOWN. Axes: (word, dimension)."""
        return unit_rows(np.asarray(self._vectors(words.clip(min=0)))) * (words != UNKNOWN)[:, None]

    def _target(self, token: Token) -> int:
        if token.lemma and (entry := self._entry(token.lemma, token.pos)) != UNKNOWN:
            return entry
        return self._reading(token.word, token.pos)

    def _context(self, token: Token, window: int) -> list[int]:
        before = _WORD.findall(token.sentence, 0, token.start)[::-1][:window]
        after = _WORD.findall(token.sentence, token.end)[:window]
        return [entry for entry in map(self._reading, before + after) if entry != UNKNOWN]

    def _token_vectors(self, tokens: Sequence[Token], mixture: Mixture) -> np.ndarray:
        """Zeros for a token of which nothing is known. Axes: (token, dimension)."""
        targets = self._units(np.array([self._target(token) for token in tokens], np.int64))
        contexts = [self._context(token, mixture.window) for token in tokens]
        owners = np.repeat(np.arange(len(tokens)), list(map(len, contexts)))
        words = np.array([word for context in contexts for word in context], np.int64)
        sums = np.zeros_like(targets)
        np.add.at(sums, owners, self._units(words) * self._weights[words, None])
        return targets + mixture.context * unit_rows(sums)

    def substitute_scores(
        self, tokens: Sequence[Token], candidates: Sequence[Sequence[str]]
    ) -> list[np.ndarray]:
        """As `HasSubstitutes`."""
        mixture = self.mixture or FOR_SUBSTITUTES
        asked = zip(tokens, candidates, strict=True)
        entries = [self._entry(lemma, token.pos) for token, lemmas in asked for lemma in lemmas]
        words, places = np.unique(np.array(entries, np.int64), return_inverse=True)
        units = self._units(words)
        counts = self._counts[words]  # a vector file's are guessed from its order, and are under 1
        priors = mixture.frequency * np.log(np.where(counts > 0, counts, 1))
        priors[words == UNKNOWN] = np.nan
        own_places = np.split(places, np.cumsum(list(map(len, candidates)))[:-1])
        return [
            units[own] @ vector + priors[own] if vector.any() else np.full(len(own), np.nan)
            for own, vector in zip(own_places, self._token_vectors(tokens, mixture), strict=True)
        ]

    def token_relatedness(self, left: Sequence[Token], right: Sequence[Token]) -> np.ndarray:
        """As `HasTokenRelatedness`."""
        vectors = self._token_vectors(both_sides(left, right), self.mixture or FOR_RELATEDNESS)
        first, second = np.split(unit_rows(vectors), 2)
        are_known = first.any(axis=1) & second.any(axis=1)
        return np.where(are_known, (first * second).sum(axis=1), np.nan)


class RelatedNeighbours(AddedVectors):
    """Compares uses of a word as FDS does, by the neighbours that their contexts favour.

    A neighbour fits a context as far as `model` relates it to the context's words. `likeness` and
    `frequency` are those of `Neighbours`, and `power` is that of `Near.favoured`.
    """

    def __init__(
        self,
        model: Model,
        likeness: float = LIKENESS,
        frequency: float = FREQUENCY,
        power: float = 1,
    ) -> None:
        super().__init__(model)
        self._related, self._power = model.related, power
        self._near = Neighbours(model.vocabulary, model.similarity_matrix, likeness, frequency)

    def token_relatedness(self, left: Sequence[Token], right: Sequence[Token]) -> np.ndarray:
        """As `HasTokenRelatedness`."""
        tokens, uses = both_sides(left, right), defaultdict(list)
        words = [self._target(token) for token in tokens]
        contexts = [np.array(self._context(token, FOR_RELATEDNESS.window), int) for token in tokens]
        near = self._near.of(words)
        fits = [np.zeros(len(own.words)) for own in near]
        for use, word in enumerate(words):
            if len(contexts[use]) and len(near[use].words):
                uses[word].append(use)
        for own in uses.values():
            said = np.unique(np.concatenate([contexts[use] for use in own]))
            table = self._related.similarity_matrix(said, near[own[0]].words)
            for use in own:
                fits[use] = self._weights[contexts[use]] @ table[said.searchsorted(contexts[use])]
        vectors = self._related.vectors if isinstance(self._related, HasVectors) else self._vectors
        return relatedness(near, fits, vectors, self._power)
