"""One compiled training step: key and state in, state and diagnostics out."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from funcsem.fds.entities import entity_space
from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import Rivals
from training.fds import four_term, hidden_word
from training.fds.batches import Batch, Layout
from training.fds.estimate import Chains, Observed
from training.fds.optimiser import ascend, direction, gather, scatter
from training.fds.settings import FdsSettings

_ESTIMATORS = {"hidden-word": hidden_word.estimate, "four-term": four_term.estimate}


class State(NamedTuple):
    step: Array
    parameters: Parameters
    optimiser: Parameters  # the optimiser's state for each of the two groups
    chains: Chains


class Frequencies(NamedTuple):
    """f_c among the words that training sees, and its running sum."""

    shares: Array
    cumulative: Array


@dataclass(frozen=True)
class Plan:
    """What the step is compiled for."""

    settings: FdsSettings
    layout: Layout
    mesh: Mesh


def draw_rivals(
    key: Array, frequencies: Frequencies, words: Array, count: int
) -> tuple[Array, Rivals]:
    """Candidates drawn from f, with importance weights. Z(x) is exact if all words fit."""
    size = len(frequencies.shares)
    own = frequencies.shares.at[words].get(mode="clip")
    if size <= count:
        candidates, weights = jnp.arange(size), frequencies.shares
    else:
        # Evenly spaced draws have less variance than independent ones.
        points = (jnp.arange(count) + jax.random.uniform(key)) / count
        candidates = jnp.minimum(jnp.searchsorted(frequencies.cumulative, points), size - 1)
        weights = jnp.full(count, 1 / count)
        # A rare word that counted for less than one draw would nearly always look unlikely.
        own = jnp.maximum(own, 1 / count)
    return candidates, Rivals(own, weights * (candidates != words[:, None]))


def _observe(
    key: Array, plan: Plan, frequencies: Frequencies, batch: Batch
) -> tuple[Array, Observed]:
    """The distinct words of a batch, and the batch in terms of them, split over the devices."""

    def spread(array: Array, *axes: str | None) -> Array:
        sharding = NamedSharding(plan.mesh, PartitionSpec(*axes, "data"))
        return jax.lax.with_sharding_constraint(array, sharding)

    padding, word = plan.layout.padding, spread(batch.word)
    candidates, rivals = draw_rivals(key, frequencies, word, plan.settings.candidates)
    needed = jnp.concatenate([batch.word, candidates])
    size = min(len(needed), padding + 1)
    distinct, rows = jnp.unique(needed, return_inverse=True, size=size, fill_value=padding)
    head, dependent = (
        spread(ends.reshape(-1, plan.mesh.size), None) for ends in (batch.head, batch.dependent)
    )
    own, shared = spread(rows[: len(word)]), rows[len(word) :]
    return distinct, Observed(own, word < padding, batch.denied, head, dependent, shared, rivals)


def _non_negative(parameters: Parameters) -> Parameters:
    table, shared = parameters
    links = tuple(map(jax.nn.relu, shared.links))
    return Parameters(
        table._replace(weights=jax.nn.relu(table.weights)), shared._replace(links=links)
    )


@partial(jax.jit, static_argnames="plan", donate_argnames="state")
def train_step(
    plan: Plan, key: Array, frequencies: Frequencies, state: State, batch: Batch, pace: Any
) -> tuple[State, dict[str, Array]]:
    """`pace` scales the learning rates. Only the batch's rows of any table are read or written."""
    settings = plan.settings
    space = entity_space(settings.constraint, settings.dimensions, settings.cardinality)
    rival_key, estimator_key = jax.random.split(jax.random.fold_in(key, state.step))
    words, observed = _observe(rival_key, plan, frequencies, batch)
    tables = (state.parameters.predicates, state.optimiser.predicates, state.chains.words)
    table, table_state, entities = gather(tables, words)
    shared = state.parameters.shared

    gradient, chains, diagnostics = _ESTIMATORS[settings.estimator](
        estimator_key,
        space,
        settings,
        [size // plan.mesh.size for size in plan.layout.sizes],
        Parameters(table, shared),
        state.chains._replace(words=entities),
        observed,
    )

    optimiser = direction(settings.optimiser)
    rate, link_rate = pace * settings.learning_rate, pace * settings.link_learning_rate
    table, table_state = ascend(optimiser, table, table_state, gradient.predicates, rate)
    shared, shared_state = ascend(
        optimiser, shared, state.optimiser.shared, gradient.shared, link_rate
    )
    if settings.non_negative:
        table, shared = _non_negative(Parameters(table, shared))
    table, table_state, entities = scatter(tables, words, (table, table_state, chains.words))
    state = State(
        state.step + 1,
        Parameters(table, shared),
        Parameters(table_state, shared_state),
        chains._replace(words=entities),
    )
    replicated = NamedSharding(plan.mesh, PartitionSpec())
    return jax.lax.with_sharding_constraint((state, diagnostics), replicated)
