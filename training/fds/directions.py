"""Where the words and the links point before training: at random, or as the counts say."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from funcsem.counts import count_vectors, head_counts, link_counts
from funcsem.fds.model import effective_weights
from funcsem.graphs.encoding import WordGraphs
from funcsem.space import centred_rows, unit_rows
from training.fds.settings import FdsSettings

_LINKED_WORDS = 16_000
_RIDGE = 0.5


class Directions(NamedTuple):
    words: np.ndarray  # (predicate, unit), each of length 1
    links: np.ndarray  # (label, unit, unit): uᵀAv grows with how well u and v go together

    @classmethod
    def blank(cls, settings: FdsSettings, words: int, labels: int) -> "Directions":
        size = settings.dimensions
        return cls(np.zeros((words, size), np.float32), np.zeros((labels, size, size), np.float32))


def _free_dimensions(settings: FdsSettings) -> int:
    return settings.dimensions - (settings.cardinality if settings.constraint == "block" else 1)


def _among_units(vectors: np.ndarray, settings: FdsSettings) -> np.ndarray:
    """Rotated at random into the directions in which entities differ. Cosines are kept."""
    random = np.random.default_rng(settings.seed)
    axes = random.standard_normal((vectors.shape[1], settings.dimensions), np.float32)
    return vectors @ np.linalg.qr(effective_weights(axes, settings.model_dump()).T)[0].T


def _link_directions(
    vectors: np.ndarray, pairs: Iterable[sparse.coo_array], shares: np.ndarray, rank: int
) -> np.ndarray:
    """A Newton step from the uniform RBM: each label's second moments, whitened on both sides."""
    spread = rank * (vectors.T * (shares / shares.sum())) @ vectors
    ridge = _RIDGE * np.eye(len(spread), dtype=np.float32)
    whitened = vectors @ np.linalg.inv((spread + ridge) / (1 + _RIDGE))
    # A label with few links would otherwise be as sure of them as a common one.
    return np.stack([rank * whitened.T @ (p @ whitened) / (p.sum() + rank) for p in pairs])


def start_directions(
    settings: FdsSettings, shards: Iterable[WordGraphs], labels: Sequence[str], kept: np.ndarray
) -> Directions:
    """`kept` is the share of each word's nodes that thinning leaves."""
    rank, blank = _free_dimensions(settings), Directions.blank(settings, len(kept), len(labels))
    if settings.initialisation == "random":
        normal = np.random.default_rng([settings.seed, 1]).standard_normal
        vectors = unit_rows(normal((len(kept), rank), np.float32))
        return blank._replace(words=_among_units(vectors, settings))
    counts = link_counts(shards, len(kept), labels)
    totals, kept = counts.sum(axis=1), kept.astype(np.float32)
    vectors = centred_rows(count_vectors(counts, labels, rank, settings.seed), totals)
    vectors = _among_units(vectors, settings)
    if not settings.initial_links:
        return blank._replace(words=vectors)
    common = slice(_LINKED_WORDS)
    pairs = [pair[common, common].tocoo() for pair in head_counts(counts, labels)]
    for pair in pairs:
        pair.data = np.log1p(pair.data * kept[pair.row] * kept[pair.col])
    shares = (totals * kept)[common]
    return Directions(vectors, _link_directions(vectors[common], pairs, shares, rank))
