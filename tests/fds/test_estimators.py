"""Samplers and estimators against a model small enough to enumerate.

`pytest tests/fds/test_estimators.py -k bias -s` prints the bias of each approximation.
"""

from functools import partial
from itertools import product

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.flatten_util import ravel_pytree

from funcsem.fds.entities import dense, entity_space
from funcsem.fds.parameters import Parameters, Predicates, Shared
from funcsem.fds.situations import sweep_triples
from training.fds import four_term, hidden_word
from training.fds.batches import Batch
from training.fds.estimate import Chains, Observed
from training.fds.held_out import held_out_log_likelihood
from training.fds.settings import FdsSettings
from training.fds.step import Frequencies, weigh_rivals

UNITS, ON, WORDS = 4, 2, 6
F = jnp.array([0.3, 0.25, 0.2, 0.12, 0.08, 0.05])
# Verb, subject, object; WORDS marks an absent node. The last verb is denied.
GRAPHS = np.array([[0, 1, 2], [3, 1, WORDS], [0, WORDS, 4], [5, 2, 1]])
DENIED = np.arange(12).reshape(4, 3) == 9
CHAINS = 1000


class Tiny:
    """The model written out literally, with every sum over entities taken in full."""

    def __init__(self, constraint="global", hidden=0):
        self.settings = FdsSettings(
            graphs="svo", dimensions=UNITS, cardinality=ON, constraint=constraint, sharpness=1.5
        )
        self.space = entity_space(constraint, UNITS, ON)
        states = np.array([x for x in product([0.0, 1.0], repeat=UNITS) if sum(x) == ON])
        self.x = states[states[:, 0] != states[:, 2]] if constraint == "block" else states
        normal = np.random.default_rng(0).normal
        table = Predicates(normal(size=(WORDS, UNITS + hidden)), normal(size=WORDS))
        links = tuple(normal(size=(2, UNITS, UNITS)))
        shared = Shared(links, normal(size=UNITS) / 2, normal(size=(UNITS, hidden)))
        self.parameters = jax.tree.map(jnp.asarray, Parameters(table, shared))

    def word_terms(self, parameters, x, word, denied):
        """P(word | x), or P(the word is false of x), for each row of x."""
        table, shared = parameters
        seen = jnp.hstack([x, jnp.tanh(x @ shared.hidden)])
        truth = jax.nn.sigmoid(seen @ table.weights.T - table.bias)
        return 1 - truth[:, word] if denied else F[word] * truth[:, word] / (truth @ F)

    def prior(self, parameters, present):
        """P(verb's entity, subject's, object's)."""
        links, bias, _ = parameters.shared
        shifted, own = self.x - 0.75 * ON / UNITS, self.x @ bias
        first, second = (shifted @ matrix @ shifted.T + own for matrix in links)
        harmony = own[:, None, None] + present[1] * first[:, :, None] + present[2] * second[:, None]
        return jax.nn.softmax(harmony, axis=None)

    def joint(self, parameters, words, denied):
        terms = [
            self.word_terms(parameters, self.x, w, no) if w < WORDS else jnp.ones(len(self.x))
            for w, no in zip(words, denied, strict=True)
        ]
        return jnp.einsum("vso,v,s,o->vso", self.prior(parameters, words < WORDS), *terms)

    def log_likelihood(self, parameters):
        graphs = zip(GRAPHS, DENIED, strict=True)
        return sum(jnp.log(self.joint(parameters, *graph).sum()) for graph in graphs)

    def hidden_word_objective(self, parameters):
        """The pair 0 -ARG1-> 1, each word predicted from the other's entities."""
        table, shared = parameters
        total = 0
        for word, other, matrix in ((1, 0, shared.links[0]), (0, 1, shared.links[0].T)):
            chances = jax.nn.softmax(1.5 * self.x @ table.weights[other, :UNITS])
            field = (self.x - 0.75 * ON / UNITS) @ matrix + shared.unit_bias
            means = jax.nn.softmax(field @ self.x.T) @ self.x
            total += chances @ jnp.log(self.word_terms(parameters, means, word, False))
        return total

    def shares(self, entities):
        """How often each (verb, subject, object) of entities occurs."""
        states = (np.asarray(entities) @ self.x.T).argmax(axis=-1)
        counts = np.zeros((len(self.x),) * 3)
        np.add.at(counts, tuple(states.T), 1)
        return counts / len(states)

    def uniform(self, count):
        return self.space.sample(jax.random.key(9), jnp.zeros((count, UNITS)))


