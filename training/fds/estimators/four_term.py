"""The poster's four-term gradient of log P(words), on subject-verb-object graphs."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from funcsem.fds.entities import Entities, dense
from funcsem.fds.metropolis import Words, resample_entities
from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import Rivals, features, log_choice, own_logits, rival_logits
from funcsem.fds.situations import coupling, sweep_triples, triple_harmony
from training.fds.estimate import Chains, Estimate, Observed
from training.fds.settings import FdsSettings

# Which of verb, subject and object a graph has. Negative situations take these in turn.
SHAPES = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 1]], np.float32)


def sample_given_words(
    key: Array,
    space: Entities,
    steps: int,
    parameters: Parameters,
    observed: Observed,
    active: Array,
) -> tuple[Array, Array]:
    """Move the verbs given their arguments, then the reverse. `active` is (graph, 3, C)."""
    table, shared = parameters
    matrices = jnp.stack([coupling(matrix) for matrix in shared.links])
    present = observed.present.reshape(-1, 3)
    verb_key, argument_key = jax.random.split(key)

    def words_in(slots: slice) -> Words:
        def pick(nodes: Array) -> Array:
            return nodes.reshape(-1, 3, *nodes.shape[1:])[:, slots].reshape(-1, *nodes.shape[1:])

        rivals = jax.tree.map(pick, observed.rivals)
        candidates = table.rows(observed.candidates)
        return Words(table, pick(observed.rows), pick(observed.denied), candidates, rivals)

    label = jnp.arange(2)[:, None]

    def verb_field(unit: Array) -> Array:
        pulls = matrices[label, unit[:, None, None], active[:, 1:]].sum(axis=2)
        return (pulls * present[:, 1:]).sum(axis=1) + shared.unit_bias[unit]

    verbs, verb_rate = resample_entities(
        verb_key, space, shared, words_in(slice(1)), verb_field, active[:, 0], steps
    )

    def argument_field(unit: Array) -> Array:
        pulls = matrices[label, verbs[:, None], unit.reshape(-1, 2, 1)].sum(axis=2)
        return pulls.ravel() + shared.unit_bias[unit]

    start = active[:, 1:].reshape(-1, space.cardinality)
    arguments, argument_rate = resample_entities(
        argument_key, space, shared, words_in(slice(1, 3)), argument_field, start, steps
    )
    active = jnp.concatenate([verbs[:, None], arguments.reshape(len(verbs), 2, -1)], axis=1)
    rates = jnp.concatenate([verb_rate[:, None], argument_rate.reshape(-1, 2)], axis=1)
    return active, (rates * present).sum() / present.sum()


def negative_shares(key: Array, logits: Array, rivals: Rivals, negatives: int) -> Array:
    """The share of `negatives` draws from P(c′ | x) that each word gets: (node, own + rivals)."""
    weights = jnp.concatenate([rivals.own_weight[:, None], rivals.weights], axis=1)
    bounds = jnp.cumsum(weights * jax.nn.sigmoid(logits), axis=1)
    draws = jax.random.uniform(key, (negatives, len(logits), 1)) * bounds[:, -1:]
    below = sum((draw < bounds).astype(logits.dtype) for draw in draws)
    return jnp.diff(below, axis=1, prepend=0) / negatives


def _weighted_shapes(shapes: np.ndarray, present: Array) -> Array:
    """Weights that make the negative situations of each shape count as the batch's graphs do."""
    graphs = (present[:, None] == SHAPES).all(axis=2).sum(axis=0)
    shape = np.arange(len(shapes)) % len(SHAPES)
    return shapes * (graphs / np.bincount(shape))[shape, None]


def estimate(
    key: Array,
    space: Entities,
    settings: FdsSettings,
    sizes: Sequence[int],
    parameters: Parameters,
    chains: Chains,
    observed: Observed,
) -> Estimate:
    entity_key, situation_key, predicate_key = jax.random.split(key, 3)
    start = chains.words[observed.rows].reshape(-1, 3, space.cardinality)
    active, acceptance = sample_given_words(
        entity_key, space, settings.entity_steps, parameters, observed, start
    )
    active = active.reshape(-1, space.cardinality)
    entities = dense(active, space.dimensions)
    present = observed.present.reshape(-1, 3).astype(entities.dtype)
    shapes = np.resize(SHAPES, (len(chains.negatives), 3))
    negatives = sweep_triples(
        situation_key, space, parameters.shared, chains.negatives, jnp.asarray(shapes)
    )

    def surrogate(parameters: Parameters) -> tuple[Array, Array]:
        """A function whose gradient is the four terms, as ∇log t = (1 − t) ∇(−Eᵖ)."""
        table, shared = parameters
        first = triple_harmony(space, shared, entities.reshape(len(present), 3, -1), present)
        second = triple_harmony(space, shared, negatives, _weighted_shapes(shapes, present))
        seen = features(shared, entities)
        own = own_logits(table.rows(observed.rows), seen)
        others = rival_logits(table.rows(observed.candidates), seen)
        logits = jnp.concatenate([own[:, None], others], axis=1)
        fixed = lax.stop_gradient(logits)
        shares = negative_shares(predicate_key, fixed, observed.rivals, settings.negatives)
        third = jax.nn.sigmoid(-fixed[:, 0]) * own
        fourth = (shares * jax.nn.sigmoid(-fixed) * logits).sum(axis=1)
        words = jnp.where(observed.denied, jax.nn.log_sigmoid(-own), third - fourth)
        loss = -log_choice(own, others, observed.rivals).mean(where=observed.present)
        return first - second + words.sum(where=observed.present), loss

    gradient, loss = jax.grad(surrogate, has_aux=True)(parameters)
    # Each word keeps the entity of its last affirmed node, whatever order a device writes in.
    nodes = jnp.where(observed.denied, -1, jnp.arange(len(active)))
    last = jnp.full(len(chains.words), -1).at[observed.rows].max(nodes)
    words = jnp.where(last[:, None] >= 0, active[last], chains.words)
    return Estimate(gradient, Chains(words, negatives), {"loss": loss, "acceptance": acceptance})
