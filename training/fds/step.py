"""One compiled training step: key and state in, state and diagnostics out."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from funcsem.fds.entities import entity_space
from funcsem.fds.parameters import Parameters, Predicates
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
    shares: Array  # f_c, among the words that training sees
    ratios: Array  # f_c over the word's share of the batches


@dataclass(frozen=True)
class Plan:
    """What the step is compiled for."""

    settings: FdsSettings
    layout: Layout
    mesh: Mesh


def draw_candidates(words: Array, vocabulary: int, most: int) -> Array:
    """The words that stand for the vocabulary in Z(x): (group of nodes, candidate).

    Each group takes the next group's own words. A word is then pushed down about as often as it
    is pulled up, in the same step, which cancels most of the gradient's noise.
    """
    if vocabulary <= most:
        return jnp.arange(vocabulary)[None]
    size = max(size for size in range(3, most + 1, 3) if len(words) % size == 0)
    return jnp.roll(words.reshape(-1, size), -1, axis=0)


def weigh_rivals(frequencies: Frequencies, words: Array, candidates: Array) -> Rivals:
    """Importance weights for Z(x), which is exact if every word is a candidate."""
    own = frequencies.shares.at[words].get(mode="clip")
    weights = frequencies.shares[None]
    if candidates.shape[1] < len(frequencies.shares):
        draws = jnp.maximum((candidates < len(frequencies.shares)).sum(axis=1, keepdims=True), 1)
        weights = frequencies.ratios.at[candidates].get(mode="fill", fill_value=0) / draws
        # A rare word that counted for less than one draw would nearly always look unlikely.
        one_draw = frequencies.ratios.at[words].get(mode="clip").reshape(len(draws), -1) / draws
        own = jnp.maximum(own, one_draw.ravel())
    others = candidates[:, None] != words.reshape(len(candidates), -1, 1)
    return Rivals(own, (weights[:, None] * others).reshape(len(words), -1))


def _observe(plan: Plan, frequencies: Frequencies, batch: Batch) -> tuple[Array, Observed]:
    """The distinct words of a batch, and the batch in terms of them, split over the devices."""

    def spread(array: Array, *axes: str | None) -> Array:
        sharding = NamedSharding(plan.mesh, PartitionSpec(*axes, "data"))
        return jax.lax.with_sharding_constraint(array, sharding)

    padding, word = plan.layout.padding, spread(batch.word)
    candidates = draw_candidates(batch.word, padding, plan.settings.candidates)
    rivals = weigh_rivals(frequencies, word, candidates)
    needed = jnp.concatenate([batch.word, candidates.ravel()])
    size = min(max(len(word), plan.settings.candidates + 1), padding + 1)
    distinct, rows = jnp.unique(needed, return_inverse=True, size=size, fill_value=padding)
    head, dependent = (
        spread(ends.reshape(-1, plan.mesh.size), None) for ends in (batch.head, batch.dependent)
    )
    own, shared = spread(rows[: len(word)]), rows[len(word) :].reshape(candidates.shape)
    return distinct, Observed(own, word < padding, batch.denied, head, dependent, shared, rivals)


def _without_offset(gradient: Predicates, units: int) -> Predicates:
    """Raising all of a word's weights only lowers its bias, at C times the rate. Leave that out."""
    offset = gradient.weights[:, :units].mean(axis=1, keepdims=True)
    is_unit = jnp.arange(gradient.weights.shape[1]) < units
    return gradient._replace(weights=gradient.weights - offset * is_unit)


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
    words, observed = _observe(plan, frequencies, batch)
    tables = (state.parameters.predicates, state.optimiser.predicates, state.chains.words)
    table, table_state, entities = gather(tables, words)
    shared = state.parameters.shared

    gradient, chains, diagnostics = _ESTIMATORS[settings.estimator](
        jax.random.fold_in(key, state.step),
        space,
        settings,
        [size // plan.mesh.size for size in plan.layout.sizes],
        Parameters(table, shared),
        state.chains._replace(words=entities),
        observed,
    )

    optimiser = direction(settings.optimiser)
    rate, link_rate = pace * settings.learning_rate, pace * settings.link_learning_rate
    slope = _without_offset(gradient.predicates, settings.dimensions)
    table, table_state = ascend(optimiser, table, table_state, slope, rate)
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
