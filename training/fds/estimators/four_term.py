"""The poster's four-term gradient of log P(words), on subject-verb-object graphs."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from funcsem.errors import FuncsemError
from funcsem.fds import triples
from funcsem.fds.arrays import CandidateValues, Key, NodeValues, Scalar
from funcsem.fds.entities import Active, BinaryEntities
from funcsem.fds.metropolis import Chains, Target, resample_entities
from funcsem.fds.module import Fds
from funcsem.fds.packing import Layout
from funcsem.fds.situations import Rbm
from funcsem.fds.sums import sums_of
from training.fds.estimators.base import Batch, Estimate, Estimator, EstimatorState

# Which of verb, subject and object a graph has. Negative situations take these in turn.
SHAPES = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 1]], np.float32)


def _binary_space(model: Fds) -> BinaryEntities:
    if not isinstance(model.space, BinaryEntities):
        raise FuncsemError(
            "The four-term estimator swaps binary units, and the entities of "
            f"{type(model.space).__name__} are not `BinaryEntities`. "
            'Set constraint to "global" or "block", or estimator to "hidden-word".'
        )
    return model.space


def _require_supported(model: Fds, layout: Layout) -> None:
    if type(model.situation) is not Rbm:
        raise FuncsemError(
            "The four-term estimator samples from the RBM itself, and cannot train "
            f'{type(model.situation).__name__}. Set situation to "rbm", or estimator to '
            '"hidden-word".'
        )
    if jax.tree.leaves(nnx.state(model.network, nnx.Param)):
        raise FuncsemError('The four-term estimator trains no network: set network = "tied".')
    if len(layout.sizes) != 2 or layout.passage % 3:
        raise FuncsemError('The four-term estimator needs graphs = "svo", and their two labels.')


def _in_slots(nodes: Array, slots: slice) -> Array:
    return nodes.reshape(-1, 3, *nodes.shape[1:])[:, slots].reshape(-1, *nodes.shape[1:])


def _present(batch: Batch) -> Array:
    """(graph, slot): 1 for a node with a word. Without its verb, a graph has none."""
    present = batch.graphs.present.reshape(-1, 3)
    return (present & present[:, :1]).astype(jnp.float32)


def _log_word(batch: Batch, own: NodeValues, others: CandidateValues) -> NodeValues:
    """log P(c | x), or log(1 − t_c(x)) for a denied word."""
    return jnp.where(batch.graphs.denied, jax.nn.log_sigmoid(-own), batch.log_choice(own, others))


def sample_given_words(key: Key, model: Fds, batch: Batch, active: Active, steps: int) -> Chains:
    """Move the verbs' entities given their words and their arguments, and then the reverse."""
    space, graphs, present = _binary_space(model), batch.graphs, _present(batch)
    sums = sums_of(model.semantics, space, batch.candidates)

    def move(key: Key, slots: slice, neighbours: Array) -> Chains:
        words, denied, own_weights, start = (
            _in_slots(nodes, slots)
            for nodes in (graphs.word, graphs.denied, batch.own_weights, active)
        )
        part = batch._replace(
            graphs=graphs.replace(word=words, denied=denied), own_weights=own_weights
        )
        target = Target(
            triples.field_at(model.situation, space, neighbours, present, slots),
            lambda units: sums.terms(words, units),
            lambda totals: _log_word(part, *sums.logits(words, totals)),
        )
        return resample_entities(key, space, target, start, sums.total(words, start), steps)

    def joined(verbs: Array, arguments: Array) -> Array:
        pairs = arguments.reshape(len(verbs), 2, *verbs.shape[1:])
        return jnp.concatenate([verbs[:, None], pairs], axis=1).reshape(-1, *verbs.shape[1:])

    verb_key, argument_key = jax.random.split(key)
    verbs = move(verb_key, triples.VERB, active.reshape(len(present), 3, -1))
    arguments = move(argument_key, triples.ARGUMENTS, verbs.active[:, None])
    return jax.tree.map(joined, verbs, arguments)


def sample_predicates(
    key: Key, batch: Batch, own: NodeValues, others: CandidateValues, count: int
) -> tuple[Array, Array]:
    """`count` draws from P(c′ | x) for each node: the words and their logits, (node, draw)."""
    logits = jnp.concatenate([own[:, None], others], axis=1)
    weights = jnp.concatenate([batch.own_weights[:, None], batch.weights()], axis=1)
    bounds = jnp.cumsum(weights * jax.nn.sigmoid(logits), axis=1)
    positions = jax.random.uniform(key, (len(own), count)) * bounds[:, -1:]
    drawn = (bounds[:, None, :-1] < positions[..., None]).sum(axis=2)
    group = jnp.arange(len(own))[:, None] // (len(own) // len(batch.candidates))
    words = jnp.where(drawn, batch.candidates[group, drawn - 1], batch.graphs.word[:, None])
    return words, jnp.take_along_axis(logits, drawn, axis=1)