def observe(key, words, denied, candidates=WORDS, rows=None):
    """With fewer candidates than words, they are drawn as a batch's words would be."""
    words, chosen = jnp.ravel(words), jnp.arange(WORDS)[None]
    if candidates < WORDS:
        chosen = jax.random.choice(key, WORDS, (1, candidates), p=F)
    rivals = weigh_rivals(Frequencies(F, jnp.ones(WORDS)), words, chosen)
    rows = jnp.minimum(words, WORDS - 1) if rows is None else rows
    head, dependent = jnp.array([0, 99]), jnp.array([1, 99])
    return Observed(rows, words < WORDS, jnp.ravel(denied), head, dependent, chosen, rivals)


def assert_same_distribution(shares, exact, draws):
    assert (np.abs(shares - exact) < 4.5 * np.sqrt(exact / draws) + 1 / draws).all()


def flat(gradients):
    return np.asarray(jax.vmap(lambda gradient: ravel_pytree(gradient)[0])(gradients))


def assert_unbiased(gradients, exact):
    samples = flat(gradients)
    error = samples.std(axis=0) / np.sqrt(len(samples))
    assert (np.abs(samples.mean(axis=0) - ravel_pytree(exact)[0]) < 4.5 * error + 1e-5).all()


def bias(name, gradients, exact):
    """The cosine of the mean estimate with the exact gradient."""
    mean, truth = flat(gradients).mean(axis=0), np.asarray(ravel_pytree(exact)[0])
    cosine = mean @ truth / np.linalg.norm(mean) / np.linalg.norm(truth)
    size = np.linalg.norm(mean - truth) / np.linalg.norm(truth)
    print(f"\n{name}: relative bias {size:.2f}, cosine {cosine:.3f}")
    return cosine


MODELS = pytest.mark.parametrize("shape", [("global", 0), ("block", 2)])


@MODELS
def test_negative_situations_follow_the_rbm(shape):
    tiny, draws = Tiny(*shape), 20_000

    def sweep(entities, key):
        present = jnp.ones((draws, 3))
        return sweep_triples(key, tiny.space, tiny.parameters.shared, entities, present), None

    start = tiny.uniform(3 * draws).reshape(draws, 3, UNITS)
    entities, _ = jax.lax.scan(sweep, start, jax.random.split(jax.random.key(0), 30))
    assert_same_distribution(tiny.shares(entities), tiny.prior(tiny.parameters, [1, 1, 1]), draws)


@MODELS
def test_metropolis_hastings_follows_the_posterior(shape):
    tiny, draws = Tiny(*shape), 20_000
    observed = observe(None, np.tile(GRAPHS[3], draws), np.tile(DENIED[3], draws))

    def move(active, key):
        return four_term.sample_given_words(key, tiny.space, 5, tiny.parameters, observed, active)

    start = tiny.space.active(tiny.uniform(3 * draws)).reshape(draws, 3, ON)
    active, rates = jax.lax.scan(move, start, jax.random.split(jax.random.key(0), 25))
    joint = tiny.joint(tiny.parameters, GRAPHS[3], DENIED[3])
    entities = dense(active.reshape(-1, ON), UNITS).reshape(draws, 3, UNITS)
    assert_same_distribution(tiny.shares(entities), joint / joint.sum(), draws)
    assert 0 < rates[-1] < 1


