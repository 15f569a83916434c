"""The four-term estimator against a model small enough to enumerate, and on a planted one.

`pytest tests/fds/test_four_term.py -k bias -s` prints the bias of each approximation.
"""

import re
from functools import cache, partial
from itertools import product

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax import nnx
from jax.flatten_util import ravel_pytree
from scipy.special import expit, rel_entr, softmax

from funcsem.errors import FuncsemError
from funcsem.fds import triples
from funcsem.fds.entities import BlockEntities, GaussianEntities, GlobalEntities, PairedEntities
from funcsem.fds.messages import Graphs
from funcsem.fds.model import choice_frequencies
from funcsem.fds.module import Fds, to_arrays
from funcsem.fds.networks import BagNetwork, TiedNetwork
from funcsem.fds.packing import Layout
from funcsem.fds.rows import Rows
from funcsem.fds.semantics import FeedForward, LogisticUnit
from funcsem.fds.situations import Rbm
from funcsem.fds.sparse import tally_outer
from funcsem.fds.sums import sums_of
from funcsem.linking.encoding import EncodedCorpus, WordGraphs
from funcsem.vocabulary import Vocabulary
from training.fds.checkpoints import Checkpoints
from training.fds.estimators.base import Batch
from training.fds.estimators.four_term import FourTerm, sample_given_words
from training.fds.log import TrainingLog
from training.fds.loop import Run
from training.fds.presets import FDS_PAPER

WORDS, CENTRING = 6, 0.75
F = np.array([0.3, 0.25, 0.2, 0.12, 0.08, 0.05], np.float32)
# Verb, subject, object; −1 marks an absent node. The fourth verb is denied.
GRAPHS = np.array([[0, 1, 2], [3, 1, -1], [0, -1, 4], [5, 2, 1], [-1, -1, -1]])
DENIED = np.arange(15).reshape(5, 3) == 9
LAYOUT = Layout(GRAPHS.size, 3, (8, 8))

quickly_compiled = partial(jax.jit, compiler_options={"xla_backend_optimization_level": 0})


class Squared(LogisticUnit):
    """A user's semantic functions, which only look linear."""

    def features(self, entities):
        return entities * jnp.roll(entities, 1, axis=-1) + entities


# The entity space, the semantic functions, and their arguments
MODELS = {
    "poster": (GlobalEntities(4, 2), LogisticUnit, {"standardise": False}),
    "pairs": (PairedEntities(4, 2), LogisticUnit, {}),
    "blocks with feedforward": (BlockEntities(4, 2), FeedForward, {"hidden": 2}),
}


def build(space, semantics=LogisticUnit, arguments=(), **parts):
    makers = {"constraint": lambda: space, "situation": Rbm, "network": TiedNetwork}
    sizes = {"words": WORDS, "labels": 2, "link_centring": CENTRING, "rngs": nnx.Rngs(0)}
    return Fds(makers | {"semantics": semantics} | parts, sizes | dict(arguments))


@cache
def tiny(name):
    random, shapes = np.random.default_rng(0), nnx.eval_shape(lambda: build(*MODELS[name]))
    # With large logits, chains would mix too slowly for runs of steps to be independent.
    scale = 0.8 / shapes.semantics.gain
    return jax.tree.map(lambda p: jnp.asarray(scale * random.normal(size=p.shape), "f"), shapes)


def every_entity(space):
    """(entity, dimensions)."""
    units = np.array([x for x in product([0.0, 1.0], repeat=4) if sum(x) == 2], np.float32)
    return units if isinstance(space, GlobalEntities) else units[units[:, 0] != units[:, 2]]


def prior(model, present):
    """P(verb's entity, subject's, object's), written out literally."""
    x = every_entity(model.space)[:, : model.space.width]
    shifted, own = x - CENTRING / 2, x @ model.situation.unit_bias[...]
    first, second = (shifted @ matrix @ shifted.T + own for matrix in model.situation.links[...])
    negative_energy = (
        own[:, None, None] + present[1] * first[:, :, None] + present[2] * second[:, None]
    )
    return jax.nn.softmax(negative_energy, axis=None)


def joint(model, words, denied):
    """P(the three entities, and their words)."""
    x = every_entity(model.space)[:, : model.space.width]
    truth = jax.nn.sigmoid(model.semantics(np.arange(WORDS)[None], x))
    choices = F * truth / (truth @ F)[:, None]
    terms = [
        np.ones(len(x)) if word < 0 else 1 - truth[:, word] if no else choices[:, word]
        for word, no in zip(words, denied, strict=True)
    ]
    return jnp.einsum("vso,v,s,o->vso", prior(model, words >= 0), *terms)


