"""A repeatable stream of fixed-shape batches from an encoded corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import ceil, lcm
from typing import Any, NamedTuple

import numpy as np

from funcsem.graphs.encoding import EncodedCorpus, WordGraphs
from training.fds.settings import FdsSettings
from training.preset import NEVER_THINNED

_SHUFFLED_NODES = 1_000_000
_HELD_OUT_NODES = 512
_LEAST_STEPS_AN_EPOCH = 64
_LEAST_NODES = 48


class Batch(NamedTuple):
    """Padding is the vocabulary's size in `word`, and the number of nodes in a link."""

    word: Any
    denied: Any
    head: Any  # each label's links in one run, of the layout's size
    dependent: Any


@dataclass(frozen=True)
class Layout:
    nodes: int
    sizes: tuple[int, ...]  # the room for each label's links
    padding: int


def _ranks(groups: np.ndarray) -> np.ndarray:
    """Each element's position within its run of equal values."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))


def pack(graphs: WordGraphs, places: np.ndarray, layout: Layout) -> Batch:
    """Stacked batches, with node i at `places[i]` of their nodes laid end to end.

    The few links that find their label's run full, or that cross between batches, are left out.
    """
    batches, labels = int(places.max()) // layout.nodes + 1, len(layout.sizes)
    word = np.full(batches * layout.nodes, layout.padding, np.int32)
    denied = np.zeros(len(word), bool)
    word[places], denied[places] = graphs.word, graphs.denied

    batch, head = np.divmod(places[graphs.head], layout.nodes)
    other_batch, dependent = np.divmod(places[graphs.dependent], layout.nodes)
    run = batch * labels + graphs.label
    order = np.flatnonzero(batch == other_batch)
    order = order[np.argsort(run[order], kind="stable")]
    rank, sizes = _ranks(run[order]), np.array(layout.sizes)
    fits = rank < sizes[graphs.label[order]]
    order = order[fits]
    column = (np.cumsum(sizes) - sizes)[graphs.label[order]] + rank[fits]
    ends = np.full((2, batches, sizes.sum()), layout.nodes, np.int32)
    ends[:, batch[order], column] = head[order], dependent[order]
    return Batch(word.reshape(batches, -1), denied.reshape(batches, -1), *ends)


def _round_up(number: float, multiple: int) -> int:
    return max(ceil(number / multiple), 1) * multiple


class BatchStream:
    """Shuffles about a million nodes at a time, so memory does not grow with the corpus."""

    def __init__(self, encoded: EncodedCorpus, settings: FdsSettings, devices: int) -> None:
        self._encoded, self._settings = encoded, settings
        self._multiple = lcm(8, devices)
        counts = encoded.vocabulary.counts
        threshold = np.inf
        if settings.subsample:
            threshold = max(settings.subsample * counts.sum(), NEVER_THINNED)
        self.kept_share = np.minimum(np.sqrt(threshold / counts), 1)
        self._nodes = sum(len(graphs.word) for graphs in encoded)
        self._stride = max(self._nodes // _HELD_OUT_NODES, 20)

        sample = next(self._pools(epoch=0))
        thinned = self._thinned(sample, np.random.default_rng(settings.seed))
        thinned = thinned if len(thinned.word) else sample
        graph_count = len(np.unique(thinned.graph))
        room = 3 * graph_count if settings.graphs == "svo" else len(thinned.word)
        room_an_epoch = room * self._nodes / len(sample.word)
        wanted = np.clip(room_an_epoch / _LEAST_STEPS_AN_EPOCH, _LEAST_NODES, settings.batch_size)
        self.layout = self._layout(thinned, _round_up(wanted, 3 * self._multiple), room)
        self.steps = ceil(settings.epochs * room_an_epoch / self.layout.nodes)
        self.graphs_a_step = graph_count * min(self.layout.nodes / room, 1)

    def _layout(self, graphs: WordGraphs, nodes: int, room: int) -> Layout:
        links = np.bincount(graphs.label, minlength=len(self._encoded.labels)) * nodes / room
        sizes = (_round_up(mean + 1.5 * np.sqrt(mean), self._multiple) for mean in links)
        return Layout(nodes, tuple(sizes), len(self._encoded.vocabulary))

    def _is_held_out(self, graphs: WordGraphs, shard: int) -> np.ndarray:
        # The offset spreads the choice over shards that are shorter than the stride.
        chosen = (graphs.graph + 1 + 7919 * shard) % self._stride == 0
        return chosen & (self._nodes > _HELD_OUT_NODES) & ~chosen.all()

    def training_shard(self, shard: int) -> WordGraphs:
        graphs = self._encoded.shard(shard)
        return graphs.keep(~self._is_held_out(graphs, shard))

    def held_out(self) -> tuple[Batch, Layout] | None:
        """The graphs that neither training nor the counts see, whatever the seed."""
        shards = enumerate(self._encoded)
        graphs = WordGraphs.joined([part.keep(self._is_held_out(part, n)) for n, part in shards])
        if not (nodes := len(graphs.word)):
            return None
        layout = self._layout(graphs, nodes, nodes)
        return Batch(*(part[0] for part in pack(graphs, np.arange(nodes), layout))), layout

    def _pools(self, epoch: int) -> Iterator[WordGraphs]:
        random = np.random.default_rng([self._settings.seed, epoch])
        shards = random.permutation(len(self._encoded.files))
        pools = min(ceil(self._nodes / _SHUFFLED_NODES), len(shards))
        for members in np.array_split(shards, pools):
            pool = WordGraphs.joined([self.training_shard(shard) for shard in members])
            if len(pool.word):
                yield pool

    def _thinned(self, graphs: WordGraphs, random: np.random.Generator) -> WordGraphs:
        graphs = graphs._replace(denied=graphs.denied & self._settings.negation)
        return graphs.keep(random.random(len(graphs.word)) < self.kept_share[graphs.word])

    def _shuffled_places(self, graphs: WordGraphs, random: np.random.Generator) -> np.ndarray:
        within = _ranks(graphs.graph)
        graph = np.cumsum(within == 0) - 1
        sizes = np.bincount(graph)
        order = random.permutation(len(sizes))
        if self._settings.graphs == "svo":  # a verb, its subject and its object, even if absent
            within[graphs.dependent] = 1 + graphs.label
            sizes[:] = 3
        starts = np.empty_like(sizes)
        starts[order] = np.cumsum(sizes[order]) - sizes[order]
        return starts[graph] + within

    def __iter__(self) -> Iterator[Batch]:
        for epoch in count():
            for number, pool in enumerate(self._pools(epoch)):
                random = np.random.default_rng([self._settings.seed, epoch, number])
                graphs = self._thinned(pool, random)
                if len(graphs.word):
                    stacked = pack(graphs, self._shuffled_places(graphs, random), self.layout)
                    yield from map(Batch._make, zip(*stacked, strict=True))
