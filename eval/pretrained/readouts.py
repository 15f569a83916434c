"""Which layer and pooling give a transformer's vectors: chosen for each model and each task.

Every task here is a development set, and its choice is the one with the best score on it.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from eval.benchmarks.clauses.relpron import Relpron
from eval.benchmarks.in_context import coinco
from eval.benchmarks.in_context.senses import sense_pairs
from eval.benchmarks.in_context.substitution import Item
from eval.benchmarks.pairs.files import Pair
from eval.benchmarks.pairs.published import similarity
from eval.benchmarks.pairs.similarity_dev import SimilarityDev
from eval.pretrained.english import relative_clause, whole
from eval.pretrained.network import POOLINGS, Network
from eval.pretrained.remembering import remembered
from eval.scoring.metrics import average_precision, spearman
from funcsem.errors import FuncsemError
from funcsem.in_context import Token
from funcsem.runtime.progress import notice
from funcsem.space import unit_rows

_MOST_LAYERS = 13  # that are tried, evenly spaced. Memory grows with their number.
_OWN_POOLINGS = POOLINGS[:2]  # the others are alike for all the words of a sentence
_SHORT_SENTENCE = 150  # characters. Longer ones would take most of the time.
_SENTENCE_STEP = 9  # every ninth sentence of coinco-dev gives about 650 items


class Task(NamedTuple):
    """Pairs of tokens, and the `quality` of their cosines, whose axes are (pair,)."""

    pairs: list[tuple[Token, Token]]
    quality: Callable[[np.ndarray], float]
    poolings: Sequence[str] = POOLINGS


def _rated(statistic: Callable, gold: Sequence[float]) -> Callable[[np.ndarray], float]:
    def quality(scores: np.ndarray) -> float:
        weights = np.isfinite([scores]).astype(float)
        return statistic(np.nan_to_num(scores), np.array(gold), weights)[0]

    return quality


def _words(network: Network, pairs: list[Pair], statistic: Callable) -> Task:
    tokens = [(whole(network.space + p.left), whole(network.space + p.right)) for p in pairs]
    return Task(tokens, _rated(statistic, [pair.gold for pair in pairs]))


def _similarity(network: Network, name: str) -> Task:
    benchmark = SimilarityDev(name)
    return _words(network, benchmark.items, benchmark.mean_of_parts)


def _relatedness(network: Network, name: str) -> Task:
    return _words(network, similarity(name).items, spearman)


def _tokens(network: Network, name: str) -> Task:
    """The model-labelled senses count as much as the pairs of CoInCo."""
    rated = [
        pair
        for pair in coinco.token_pairs(name).items
        if max(len(pair.left.sentence), len(pair.right.sentence)) <= _SHORT_SENTENCE
    ]
    labelled = sense_pairs("senses-dev").items
    first, second = (_rated(spearman, [pair.gold for pair in own]) for own in (rated, labelled))
    return Task(
        [(pair.left, pair.right) for pair in rated + labelled],
        lambda scores: (first(scores[: len(rated)]) + second(scores[len(rated) :])) / 2,
        _OWN_POOLINGS,
    )


def _substitutes(network: Network, name: str) -> Task:
    items = coinco.substitution(name).items
    sentences = set(list(dict.fromkeys(item.token.sentence for item in items))[::_SENTENCE_STEP])
    items = [item for item in items if item.token.sentence in sentences]
    ends = np.cumsum([len(item.candidates) for item in items])

    def quality(scores: np.ndarray) -> float:
        return float(np.mean(list(map(Item.gap, items, np.split(scores, ends)))))

    pairs = [(i.token, whole(network.space + word)) for i in items for word in i.candidates]
    return Task(pairs, quality, _OWN_POOLINGS)


def _phrases(network: Network, name: str) -> Task:
    benchmark = Relpron(name)
    clauses = [whole(relative_clause(clause)) for clause in benchmark.clauses]
    terms, once = [whole(network.space + t) for t in benchmark.terms], np.ones((1, len(clauses)))

    def quality(scores: np.ndarray) -> float:
        rows = zip(scores.reshape(len(terms), -1), benchmark.defines, strict=True)
        return float(np.mean([average_precision(fits, gold, once) for fits, gold in rows]))

    return Task(list(product(terms, clauses)), quality)


TASKS = {
    "similarity-dev": _similarity,
    "men-dev": _relatedness,
    "coinco-pairs-dev": _tokens,
    "coinco-dev": _substitutes,
    "relpron-dev": _phrases,
}


class Readout(NamedTuple):
    """One way to get vectors from a `network`: a `layer`, a `pooling`, and a `mean` to subtract."""

    network: Network
    layer: int
    pooling: str
    mean: np.ndarray

    def __str__(self) -> str:
        return f"layer {self.layer}, {self.pooling} pooling" + ", centred" * bool(self.mean.any())

    def __call__(self, tokens: Sequence[Token]) -> np.ndarray:
        """The unit vector of each of `tokens`, or NaN. Axes: (token, dimension)."""
        network, layer, pooling, mean = self
        rows = {token: row for row, token in enumerate(sorted(set(tokens)))}
        states = remembered(
            (network.checksum, layer, pooling, network.pieces(list(rows))),
            lambda: network.states(list(rows), [layer], [pooling])[0, 0],
        )
        return unit_rows(unit_rows(states) - mean)[[rows[token] for token in tokens]]


def _best(network: Network, task: Task, tokens: list[Token]) -> np.ndarray:
    """The best layer for `task` and its `tokens`, then the pooling's number, then the mean."""
    places = {token: place for place, token in enumerate(tokens)}
    ends = np.array([(places[left], places[right]) for left, right in task.pairs]).T
    (rows, left), (columns, right) = (np.unique(end, return_inverse=True) for end in ends)
    layers = np.unique(np.linspace(0, network.layers, _MOST_LAYERS).round().astype(int)).tolist()
    best, highest = np.r_[network.layers, 0, np.zeros(network.width)], -np.inf
    for layer, pooled in zip(layers, network.states(tokens, layers, task.poolings), strict=True):
        for pooling, states in enumerate(unit_rows(pooled)):
            for mean in (np.zeros(network.width, np.float32), np.nan_to_num(states).mean(axis=0)):
                units = unit_rows(states - mean)
                if (score := task.quality((units[rows] @ units[columns].T)[left, right])) > highest:
                    best, highest = np.r_[layer, pooling, mean], score
    return best


def choose(network: Network, name: str) -> Readout:
    """The readout of `network` that scores best on the one of TASKS with this `name`."""
    try:
        task = TASKS[name](network, name)
    except FuncsemError as error:
        notice(f"{network.name} is read at its last layer, as {name} is not at hand. {error}")
        return Readout(network, network.layers, POOLINGS[0], np.zeros(network.width, np.float32))
    tokens = sorted({token for pair in task.pairs for token in pair})
    # The quality of one fixed ranking stands for the gold answers.
    gold = round(task.quality(np.arange(len(task.pairs), dtype=float)), 9)
    question = network.checksum, name, network.pieces(tokens), float(gold)
    layer, pooling, *mean = remembered(question, lambda: _best(network, task, tokens))
    return Readout(network, int(layer), POOLINGS[int(pooling)], np.array(mean, np.float32))
