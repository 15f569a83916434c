"""Questions about truth, answered by mean-field inference in a trained model."""

from collections import defaultdict
from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from funcsem.fds.entities import entity_space
from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import all_logits, features, own_logits
from funcsem.fds.situations import centred
from funcsem.graphs.encoding import OTHER_LABEL
from funcsem.model import Situation
from funcsem.vocabulary import UNKNOWN

_IDENTITY = "be"
_COMMON_WORDS = 4096

_Links = tuple[tuple[int, str, int], ...]


class Inference:
    word_weight = 1.0
    context_weight = 1.0

    def __init__(
        self,
        parameters: Parameters,
        frequencies: np.ndarray,
        *,
        constraint: str,
        dimensions: int,
        cardinality: int,
        sharpness: float,
        labels: list[str],
    ) -> None:
        self.table, self.shared = parameters
        self.frequencies = frequencies
        self.space = entity_space(constraint, dimensions, cardinality)
        self.sharpness = sharpness
        self.matrices = dict(zip(labels, self.shared.links, strict=True))

    def _matrix(self, label: str) -> np.ndarray:
        """A label that training never saw says nothing, unless rare labels shared a matrix."""
        fallback = self.matrices.get(OTHER_LABEL, np.zeros_like(self.shared.links[0]))
        return self.matrices.get(label, fallback)

    def _word_field(self, words: np.ndarray) -> np.ndarray:
        field = self.sharpness * self.table.weights[words, : self.space.dimensions]
        return field * (words != UNKNOWN)[:, None]

    def _field(self, words: np.ndarray, links: _Links, node: int, own: float = 1.0) -> Array:
        """The field on `node` from its word and, recursively, from everything beyond it."""
        field = jnp.asarray(own * self._word_field(words[:, node]))
        for place, (head, label, dependent) in enumerate(links):
            if node in (head, dependent):
                beyond = links[:place] + links[place + 1 :]
                other = self.space.marginals(self._field(words, beyond, head + dependent - node))
                matrix = self._matrix(label)
                field += (
                    self.context_weight
                    * centred(self.space, other)
                    @ (matrix if node == dependent else matrix.T)
                )
        return field

    def _features(self, words: np.ndarray, links: _Links, focus: int) -> Array:
        """What the semantic functions see of the focus's mean entity, for each row of `words`."""
        field = self._field(words, links, focus, self.word_weight) + self.shared.unit_bias
        return features(self.shared, self.space.marginals(field))

    def _features_of(self, situations: Sequence[Situation]) -> np.ndarray:
        by_shape = defaultdict(list)
        for row, situation in enumerate(situations):
            by_shape[len(situation.words), situation.links, situation.focus].append(row)
        seen = np.empty((len(situations), self.table.weights.shape[1]), np.float32)
        for (_, links, focus), rows in by_shape.items():
            words = np.array([situations[row].words for row in rows])
            seen[rows] = self._features(words, links, focus)
        return seen

    def truth_in_context(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        return _probability(all_logits(self.table.rows(words), self._features_of(situations)))

    def what_it_is(self, word: int) -> Situation:
        """The far end of a copula from `word`, or its own entity if there is no such link."""
        if _IDENTITY in self.matrices:
            return Situation((word, UNKNOWN), ((0, _IDENTITY, 1),), 1)
        return Situation((word,), (), 0)

    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        seen = self._features_of([self.what_it_is(word) for word in narrow])
        return _probability(own_logits(self.table.rows(broad), seen))

    def log_choices(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        """log P(word | the focus's mean entity), with Z(x) over the commonest words."""
        seen = self._features_of(situations)
        common = np.arange(min(_COMMON_WORDS, len(self.frequencies)))
        normaliser = (
            _probability(all_logits(self.table.rows(common), seen)) @ self.frequencies[common]
        )
        truth = jax.nn.log_sigmoid(all_logits(self.table.rows(words), seen))
        return np.asarray(truth) + np.log(self.frequencies[words]) - np.log(normaliser)[:, None]

    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """How much likelier each word is beside the other word than beside an empty slot."""

        def situation(label: str, other: int) -> Situation:
            role = label.removesuffix("-of")
            link = (0, role, 1) if role == label else (1, role, 0)
            return Situation((UNKNOWN, other), (link,), 0)

        filled = [situation(label, other) for label, other in links]
        empty = [situation(label, UNKNOWN) for label, _ in links]
        return (self.log_choices(filled, words) - self.log_choices(empty, words)).T


def _probability(logits: Array) -> np.ndarray:
    # In float64, so that near-certain truths stay in order.
    return np.exp(-np.logaddexp(0, -np.asarray(logits, np.float64)))
