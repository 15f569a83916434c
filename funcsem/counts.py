"""Counting typed links, weighting them by PPMI, and reducing them by SVD."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg, sparse

from funcsem.graphs.encoding import WordGraphs
from funcsem.space import unit_rows

_PENDING_LINKS = 2_000_000
_OVERSAMPLING = 64


def link_counts(shards: Iterable[WordGraphs], words: int, labels: int) -> sparse.csr_array:
    """Counts of each word (row) in each context: a label, a direction and the other word.

    Column `(2 * label + side) * words + other` has side 0 where the row's word is the head.
    """
    shape = (words, 2 * labels * words)
    total = sparse.csr_array(shape, dtype=np.float32)
    rows: list[np.ndarray] = []
    columns: list[np.ndarray] = []

    def pending() -> sparse.csr_array:
        places = (np.concatenate(rows), np.concatenate(columns))
        rows.clear()
        columns.clear()
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=shape)

    for graphs in shards:
        head, dependent = graphs.word[graphs.head], graphs.word[graphs.dependent]
        slot = 2 * graphs.label.astype(np.int64) * words
        rows += [head, dependent]
        columns += [slot + dependent, slot + words + head]
        if sum(map(len, rows)) > _PENDING_LINKS:
            total += pending()
    return total + pending() if rows else total


def ppmi(counts: sparse.csr_array, smoothing: float = 0.75) -> sparse.csr_array:
    """Positive pointwise mutual information, with context counts raised to `smoothing`."""
    contexts = np.bincount(counts.indices, counts.data, counts.shape[1]) ** smoothing
    words = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    weighted = counts.astype(np.float32, copy=True)
    ratio = counts.data * contexts.sum() / (words * contexts[counts.indices])
    weighted.data = np.log(np.maximum(ratio, 1), dtype=np.float32)
    weighted.eliminate_zeros()
    return weighted


def shared_columns(matrix: sparse.csr_array, least: int = 2) -> sparse.csr_array:
    """Without the columns that fewer than `least` rows have, which relate no words."""
    shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) >= least
    return matrix[:, np.flatnonzero(shared)]


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    return linalg.qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def truncated_svd(
    matrix: sparse.csr_array, rank: int, seed: int, iterations: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Left singular vectors and singular values, by randomised subspace iteration.

    Unlike scikit-learn's, it never holds a dense block as tall as the contexts are many.
    Components past the matrix's own rank are zero.
    """
    transposed = matrix.T.tocsr()

    def gram_times(block: np.ndarray) -> np.ndarray:
        strips = range(0, block.shape[1], 64)
        return np.hstack([matrix @ (transposed @ block[:, s : s + 64]) for s in strips])

    width = min(rank + _OVERSAMPLING, matrix.shape[0])
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(iterations):
        basis = _orthonormal(gram_times(basis))
    image = gram_times(basis)
    squares, rotation = np.linalg.eigh((basis.T @ image).astype(np.float64))
    squares, rotation = squares[::-1][:rank], rotation[:, ::-1][:, :rank]
    real = squares > 1e-5 * squares[0]
    # Projecting the image rather than the basis is a further iteration for free.
    vectors = np.zeros((matrix.shape[0], rank), np.float32)
    vectors[:, : real.sum()] = image @ (rotation[:, real] / squares[real]).astype(np.float32)
    values = np.zeros(rank, np.float32)
    values[: real.sum()] = np.sqrt(squares[real])
    return vectors, values


def count_vectors(
    counts: sparse.csr_array,
    rank: int,
    seed: int,
    *,
    smoothing: float = 0.75,
    power: float = 0.5,
) -> np.ndarray:
    """Unit word vectors from counts: PPMI, then an SVD with singular values raised to `power`.

    Rows are first scaled to the length log(count), so that the many rare words, whose rows are
    mostly noise, do not choose the components.
    """
    weighted = shared_columns(ppmi(counts, smoothing))
    lengths = np.sqrt(weighted.multiply(weighted).sum(axis=1))
    scales = np.log1p(counts.sum(axis=1)) / np.where(lengths > 0, lengths, 1)
    weighted.data *= np.repeat(scales, np.diff(weighted.indptr))
    vectors, values = truncated_svd(weighted, rank, seed)
    return unit_rows(vectors * values**power)
