from functools import cache
from itertools import combinations

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax

from funcsem.fds.entities import BlockEntities, GlobalEntities

SPACES = [BlockEntities(6, 2), GlobalEntities(6, 2), GlobalEntities(6, 4)]
compiled = cache(jax.jit)


def every_entity(space):
    sets = list(combinations(range(space.dimensions), space.cardinality))
    if isinstance(space, BlockEntities):
        sets = [s for s in sets if len({u % space.cardinality for u in s}) == space.cardinality]
    return np.array([np.isin(range(space.dimensions), s) for s in sets], float)


@pytest.mark.parametrize("space", SPACES)
@given(field=st.lists(st.floats(-12, 12), min_size=6, max_size=6))
def test_marginals_and_the_partition_function_equal_enumeration(space, field):
    entities = every_entity(space)
    found = compiled(space.marginals)(jnp.array([field]))[0]
    assert np.allclose(found, softmax(entities @ field) @ entities, atol=1e-5)
    partition = compiled(space.log_partition)(jnp.array([field]))[0]
    assert partition == pytest.approx(logsumexp(entities @ field), abs=1e-4)


@pytest.mark.parametrize("space", SPACES)
def test_samples_follow_the_exact_distribution(space):
    field, draws = np.array([1.5, -1, 0, 0.3, 2, -0.5]), 40_000
    entities = every_entity(space)
    samples = np.asarray(space.sample(jax.random.key(0), jnp.tile(field, (draws, 1))))
    shares = (samples @ entities.T == space.cardinality).mean(axis=0)
    exact = softmax(entities @ field)
    assert (samples.sum(axis=1) == space.cardinality).all()
    assert (np.abs(shares - exact) < 4 * np.sqrt(exact * (1 - exact) / draws)).all()


@pytest.mark.parametrize("space", SPACES)
def test_means_of_several_samples_are_unbiased(space):
    field, draws = np.array([1.5, -1, 0, 0.3, 2, -0.5]), 5_000
    entities = every_entity(space)
    means = np.asarray(space.sample(jax.random.key(0), jnp.tile(field, (draws, 1)), 8))
    assert np.allclose(means.sum(axis=1), space.cardinality)
    error = means.mean(axis=0) - softmax(entities @ field) @ entities
    assert (np.abs(error) < 4 * means.std(axis=0) / np.sqrt(draws)).all()


@pytest.mark.parametrize("space", [BlockEntities(400, 20), GlobalEntities(400, 20)])
def test_extreme_fields_keep_the_cardinality(space):
    spreads = jnp.array([0.0, 1, 10, 100, 1e4]).repeat(40)[:, None]
    field = spreads * jax.random.normal(jax.random.key(1), (200, 400))
    samples = space.sample(jax.random.key(2), field)
    assert (samples.sum(axis=1) == 20).all()
    assert np.allclose(space.marginals(field).sum(axis=1), 20, atol=1e-2)
    assert (space.dense(space.active(samples)) == samples).all()
