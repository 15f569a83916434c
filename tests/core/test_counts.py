import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from funcsem.counts import count_vectors, link_counts, ppmi, truncated_svd
from funcsem.graphs.encoding import WordGraphs


def test_each_link_is_counted_from_both_ends():
    graphs = WordGraphs(*map(np.array, ([0, 2], [False] * 2, [0, 0], [0], [1], [1])))
    counts = link_counts([graphs, graphs], words=3, labels=2).todok()
    assert dict(counts.items()) == {(0, 2 * 3 + 2): 2, (2, 3 * 3 + 0): 2}


@given(st.integers(0, 1000))
def test_ppmi_equals_its_definition(seed):
    counts = np.random.default_rng(seed).integers(1, 9, (5, 7)).astype(np.float32)
    contexts = counts.sum(axis=0) ** 0.75
    expected = np.log(counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum()))
    assert np.allclose(ppmi(sparse.csr_array(counts)).toarray(), expected.clip(0), atol=1e-5)


def test_svd_agrees_with_lapack():
    matrix = sparse.random_array((60, 200), density=0.2, rng=0, dtype=np.float32, format="csr")
    vectors, values = truncated_svd(matrix, 10, seed=0)
    left, expected, _ = np.linalg.svd(matrix.toarray())
    assert np.allclose(values, expected[:10], rtol=1e-3)
    assert np.allclose(np.abs(vectors.T @ left[:, :10]), np.eye(10), atol=1e-2)


def test_more_dimensions_than_words_are_padded_with_zeros():
    counts = sparse.csr_array(np.array([[4, 1, 0], [4, 0, 1], [0, 0, 9], [0, 9, 0]], np.float32))
    vectors = count_vectors(counts, 8, seed=0)
    assert vectors.shape == (4, 8)
    assert np.isfinite(vectors).all()
    assert not vectors[:, 3:].any()
