"""The poster's four-term gradient of log P(words), on subject-verb-object graphs."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array, lax

from funcsem.errors import FuncsemError
from funcsem.fds import triples
from funcsem.fds.arrays import CandidateValues, Fields, Key, NodeValues, Scalar
from funcsem.fds.entities import Active, BinaryEntities
from funcsem.fds.metropolis import Chains, Target, resample_entities
from funcsem.fds.module import Fds
from funcsem.fds.packing import Layout
from funcsem.fds.situations import Rbm
from funcsem.fds.sparse import sums_before
from funcsem.fds.sums import sums_of
from funcsem.fds.triples import ARGUMENTS, VERB, Triples, by_label
from training.fds.estimators.base import Batch, Estimate, Estimator, EstimatorState

# Whether each run of `Triples` has a subject, and an object.
_SHAPES = np.array([[1, 0], [1, 1], [0, 1]])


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
    rbm, sums = model.situation, sums_of(model.semantics, space, batch.candidates)

    def move(key: Key, slots: slice, field: Fields) -> Chains:
        words, denied, own_weights, start = (
            _in_slots(nodes, slots)
            for nodes in (graphs.word, graphs.denied, batch.own_weights, active)
        )
        part = batch._replace(
            graphs=graphs.replace(word=words, denied=denied), own_weights=own_weights
        )
        target = Target(
            space.padded(field + rbm.unit_bias[...], 1),
            lambda units: sums.terms(words, units),
            lambda totals: _log_word(part, *sums.logits(words, totals)),
        )
        return resample_entities(key, space, target, start, sums.total(words, start), steps)

    def joined(verbs: Array, arguments: Array) -> Array:
        pairs = arguments.reshape(len(verbs), 2, *verbs.shape[1:])
        return jnp.concatenate([verbs[:, None], pairs], axis=1).reshape(-1, *verbs.shape[1:])

    verb_key, argument_key = jax.random.split(key)
    by_slot = active.reshape(len(present), 3, -1).swapaxes(0, 1)
    subjects, objects = triples.to_verbs(rbm, space, by_slot[ARGUMENTS])
    # As one sum over both labels, XLA would compile this for a CPU ten times as slow.
    verbs = move(verb_key, VERB, subjects * present[:, 1:2] + objects * present[:, 2:])
    messages = triples.to_arguments(rbm, space, verbs.active[None])
    arguments = move(argument_key, ARGUMENTS, lax.collapse(messages.swapaxes(0, 1), 0, 2))
    return jax.tree.map(joined, verbs, arguments)


def sample_predicates(
    key: Key, batch: Batch, own: NodeValues, others: CandidateValues, count: int
) -> tuple[Array, Array]:
    """`count` draws from P(c′ | x) for each node: the words and their logits, (node, draw)."""
    logits = jnp.concatenate([own[:, None], others], axis=1)
    weights = jnp.concatenate([batch.own_weights[:, None], batch.weights()], axis=1)
    bounds = sums_before((weights * jax.nn.sigmoid(logits)).T)
    positions = jax.random.uniform(key, (count, len(own))) * bounds[-1]
    drawn = (bounds[1:-1, None] < positions).sum(axis=0).T
    group = jnp.arange(len(own))[:, None] // (len(own) // len(batch.candidates))
    words = jnp.where(drawn, batch.candidates[group, drawn - 1], batch.graphs.word[:, None])
    return words, jnp.take_along_axis(logits, drawn, axis=1)


def _situation_terms(
    rbm: Rbm, space: BinaryEntities, active: Active, present: Array, negatives: Triples
) -> Scalar:
    """Σ −E over the batch's situations, less the same over the negative ones.

    The negative situations of each shape count for as much as the batch's graphs of that shape.
    """
    run = len(negatives.verbs) // len(_SHAPES)
    graphs = present[:, 0] @ (present[:, None, ARGUMENTS] == _SHAPES).all(axis=2)
    against = jnp.repeat(-graphs / run, run)
    by_slot = active.reshape(len(present), 3, -1).swapaxes(0, 1)
    heads = jnp.hstack([by_slot[VERB].repeat(2, axis=0), by_label(negatives.verbs)])
    dependents = jnp.hstack([by_slot[ARGUMENTS], negatives.arguments])
    weights = jnp.hstack([present.T[ARGUMENTS], by_label(against)])
    verbs, verb_weights = jnp.vstack([by_slot[0], negatives.verbs]), jnp.r_[present[:, 0], against]
    return (
        triples.link_negative_energy(rbm, space, heads, dependents, weights)
        + triples.unit_negative_energy(rbm, space, verbs, verb_weights)
        + triples.unit_negative_energy(rbm, space, dependents, weights)
    )


def _last_entities(batch: Batch, active: Active, kept: Array) -> Array:
    """Each word keeps the entity of its last affirmed node, whatever order a device writes in."""
    nodes = jnp.where(batch.graphs.affirmed, jnp.arange(len(active)), -1)
    last = jnp.full(len(kept), -1).at[batch.graphs.word].max(nodes)
    return jnp.where(last[:, None] >= 0, active[last], kept)


@dataclass(frozen=True)
class FourTerm(Estimator):
    """The gradient of log P(words), with a sampled entity for each token.

    Its state has the active units (word, C) of each word's last entity, from which the word's next
    token starts, and the negative situations, as `Triples`.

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
        run = ceil(layout.nodes / 3 / self.graphs_per_negative / len(_SHAPES))
        words = len(model.semantics.weights[...])
        # A chain may start anywhere, so these need not be exact samples.
        fields = jnp.pad(model.word_fields(jnp.arange(words)), ((0, 7 * run), (0, 0)))
        noise = jax.random.gumbel(key, (len(fields), space.dimensions))
        active = space.active(space.padded(fields, 1) + noise)
        rows, verbs, arguments = jnp.split(active, [words, words + 3 * run])
        return EstimatorState(rows, Triples(verbs, arguments.reshape(2, 2 * run, -1)))

    def step(self, key: Key, model: Fds, state: EstimatorState, batch: Batch) -> Estimate:
        space, graphs, present = _binary_space(model), batch.graphs, _present(batch)
        entity_key, situation_key, predicate_key = jax.random.split(key, 3)
        active, totals, log_word, accepted = sample_given_words(
            entity_key, model, batch, state.rows[graphs.word], self.entity_steps
        )
        redrawn = triples.redraw(situation_key, model.situation, space, state.shared)
        situations = Triples(state.shared.verbs, redrawn.arguments)
        own, others = sums_of(model.semantics, space, batch.candidates).logits(graphs.word, totals)
        negative_words, negative_logits = sample_predicates(
            predicate_key, batch, own, others, self.negatives
        )

        # ∇log t = (1 − t) ∇(−Eᵖ), and −Eᵖ is the logit. For a denied word, ∇log(1 − t) has −t.
        third = (jax.nn.sigmoid(-own) - graphs.denied)[:, None]
        fourth = jax.nn.sigmoid(-negative_logits) * ~graphs.denied[:, None] / self.negatives
        words = jnp.concatenate([graphs.word[:, None], negative_words], axis=1)
        factors = jnp.concatenate([third, -fourth], axis=1) * present.reshape(-1, 1)

        def surrogate(model: Any) -> Scalar:
            """A function whose gradient is the four terms, negated for descent."""
            first_two = _situation_terms(model.situation, space, active, present, situations)
            sums = sums_of(model.semantics, space, batch.candidates)
            return -first_two - sums.weighted(words, factors, active)

        shares = present.ravel() / present.sum().clip(1)
        diagnostics = {
            "loss": -shares @ log_word,
            "acceptance": shares @ accepted / self.entity_steps,
        }
        state = EstimatorState(_last_entities(batch, active, state.rows), redrawn)
        return Estimate(nnx.grad(surrogate)(model), state, diagnostics)
