"""The scorer `functions`: FDS's semantic functions, at the entities that its network infers.

Each signal is log t_c(x) / Z(x), for a word c of the statement and the entity x that the network
gives to a slot when it is shown the rest.
"""

import numpy as np
from scipy.special import log_expit, logsumexp

from funcsem.fds.asking.inference import Inference
from funcsem.model import Situation
from funcsem.truth.properties import (
    BE,
    COMPOUND,
    DOES,
    PREPOSITIONS,
    UNDERGOES,
    Description,
    Property,
    third_argument,
)
from funcsem.truth.scorers.pairs import Pairs, Signals, is_dense
from funcsem.truth.scorers.relatives import Relatives
from funcsem.vocabulary import UNKNOWN

_EXAMPLE, _UNLINKED = "such+as", ""
_LABELS = {*PREPOSITIONS, BE, COMPOUND, _EXAMPLE}  # relations that are one link
_REFERENCE_WORDS = 1024  # Z is summed over these, which are spread evenly over f_c
# "? such as owls", or if the corpus is too small to have that label, "an owl is a ?"
_KIND, _PREDICATE = Property(_EXAMPLE, UNKNOWN, converse=True), Property(BE, UNKNOWN)
_TOPIC = Property(_UNLINKED, UNKNOWN)  # only in one sentence with owls, which makes no kind
_NEAREST = 8
_PAIRS_AT_ONCE = 16_384  # each has a copy of its entity


class _Graph:
    """A statement's words and links, as training would have seen them. Node 0 is the subject."""

    def __init__(self, scorer: "FunctionScorer", noun: int) -> None:
        self.scorer, self.words = scorer, [noun]
        self.links: list[tuple[int, str, int]] = []
        self.denied: list[int] = []

    def _node(self, word: int) -> int:
        self.words.append(word)
        return len(self.words) - 1

    def attach(self, thing: int, meaning: Property) -> int:
        """Say `meaning` of the node `thing`, and return the node of its word."""
        relation, node = meaning.relation, self._node(meaning.word)
        first, second = (node, thing) if meaning.converse else (thing, node)
        if relation in (DOES, UNDERGOES):
            self.links.append((node, relation, thing))
        elif relation in _LABELS:
            self.links.append((first, relation, second))
        elif relation != _UNLINKED:
            verb, *labels = self.scorer.clause(relation)
            event = self._node(verb)
            self.links += [(event, labels[0], first), (event, labels[1], second)]
        for word in meaning.modifiers:
            is_noun = self.scorer.relatives.tags[word] == "n"
            self.attach(node, Property(COMPOUND if is_noun else DOES, word))
        return node

    def asking(self, focus: int) -> Situation:
        return Situation(tuple(self.words), tuple(self.links), focus, tuple(self.denied))


class FunctionScorer:
    """Asks a model's network, whatever its class, through `inference`."""

    def __init__(self, inference: Inference, relatives: Relatives) -> None:
        self.inference, self.relatives, self.vocabulary = inference, relatives, relatives.vocabulary
        spread = (np.arange(_REFERENCE_WORDS) + 0.5) / _REFERENCE_WORDS
        drawn = np.searchsorted(np.cumsum(self.inference.frequencies)[:-1], spread)
        self.reference, times = np.unique(drawn, return_counts=True)
        self.shares = times / _REFERENCE_WORDS

    def clause(self, relation: str) -> tuple[int, str, str]:
        """The verb of a `relation`, and the labels of its links to the two things."""
        lemma, _, preposition = relation.rpartition("+")
        if preposition not in PREPOSITIONS:
            return self.vocabulary.find(relation, "v"), DOES, UNDERGOES
        verb, counts = self.vocabulary.find(lemma, "v"), self.relatives.counts
        voices = counts.find_properties(counts.numbers([DOES, UNDERGOES]), np.array(verb))
        active, passive = counts.property_totals[voices]
        is_third = relation == third_argument(lemma) and preposition != "to"
        return (
            verb,
            UNDERGOES if 2 * passive > active else DOES,
            "ARG3" if is_third else preposition,
        )

    def _beside(self, description: Description, link: Property) -> Situation:
        """An empty slot that has this `link` to `description`, and is narrowed as that is."""
        graph = _Graph(self, description.noun)
        slot = graph.attach(0, link)
        for node in (0, slot):
            for restriction in description.has:
                graph.attach(node, restriction)
            graph.denied += [graph.attach(node, lacked) for lacked in description.lacks]
        return graph.asking(slot)

    def _holder(self, meaning: Property) -> Situation:
        """An empty slot that has the property `meaning`."""
        graph = _Graph(self, UNKNOWN)
        graph.attach(0, meaning)
        return graph.asking(0)

    def _fits(self, entities: np.ndarray, places: np.ndarray, words: np.ndarray) -> np.ndarray:
        """log t_c(x) / Z(x) for `words` (pair, word), at these `places` among `entities`."""
        if not len(places):
            return np.zeros(words.shape)
        inference = self.inference
        used, rows = np.unique(places, return_inverse=True)
        entities = entities[used]
        reference = log_expit(inference.logits(entities, self.reference))
        normalisers = logsumexp(reference, axis=1, b=self.shares)
        distinct, columns = np.unique(words, return_inverse=True)
        if is_dense(len(used), len(distinct), words.size):
            table = inference.logits(entities, distinct)
            logits = table[rows[:, None], columns.reshape(words.shape)]
        else:
            runs = [slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(rows), _PAIRS_AT_ONCE)]
            own = (
                inference.own_logits(entities[rows[run]], w[run]) for w in words.T for run in runs
            )
            logits = np.concatenate(list(own)).reshape(words.shape, order="F")
        return log_expit(logits) - normalisers[rows, None]

    def __call__(self, pairs: Pairs) -> Signals:
        subjects, _, words = pairs.triples
        is_noun = pairs.sorts == "noun"
        rows, described = np.unique(pairs.rows[is_noun], return_inverse=True)
        columns, held = np.unique(pairs.columns[~is_noun], return_inverse=True)
        # The network is run once, as each new shape of batch has to be compiled.
        situations = [self._holder(pairs.properties[column]) for column in columns]
        for link in _KIND if _EXAMPLE in self.inference.labels else _PREDICATE, _TOPIC:
            situations += [self._beside(pairs.descriptions[row], link) for row in rows]
        entities = self.inference.means(self.inference.focus_fields(situations))
        signals = {name: np.zeros(len(words)) for name in ("kind", "topic", "holder")}
        for name, first in (("kind", len(columns)), ("topic", len(columns) + len(rows))):
            fits = self._fits(entities, first + described, words[is_noun, None])
            signals[name][is_noun] = fits[:, 0]
        # The network has met this subject with just the properties that text gives it.
        similar = self.relatives.neighbours(subjects[~is_noun]).words[:, :_NEAREST]
        signals["holder"][~is_noun] = self._fits(entities, held, similar).mean(axis=1)
        return signals
