"""The state that training starts from."""

from math import ceil

import jax
import jax.numpy as jnp

from funcsem.fds.entities import entity_space
from funcsem.fds.parameters import Parameters, Predicates, Shared
from training.fds.directions import Directions
from training.fds.estimate import Chains
from training.fds.four_term import SHAPES
from training.fds.optimiser import direction
from training.fds.step import Plan, State

_PROBES = 256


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


def initial_state(plan: Plan, key: jax.Array, directions: Directions, counts: jax.Array) -> State:
    """The biases start where words are chosen as often as seen."""
    settings, size = plan.settings, plan.settings.dimensions
    hidden_key, chain_key = jax.random.split(key)
    length = settings.initial_scale * size**0.5
    weights = directions.words * length
    weights = jax.nn.relu(weights) if settings.non_negative else weights
    typical_sum = weights.mean(axis=1) * settings.cardinality
    # f_c has the count to the power 0.75, which leaves a quarter for the bias.
    log_counts = jnp.log(counts)
    rarity = 0.25 * (jnp.average(log_counts, weights=counts) - log_counts)
    table = Predicates(
        jnp.pad(weights, ((0, 0), (0, settings.hidden))),
        settings.initial_bias + typical_sum + rarity,
    )
    # To first order, a word's entity sends `sent` times its direction, and a field moves a mean
    # entity by C / D times itself. Undoing both leaves the links' scores in the logits.
    space = entity_space(settings.constraint, size, settings.cardinality)
    entities = space.marginals(settings.sharpness * weights[:_PROBES])
    sent = (entities * directions.words[:_PROBES]).sum(axis=1).mean()
    links = (
        directions.links * settings.initial_links * size / (sent * length * settings.cardinality)
    )
    shared = Shared(
        tuple(jax.nn.relu(links) if settings.non_negative else links),
        jnp.zeros(size),
        jax.random.normal(hidden_key, (size, settings.hidden)) / settings.cardinality**0.5,
    )
    optimiser = direction(settings.optimiser)
    return State(
        jnp.zeros((), jnp.int32),
        Parameters(table, shared),
        Parameters(optimiser.init(table), optimiser.init(shared)),
        _chains(plan, chain_key, weights),
    )