def _negative_weights(shapes: np.ndarray, present: Array) -> Array:
    """Weights that make the negative situations of each shape count as the batch's graphs do."""
    graphs = (present[:, None] == SHAPES).all(axis=2).sum(axis=0)
    shape = np.arange(len(shapes)) % len(SHAPES)
    return shapes * (graphs / np.bincount(shape))[shape, None]


def _last_entities(batch: Batch, active: Active, kept: Array) -> Array:
    """Each word keeps the entity of its last affirmed node, whatever order a device writes in."""
    nodes = jnp.where(batch.graphs.affirmed, jnp.arange(len(active)), -1)
    last = jnp.full(len(kept), -1).at[batch.graphs.word].max(nodes)
    return jnp.where(last[:, None] >= 0, active[last], kept)


@dataclass(frozen=True)
class FourTerm(Estimator):
    """The gradient of log P(words), with a sampled entity for each token.

    Its state has the active units (word, C) of each word's last entity, from which the word's next
    token starts, and the negative situations (graph, slot, unit).

    Args:
        entity_steps: Metropolis-Hastings swaps for each token.
        negatives: Negative predicates for each token.
        graphs_per_negative: A batch has one negative situation for this many graphs.
    """

    entity_steps: int = 10
    negatives: int = 5
    graphs_per_negative: int = 8

    def init(self, key: Key, model: Fds, layout: Layout) -> EstimatorState:
        space = _binary_space(model)
        _require_supported(model, layout)
        graphs = max(ceil(layout.nodes / 3 / self.graphs_per_negative), len(SHAPES))
        words = len(model.semantics.weights[...])
        # A chain may start anywhere, so these need not be exact samples.
        fields = jnp.pad(model.word_fields(jnp.arange(words)), ((0, 3 * graphs), (0, 0)))
        noise = jax.random.gumbel(key, (len(fields), space.dimensions))
        active = space.active(space.padded(fields, 1) + noise)
        return EstimatorState(active[:words], space.dense(active[words:]).reshape(graphs, 3, -1))

    def step(self, key: Key, model: Fds, state: EstimatorState, batch: Batch) -> Estimate:
        space, graphs, present = _binary_space(model), batch.graphs, _present(batch)
        entity_key, situation_key, predicate_key = jax.random.split(key, 3)
        active, totals, accepted = sample_given_words(
            entity_key, model, batch, state.rows[graphs.word], self.entity_steps
        )
        shapes = np.resize(SHAPES, (len(state.shared), 3))
        situations = triples.sweep(situation_key, model.situation, state.shared, shapes)
        own, others = sums_of(model.semantics, space, batch.candidates).logits(graphs.word, totals)
        rivals, rival_logits = sample_predicates(predicate_key, batch, own, others, self.negatives)

        # ∇log t = (1 − t) ∇(−Eᵖ), and −Eᵖ is the logit. For a denied word, ∇log(1 − t) has −t.
        third = (jax.nn.sigmoid(-own) - graphs.denied)[:, None]
        fourth = jax.nn.sigmoid(-rival_logits) * ~graphs.denied[:, None] / self.negatives
        words = jnp.concatenate([graphs.word[:, None], rivals], axis=1)
        factors = jnp.concatenate([third, -fourth], axis=1) * present.reshape(-1, 1)

        def surrogate(model: Any) -> Scalar:
            """A function whose gradient is the four terms, negated for descent."""
            entities = space.dense(active).reshape(len(present), 3, -1)
            first = triples.harmony(model.situation, entities, present)
            second = triples.harmony(
                model.situation, situations, _negative_weights(shapes, present)
            )
            sums = sums_of(model.semantics, space, batch.candidates)
            return second - first - sums.weighted(words, factors, active)

        shares = present.ravel() / present.sum().clip(1)
        diagnostics = {
            "loss": -shares @ _log_word(batch, own, others),
            "acceptance": shares @ accepted / self.entity_steps,
        }
        state = EstimatorState(_last_entities(batch, active, state.rows), situations)
        return Estimate(nnx.grad(surrogate)(model), state, diagnostics)