def four_term_gradients(tiny, *, chain_a_node, candidates=WORDS):
    """Independent runs of the estimator, each after its chains have settled."""
    # A node keeps its own chain when it has its own copy of its word's row.
    words = np.concatenate([np.arange(WORDS), GRAPHS.ravel().clip(max=WORDS - 1)])
    rows = WORDS + jnp.arange(GRAPHS.size) if chain_a_node else None
    copied = tiny.parameters._replace(predicates=tiny.parameters.predicates.rows(words))
    start = Chains(tiny.space.active(tiny.uniform(len(words))), tiny.uniform(9).reshape(3, 3, -1))

    def step(chains, key):
        rival_key, key = jax.random.split(key)
        observed = observe(rival_key, GRAPHS, DENIED, candidates, rows)
        found = four_term.estimate(key, tiny.space, tiny.settings, (), copied, chains, observed)
        return found.chains, found.gradient

    def run(key):
        gradients = jax.lax.scan(step, start, jax.random.split(key, 10))[1]
        table, shared = jax.tree.map(lambda steps: steps[-1], gradients)
        summed = jax.tree.map(lambda rows: jax.ops.segment_sum(rows, words, WORDS), table)
        return Parameters(summed, shared)

    return jax.jit(jax.vmap(run))(jax.random.split(jax.random.key(0), CHAINS))


@MODELS
def test_the_four_terms_average_to_the_gradient_of_the_likelihood(shape):
    tiny = Tiny(*shape)
    exact = jax.jit(jax.grad(tiny.log_likelihood))(tiny.parameters)
    assert_unbiased(four_term_gradients(tiny, chain_a_node=True), exact)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a chain for each word, not each node", {"chain_a_node": False}),
        ("Z(x) from 3 of 6 words", {"chain_a_node": True, "candidates": 3}),
    ],
)
def test_bias_of_the_four_term_approximations(name, options):
    tiny = Tiny()
    exact = jax.jit(jax.grad(tiny.log_likelihood))(tiny.parameters)
    assert bias(name, four_term_gradients(tiny, **options), exact) > 0.9


def hidden_word_gradients(tiny, **changes):
    observed = observe(None, np.array([0, 1]), np.zeros(2, bool))
    estimate = partial(
        hidden_word.estimate,
        space=tiny.space,
        settings=tiny.settings.changed(changes),
        sizes=(1, 1),
        parameters=tiny.parameters,
        chains=None,
        observed=observed,
    )
    return jax.jit(jax.vmap(estimate))(jax.random.split(jax.random.key(0), 20_000)).gradient


@MODELS
def test_the_hidden_word_gradient_is_exact_but_for_its_straight_through_bias(shape):
    tiny = Tiny(*shape)
    exact = jax.jit(jax.grad(tiny.hidden_word_objective))(tiny.parameters)
    found = hidden_word_gradients(tiny, entity_samples=1)

    def without_neighbours_weights(gradient):
        table, shared = gradient
        return table.weights[..., 2:, :], table.bias, shared

    assert_unbiased(without_neighbours_weights(found), without_neighbours_weights(exact))
    assert bias(f"straight-through entities, {shape[0]}", found, exact) > 0.9


@pytest.mark.parametrize(("name", "samples"), [("the mean of 8 entities", 8), ("mean entities", 0)])
def test_bias_of_averaging_entities(name, samples):
    tiny = Tiny("block")
    exact = jax.jit(jax.grad(tiny.hidden_word_objective))(tiny.parameters)
    assert bias(name, hidden_word_gradients(tiny, entity_samples=samples), exact) > 0.9


def test_held_out_likelihood_equals_enumeration():
    tiny = Tiny("block", 2)
    table, shared = tiny.parameters
    shifted, exact = tiny.x - 0.75 * ON / UNITS, []
    for word, other, matrix in ((1, 0, shared.links[0]), (0, 1, shared.links[0].T)):
        neighbour = jax.nn.softmax(1.5 * tiny.x @ table.weights[other, :UNITS])
        own = neighbour @ jax.nn.softmax((shifted @ matrix + shared.unit_bias) @ tiny.x.T)
        exact.append(np.log(own @ tiny.word_terms(tiny.parameters, tiny.x, word, False)))
    batch = Batch(jnp.arange(2), jnp.zeros(2, bool), jnp.array([0, 2]), jnp.array([1, 2]))
    found = held_out_log_likelihood(tiny.space, (1, 1), tiny.parameters, 1.5, F, batch, 20_000)
    assert found == pytest.approx(np.mean(exact), abs=0.01)
