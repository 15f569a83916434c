"""Laying graphs of words out in arrays of a fixed shape."""

from dataclasses import dataclass

import numpy as np

from funcsem.fds.messages import Graphs
from funcsem.linking.encoding import WordGraphs
from funcsem.vocabulary import UNKNOWN


@dataclass(frozen=True)
class Layout:
    """The shape of one `Graphs`."""

    nodes: int
    passage: int  # the nodes in a passage
    sizes: tuple[int, ...]  # each device's room for each label's links
    devices: int = 1


def ranks(groups: np.ndarray) -> np.ndarray:
    """Each element's position within its run of equal values."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))


def _links_inside(graphs: WordGraphs, places: np.ndarray, passage: int, room: int) -> np.ndarray:
    head, dependent = places[graphs.head], places[graphs.dependent]
    return np.flatnonzero((head // passage == dependent // passage) & (head < room))


def count_links(
    graphs: WordGraphs, places: np.ndarray, layout: Layout, batches: int, labels: int
) -> np.ndarray:
    """(batch × device, label): the links that `pack` would need room for."""
    links = _links_inside(graphs, places, layout.passage, batches * layout.nodes)
    share = places[graphs.head[links]] // (layout.nodes // layout.devices)
    counts = np.bincount(
        share * labels + graphs.label[links], None, batches * layout.devices * labels
    )
    return counts.reshape(-1, labels)


def pack(graphs: WordGraphs, places: np.ndarray, layout: Layout, batches: int) -> Graphs:
    """Stacked batches of NumPy arrays, with node i at `places[i]` of their nodes laid end to end.

    A node whose word is UNKNOWN is an empty slot. A node past the last batch is left out, and so
    is a link that leaves its passage or finds its label's run full.
    """
    room, labels = batches * layout.nodes, len(layout.sizes)
    source = np.full(room, len(places))
    inside = np.flatnonzero(places < room)
    source[places[inside]] = inside

    def placed(values: np.ndarray, padding: int) -> np.ndarray:
        return np.append(values, values.dtype.type(padding))[source].reshape(batches, -1)

    word = placed(graphs.word.astype(np.int32), UNKNOWN)
    documents = graphs.document if len(graphs.document) else graphs.graph

    links, local = (
        _links_inside(graphs, places, layout.passage, room),
        layout.nodes // layout.devices,
    )
    share = places[graphs.head[links]] // local
    run = share * labels + graphs.label[links]
    order = np.argsort(run.astype(np.min_scalar_type(run.max(initial=0))), kind="stable")
    links, share, rank = links[order], share[order], ranks(run[order])
    sizes = np.array(layout.sizes)
    fits = rank < sizes[graphs.label[links]]
    links, share = links[fits], share[fits]
    column = (np.cumsum(sizes) - sizes)[graphs.label[links]] + rank[fits]
    ends = np.full((2, batches * layout.devices, sizes.sum()), local, np.int32)
    for side, nodes in enumerate((graphs.head, graphs.dependent)):
        ends[side, share, column] = places[nodes[links]] - share * local
    head, dependent = ends.reshape(2, batches, layout.devices, -1)

    arrays = {
        "word": word.clip(0),
        "present": word != UNKNOWN,
        "given": np.zeros(word.shape, bool),
        "denied": placed(graphs.denied, False),
        "sentence": placed(graphs.graph.astype(np.int32), -1),
        "document": placed(documents.astype(np.int32), -1),
        "head": head,
        "dependent": dependent,
    }
    return Graphs(**arrays, sizes=layout.sizes, passage=layout.passage)