@cache
def exact_gradient(name):
    def loss(model):
        graphs = zip(GRAPHS[:-1], DENIED, strict=False)
        return -sum(jnp.log(joint(model, *graph).sum()) for graph in graphs)

    return np.asarray(ravel_pytree(quickly_compiled(nnx.grad(loss))(tiny(name)))[0])


def batch_of(words, denied, rows=None):
    """With every word a candidate. Each node may have its own one of the `rows`."""
    words, denied = np.ravel(words), np.ravel(denied)
    word, unused = words.clip(0) if rows is None else rows, np.zeros((1, 16), int)
    graphs = Graphs(word, words >= 0, *[denied] * 4, unused, unused, (8, 8), 3)
    return Batch(graphs, jnp.arange(WORDS)[None], F[None], F[words])


def assert_drawn_from(exact, space, *active):
    """`active` has each slot's entities."""
    codes = every_entity(space) @ 2 ** np.arange(4)
    states = [
        ((2 ** np.asarray(units)).sum(axis=1)[:, None] == codes).argmax(1) for units in active
    ]
    shares, draws = np.zeros(exact.shape), len(active[0])
    np.add.at(shares, tuple(states), 1 / draws)
    assert (np.abs(shares - exact) < 4.5 * np.sqrt(exact / draws) + 1 / draws).all()


@pytest.mark.parametrize("name", ["poster", "pairs"])
def test_negative_situations_follow_the_rbm(name):
    model, run = tiny(name), 4_000
    space, rbm = model.space, model.situation

    def redraw(before, key):
        after = triples.redraw(key, rbm, space, before[0])
        return (after, before[0].verbs), None

    verbs = np.tile(np.arange(2, dtype=np.int32), (3 * run, 1))
    start = (triples.Triples(verbs, np.stack([verbs[: 2 * run]] * 2)), verbs)
    (last, verbs), _ = jax.lax.scan(redraw, start, jax.random.split(jax.random.key(0), 30))
    verbs, (subjects, objects) = np.asarray(verbs), np.asarray(last.arguments)
    priors = quickly_compiled(
        lambda: [prior(model, has) for has in ([1, 1, 0], [1, 1, 1], [1, 0, 1])]
    )()
    first, both, second = map(np.asarray, priors)
    assert_drawn_from(first.sum(axis=2), space, verbs[:run], subjects[:run])
    assert_drawn_from(both, space, verbs[run:-run], subjects[run:], objects[:run])
    assert_drawn_from(second.sum(axis=1), space, verbs[-run:], objects[run:])


def test_metropolis_hastings_follows_the_posterior():
    model, draws, steps = tiny("poster"), 8_000, 3
    batch = batch_of(np.tile(GRAPHS[3], draws), np.tile(DENIED[3], draws))

    @quickly_compiled
    def settle(batch):
        def move(active, key):
            chains = sample_given_words(key, model, batch, active, steps)
            return chains.active, chains.accepted.mean()

        start = jnp.tile(jnp.arange(2), (3 * draws, 1))
        return jax.lax.scan(move, start, jax.random.split(jax.random.key(0), 40))

    active, accepted = map(np.asarray, settle(batch))
    exact = np.asarray(quickly_compiled(lambda: joint(model, GRAPHS[3], DENIED[3]))())
    assert_drawn_from(exact / exact.sum(), model.space, *active.reshape(draws, 3, 2).swapaxes(0, 1))
    assert 0 < accepted[-1] < steps


