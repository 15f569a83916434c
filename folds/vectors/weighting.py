"""From counts to complex vectors, and from those to their low-rank real counterpart."""

import numpy as np
from scipy.sparse import csr_array

from folds import equations
from folds.contexts import OPPOSED, Family, families, is_local, unpack
from folds.counting.corpus import WordCounts
from folds.settings import FoldsSettings
from folds.vectors.complex import ComplexVectors, totals_in_group
from folds.vectors.record import Record
from funcsem.counts import low_rank_vectors, ppmi
from funcsem.space import Space

# As in PPMI, rare contexts are taken to be commoner than they were seen to be.
_CONTEXT_SMOOTHING = 0.75
# A count weighs little until it is about this many times what chance would give.
_SURPRISE = 10


def _by_word(matrix: csr_array, of_words: np.ndarray) -> np.ndarray:
    """One value a word, repeated for each of its entries."""
    return np.repeat(of_words.astype(np.float32), np.diff(matrix.indptr))


def _with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _unit_length(sizes: csr_array) -> np.ndarray:
    lengths = np.sqrt(_with_data(sizes, sizes.data**2).sum(axis=1))
    return sizes.data / _by_word(sizes, lengths)


def association(sizes: csr_array, groups: np.ndarray) -> np.ndarray:
    """log(1 + count / (10 · expected)): near to PPMI, but it never drops a context to zero.

    Chance is reckoned within each group of contexts, so that one does not dilute another.
    """
    contexts = sizes.sum(axis=0) ** _CONTEXT_SMOOTHING
    shares = (contexts / np.bincount(groups, contexts)[groups]).astype(np.float32)
    expected = totals_in_group(sizes, groups) * shares[sizes.indices]
    return np.log1p(sizes.data / (_SURPRISE * expected))


def weigh(counted: WordCounts, settings: FoldsSettings) -> ComplexVectors:
    """Weights change a coordinate's magnitude alone, and so never its truth value."""
    counts, family = counted.counts, families(counted.contexts)
    raw = np.abs(counts.data)
    sizes = _with_data(counts, raw)
    is_logical = family < Family.ARTICLE
    if settings.weighting == "association":
        sizes.data = association(sizes, np.where(is_logical, 0, family))
    if settings.unit_length:
        sizes.data = _unit_length(sizes)
    if settings.mass == "entities" and settings.contexts == "logical":
        mass = counted.entity_mass.astype(np.float64)
    else:
        mass = equations.context_mass(counts.indices, sizes.data)
    importance = np.zeros(len(family), np.float32)
    importance[is_logical] = equations.importance(mass[is_logical])
    values = _with_data(counts, counts.data * (sizes.data / raw))
    return ComplexVectors(values, importance, sizes @ importance)


def worth_storing(counted: WordCounts) -> np.ndarray:
    """The contexts but for those about one nameless entity that only one word has.

    Those are most of the paper's contexts, and they matter only to that word's own mass.
    """
    holders = np.bincount(counted.counts.indices, minlength=len(counted.contexts))
    return (holders > 1) | ~is_local(counted.contexts)


def low_rank(vectors: ComplexVectors, record: Record, settings: FoldsSettings) -> Space:
    """An SVD of the PPMI of the counts, each signed by its truth value."""
    is_logical = (vectors.importance > 0) & (unpack(record.contexts).predicate != OPPOSED)
    sizes = _with_data(vectors.values, record.magnitudes)[:, is_logical]
    signs = _with_data(vectors.values, 2 * equations.truth(vectors.values.data) - 1)[:, is_logical]
    frequencies = record.symbols["count"].to_numpy()[: record.words]
    rank = min(settings.dimensions, record.words)
    signed = ppmi(sizes).multiply(signs).tocsr()
    dense = low_rank_vectors(signed, frequencies, rank, settings.seed, iterations=1)
    return Space.build(dense, frequencies, settings)
