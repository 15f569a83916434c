"""The state that training starts from."""

from collections.abc import Iterable
from math import ceil

import jax
import jax.numpy as jnp
import numpy as np

from funcsem.counts import count_vectors, link_counts
from funcsem.fds.entities import entity_space
from funcsem.fds.parameters import Parameters, Predicates, Shared
from funcsem.graphs.encoding import WordGraphs
from funcsem.space import centred_rows, unit_rows
from training.fds.estimate import Chains
from training.fds.four_term import SHAPES
from training.fds.optimiser import direction
from training.fds.step import Plan, State


def word_directions(plan: Plan, shards: Iterable[WordGraphs], labels: list[str]) -> np.ndarray:
    """A unit vector for each word: random, or from the counts of its links."""
    settings, words = plan.settings, plan.layout.padding
    random = np.random.default_rng(settings.seed)
    if settings.initialisation == "random":
        return unit_rows(random.standard_normal((words, settings.dimensions), np.float32))
    counts = link_counts(shards, words, labels)
    vectors = count_vectors(counts, labels, settings.dimensions, settings.seed)
    # A rotation keeps every cosine, and gives each unit an equal share of the variance.
    rotation = np.linalg.qr(random.standard_normal((settings.dimensions,) * 2, np.float32))[0]
    return centred_rows(vectors, counts.sum(axis=1)) @ rotation


def _chains(plan: Plan, key: jax.Array, weights: jax.Array) -> Chains:
    settings = plan.settings
    if settings.estimator != "four-term":
        return Chains(jnp.zeros((len(weights), 1), jnp.int32), jnp.zeros(1))
    space = entity_space(settings.constraint, settings.dimensions, settings.cardinality)

    def sample(field: jax.Array, key: jax.Array) -> jax.Array:
        return space.sample(key, field[None])[0]

    word_key, negative_key = jax.random.split(key)
    inputs = (settings.sharpness * weights, jax.random.split(word_key, len(weights)))
    words = space.active(jax.lax.map(lambda pair: sample(*pair), inputs, batch_size=1024))
    graphs = max(ceil(plan.layout.nodes / 3 / settings.graphs_per_negative), len(SHAPES))
    negatives = space.sample(negative_key, jnp.zeros((3 * graphs, settings.dimensions)))
    return Chains(words, negatives.reshape(graphs, 3, -1))


def initial_state(plan: Plan, key: jax.Array, directions: jax.Array, counts: jax.Array) -> State:
    """The RBM starts uniform, and the biases start where words are chosen as often as seen."""
    settings, size = plan.settings, plan.settings.dimensions
    hidden_key, chain_key = jax.random.split(key)
    weights = directions * settings.initial_scale * size**0.5
    weights = jax.nn.relu(weights) if settings.non_negative else weights
    typical_sum = weights.mean(axis=1) * settings.cardinality
    # f_c has the count to the power 0.75, which leaves a quarter for the bias.
    log_counts = jnp.log(counts)
    rarity = 0.25 * (jnp.average(log_counts, weights=counts) - log_counts)
    table = Predicates(
        jnp.pad(weights, ((0, 0), (0, settings.hidden))),
        settings.initial_bias + typical_sum + rarity,
    )
    shared = Shared(
        tuple(jnp.zeros((size, size)) for _ in plan.layout.sizes),
        jnp.zeros(size),
        jax.random.normal(hidden_key, (size, settings.hidden)) / settings.cardinality**0.5,
    )
    optimiser = direction(settings.optimiser)
    return State(
        jnp.zeros((), jnp.int32),
        Parameters(table, shared),
        Parameters(optimiser.init(table), optimiser.init(shared)),  # type: ignore[arg-type]
        _chains(plan, chain_key, weights),
    )