def gradients(name, *, chain_a_node=True, candidates=WORDS):
    """(run, parameter): the mean estimate in each of many runs of steps, after a burn-in."""
    copies, runs, steps = 20, 50, 12
    graphs, denied = np.tile(GRAPHS, (copies, 1)), np.tile(DENIED, (copies, 1))
    # A node keeps its own chain when it has its own copy of its word's row.
    words = np.concatenate([np.arange(WORDS), graphs.ravel().clip(0)])
    whole = batch_of(graphs, denied, WORDS + np.arange(graphs.size) if chain_a_node else None)
    structure, tables, shared = nnx.split(tiny(name), Rows, ...)
    tables, estimator = jax.tree.map(lambda t: np.asarray(t)[words], tables), FourTerm()

    class BatchOfCopies(Batch):
        def weights(self):
            original = self.graphs.replace(word=jnp.asarray(words)[self.graphs.word])
            return Batch(original, *self[1:]).weights()

    def copied():
        return nnx.merge(structure, jax.tree.map(jnp.asarray, tables), shared, copy=True)

    def step(state, key):
        key, candidate_key = jax.random.split(key)
        batch = whole
        if candidates < WORDS:
            drawn = jax.random.choice(candidate_key, WORDS, (copies, candidates), p=F)
            weights = jnp.full(drawn.shape, 1 / candidates)
            batch = Batch(whole.graphs, drawn, weights, whole.own_weights.clip(1 / candidates))
        gradient, state, _ = estimator.step(key, copied(), state, BatchOfCopies(*batch))
        rows, rest = nnx.split_state(gradient, Rows, ...)
        summed = jax.tree.map(lambda table: jax.ops.segment_sum(table, words, WORDS), rows)
        return state, ravel_pytree(nnx.merge_state(summed, rest))[0] / copies

    @quickly_compiled
    def estimates(key):
        start = estimator.init(key, copied(), Layout(graphs.size, 3, (8, 8)))
        return jax.lax.scan(step, start, jax.random.split(key, (runs + 1) * steps))[1]

    return np.asarray(estimates(jax.random.key(0)))[steps:].reshape(runs, steps, -1).mean(axis=1)


@pytest.mark.parametrize("name", MODELS)
def test_the_four_terms_average_to_the_gradient_of_the_likelihood(name):
    samples, exact = gradients(name), exact_gradient(name)
    error = samples.std(axis=0) / np.sqrt(len(samples))
    assert (np.abs(samples.mean(axis=0) - exact) < 4.5 * error + 1e-5).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a chain for each word, not each node", {"chain_a_node": False}),
        ("Z(x) from 3 of 6 words", {"candidates": 3}),
    ],
)
def test_bias_of_the_approximations(name, options):
    mean, exact = gradients("poster", **options).mean(axis=0), exact_gradient("poster")
    cosine = mean @ exact / np.linalg.norm(mean) / np.linalg.norm(exact)
    size = np.linalg.norm(mean - exact) / np.linalg.norm(exact)
    print(f"\n{name}: relative bias {size:.2f}, cosine {cosine:.3f}")
    assert cosine > 0.9


@pytest.mark.parametrize(
    ("semantics", "arguments"), [(LogisticUnit, {}), (LogisticUnit, {"hidden": 2}), (Squared, {})]
)
def test_sums_over_active_units_give_the_semantic_functions_logits(semantics, arguments):
    space, words, candidates = PairedEntities(6, 3), np.arange(4), np.arange(6).reshape(2, 3)
    active = np.array([[0, 1, 2], [3, 1, 5], [0, 4, 2], [3, 4, 5]])

    @quickly_compiled
    def logits(active):
        functions, entities = build(space, semantics, arguments).semantics, space.dense(active)
        sums = sums_of(functions, space, candidates)
        added = jax.tree.map(
            jnp.add, sums.total(words, active[:, 1:]), sums.terms(words, active[:, 0])
        )
        exact = functions.own(words, entities), functions(candidates, entities)
        return ravel_pytree(sums.logits(words, added))[0], ravel_pytree(exact)[0]

    assert np.allclose(*logits(active), atol=1e-5)


@pytest.mark.parametrize("form", ["cpu", "default"])
def test_sparse_outer_products_equal_dense_ones(form, monkeypatch):
    monkeypatch.setattr(jax.lax, "platform_dependent", lambda **forms: forms[form]())
    random = np.random.default_rng(0)
    rows, columns = random.integers(3, size=(2, 9)), random.integers(5, size=(4, 9))
    amounts = random.normal(size=rows.shape)
    exact = np.einsum("ji,jir,kic->rc", amounts, np.eye(3)[rows], np.eye(5)[columns])
    found = quickly_compiled(lambda: tally_outer(rows, amounts, columns, (3, 5)))()
    assert np.allclose(found, exact, atol=1e-5)


@pytest.mark.parametrize("platform", ["cpu", "cuda"])
def test_the_lowered_step_has_no_loop_over_the_units(platform):
    space, estimator, key = GlobalEntities(400, 20), FourTerm(), jax.random.key(0)
    model = nnx.eval_shape(lambda: build(space))
    state = jax.eval_shape(lambda model: estimator.init(key, model, LAYOUT), model)
    traced = jax.jit(estimator.step).trace(key, model, state, batch_of(GRAPHS, DENIED))
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    conditions = re.findall(r"cond \{(.*?)\} do \{", text, re.DOTALL)
    limits = [int(re.search(r"dense<(\d+)> : tensor<i32>", cond)[1]) for cond in conditions]
    assert len(limits) == text.count("stablehlo.while") > 0
    assert max(limits) <= 48


