"""Questions about truth, answered by mean-field inference in a trained model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import jax
import numpy as np
from scipy.special import expit, log_expit

from funcsem.fds.entities import Entities, entity_space
from funcsem.fds.parameters import Array, Parameters
from funcsem.fds.semantics import all_logits, features, own_logits
from funcsem.fds.situations import centred
from funcsem.graphs.encoding import OTHER_LABEL
from funcsem.model import Situation
from funcsem.vocabulary import UNKNOWN

# Where a word's kinds stand: "a sparrow is a ?" and "? such as sparrows".
_KIND_LINKS = ((1, "be", 0), (0, "such+as", 1))
# Little of an object reaches the subject through its verb, so a word in context also hears from
# words further off, through the mean of all links, with this weight. It was chosen on relpron-dev.
_INDIRECT = 3.0
_COMMON_WORDS = 4096
_BLOCK = 32

_Links = tuple[tuple[int, str, int], ...]


class Inference:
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
        self.frequencies = frequencies.astype(np.float32)
        self.space = entity_space(constraint, dimensions, cardinality)
        self.sharpness = sharpness
        self.matrices = dict(zip(labels, self.shared.links, strict=True))
        mean = np.mean(self.shared.links, axis=0)
        self._any_link = (mean + mean.T) / 2

    def _matrix(self, label: str) -> np.ndarray:
        """A label that training never saw says nothing, unless rare labels shared a matrix."""
        fallback = self.matrices.get(OTHER_LABEL, np.zeros_like(self.shared.links[0]))
        return self.matrices.get(label, fallback)

    def _word_field(self, words: np.ndarray) -> np.ndarray:
        field = self.sharpness * self.table.weights[words, : self.space.dimensions]
        return field * (words != UNKNOWN)[:, None]

    def _means(self, fields: np.ndarray) -> np.ndarray:
        """Mean entities, in blocks of one size, so that there is one thing to compile."""
        padded = np.pad(fields, ((0, -len(fields) % _BLOCK), (0, 0)))
        blocks = padded.reshape(-1, _BLOCK, self.space.dimensions)
        means = np.array([_marginals(self.space, block) for block in blocks], np.float32)
        return means.reshape(padded.shape)[: len(fields)]

    def _sent(self, fields: np.ndarray) -> np.ndarray:
        return centred(self.space, self._means(fields))

    def _seen(self, fields: np.ndarray) -> np.ndarray:
        """What the semantic functions see of the mean entity under each field."""
        return np.asarray(features(self.shared, self._means(fields + self.shared.unit_bias)))

    def _field(self, words: np.ndarray, links: _Links, node: int) -> np.ndarray:
        """The field on `node` from its word and, recursively, from everything beyond it."""
        field = self._word_field(words[:, node])
        for place, (head, label, dependent) in enumerate(links):
            if node in (head, dependent):
                beyond = links[:place] + links[place + 1 :]
                sent = self._sent(self._field(words, beyond, head + dependent - node))
                matrix = self._matrix(label)
                field += sent @ (matrix if node == dependent else matrix.T)
        return field

    def _focus_field(self, words: np.ndarray, links: _Links, focus: int) -> np.ndarray:
        field = self._field(words, links, focus)
        pairs = [{head, dependent} for head, _, dependent in links]
        for node in set().union(*pairs) - {focus}:
            if {node, focus} not in pairs:
                sent = self._sent(self._word_field(words[:, node]))
                both_known = (words[:, [node, focus]] != UNKNOWN).all(axis=1, keepdims=True)
                field += _INDIRECT * both_known * (sent @ self._any_link)
        return field

    def _seen_in(self, situations: Sequence[Situation]) -> np.ndarray:
        by_shape = defaultdict(list)
        for row, situation in enumerate(situations):
            by_shape[len(situation.words), situation.links, situation.focus].append(row)
        fields = np.empty((len(situations), self.space.dimensions), np.float32)
        for (_, links, focus), rows in by_shape.items():
            words = np.array([situations[row].words for row in rows])
            fields[rows] = self._focus_field(words, links, focus)
        return self._seen(fields)

    def _seen_of_kinds(self, words: np.ndarray) -> np.ndarray:
        """The entity in the slot of each word's kinds, or its own if no link has such a slot."""
        slots = np.stack([np.full_like(words, UNKNOWN), words], axis=1)
        fields = [self._field(slots, (k,), 0) for k in _KIND_LINKS if k[1] in self.matrices]
        return self._seen(np.mean(fields or [self._word_field(words)], axis=0))

    def truth_in_context(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        return _probability(all_logits(self.table.rows(words), self._seen_in(situations)))

    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(narrow, return_inverse=True)
        seen = self._seen_of_kinds(distinct)[places]
        return np.where(narrow == broad, 1, _probability(own_logits(self.table.rows(broad), seen)))

    def log_choices(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        """log P(word | the focus's mean entity), with Z(x) over the commonest words."""
        seen, common = self._seen_in(situations), slice(_COMMON_WORDS)
        normaliser = expit(all_logits(self.table.rows(common), seen)) @ self.frequencies[common]
        truth = log_expit(all_logits(self.table.rows(words), seen))
        return truth + np.log(self.frequencies[words]) - np.log(normaliser)[:, None]

    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """How much likelier each word is beside the other word than beside an empty slot."""

        def situation(label: str, other: int) -> Situation:
            role = label.removesuffix("-of")
            link = (0, role, 1) if role == label else (1, role, 0)
            return Situation((UNKNOWN, other), (link,), 0)

        labels, places = np.unique([label for label, _ in links], return_inverse=True)
        filled = self.log_choices([situation(*link) for link in links], words)
        empty = self.log_choices([situation(label, UNKNOWN) for label in labels.tolist()], words)
        return (filled - empty[places]).T


@partial(jax.jit, static_argnames="space")
def _marginals(space: Entities, fields: Array) -> Array:
    return space.marginals(fields)


def _probability(logits: np.ndarray) -> np.ndarray:
    # In float64, so that near-certain truths stay in order.
    return expit(logits.astype(np.float64))