class OtherSituations(Rbm):
    pass


@pytest.mark.parametrize(
    ("space", "parts", "layout", "cause"),
    [
        (GaussianEntities(4, 2), {}, LAYOUT, "GaussianEntities are not"),
        (GlobalEntities(4, 2), {"situation": OtherSituations}, LAYOUT, "train OtherSituations"),
        (GlobalEntities(4, 2), {"network": BagNetwork}, LAYOUT, "trains no network"),
        (GlobalEntities(4, 2), {}, Layout(64, 64, (8, 8, 8)), 'graphs = "svo"'),
    ],
)
def test_what_it_cannot_train_is_refused(space, parts, layout, cause):
    with pytest.raises(FuncsemError, match=cause):
        FourTerm().init(jax.random.key(0), nnx.eval_shape(lambda: build(space, **parts)), layout)


KINDS, PLANTED_WORDS, PLANTED_GRAPHS = 4, 16, 20_000
KIND = np.arange(PLANTED_WORDS) % KINDS


def word_triples(links, unit_bias, weights, bias, frequencies):
    """P(verb, subject, object) in a model whose entities have one unit on."""
    subjects, objects = (matrix + unit_bias for matrix in links)
    entities = softmax(unit_bias[:, None, None] + subjects[:, :, None] + objects[:, None, :])
    choices = expit(weights.T - bias) * frequencies
    choices /= choices.sum(axis=1, keepdims=True)
    return np.einsum("xyz,xv,ys,zo->vso", entities, choices, choices, choices, optimize=True)


def sampled_corpus(chances):
    drawn = np.random.default_rng(0).choice(chances.size, PLANTED_GRAPHS, p=chances.ravel())
    word = np.stack(np.unravel_index(drawn, chances.shape), axis=1).ravel().astype(np.int32)
    head, label = np.repeat(3 * np.arange(PLANTED_GRAPHS), 2), np.tile([0, 1], PLANTED_GRAPHS)
    graphs = WordGraphs(word, word < 0, np.arange(len(word)) // 3, head, label, head + 1 + label)
    lemmas = list(map(str, range(PLANTED_WORDS)))
    vocabulary = Vocabulary(lemmas, ["n"] * PLANTED_WORDS, np.bincount(word))
    return EncodedCorpus(vocabulary, ["ARG1", "ARG2"], [graphs])


def test_training_recovers_a_planted_model(tmp_path):
    """Four units, each with four words that are true of it, and a favourite subject and object."""
    links = [3 * np.roll(np.eye(KINDS), shift, axis=1) for shift in (1, 2)]
    frequencies = np.linspace(1, 2, PLANTED_WORDS)
    planted = word_triples(links, np.zeros(KINDS), 8 * np.eye(KINDS)[KIND], 4, frequencies)
    changes = {"dimensions": 8, "cardinality": 1, "constraint": "block", "non_negative": False}
    changes |= {"initial_scale": 0.5, "initial_bias": 1, "epochs": 30, "batch_size": 384}
    changes |= {"learning_rate": 0.3, "link_learning_rate": 0.3, "decay": 0, "held_out_nodes": 0}
    encoded, log = sampled_corpus(planted), TrainingLog(tmp_path / "log.jsonl", None)
    run = Run(encoded, FDS_PAPER.changed(changes).settings, log, Checkpoints(tmp_path / "saved"))
    module = run.train(*run.start())
    found, shifted = to_arrays(module), np.asarray(module.situation.centred(jnp.eye(8)))

    nearest = np.argsort(-np.corrcoef(found["weights"]), axis=1)[:, :KINDS]
    assert (KIND[nearest] == KIND[:, None]).all()

    rest = [found[name] for name in ("unit_bias", "weights", "bias")]
    frequencies = choice_frequencies(encoded.vocabulary.counts)
    learned = word_triples(shifted @ found["links"] @ shifted.T, *rest, frequencies)
    pairs, learned_pairs = planted.sum(axis=2), learned.sum(axis=2)
    subjects, learned_subjects = (p / p.sum(axis=1, keepdims=True) for p in (pairs, learned_pairs))
    error = rel_entr(subjects, learned_subjects).sum()
    assert error < 0.1 * rel_entr(subjects, pairs.sum(axis=0)).sum()
