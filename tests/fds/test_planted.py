"""Training on graphs sampled from a known model finds that model again."""

import jax
import numpy as np
import pytest
from scipy.special import expit, rel_entr, softmax

from funcsem.fds.model import FdsModel, choice_frequencies
from funcsem.fds.parameters import Predicates
from funcsem.fds.situations import coupling
from funcsem.graphs.encoding import EncodedCorpus, WordGraphs
from funcsem.model import Situation
from funcsem.vocabulary import UNKNOWN, Vocabulary
from training.fds.checkpoints import Checkpoints
from training.fds.log import TrainingLog
from training.fds.loop import Run
from training.fds.settings import FdsSettings

KINDS, WORDS, GRAPHS = 4, 16, 20_000
KIND = np.arange(WORDS) % KINDS


def triples(links, unit_bias, table, frequencies):
    """P(verb, subject, object) in a model whose entities have one unit on."""
    subjects, objects = (matrix + unit_bias for matrix in links)
    entities = softmax(unit_bias[:, None, None] + subjects[:, :, None] + objects[:, None, :])
    choices = expit(table.weights.T - table.bias) * frequencies
    choices /= choices.sum(axis=1, keepdims=True)
    return np.einsum("xyz,xv,ys,zo->vso", entities, choices, choices, choices, optimize=True)


def planted_triples():
    """Four units, each with four words that are true of it, and a favourite subject and object."""
    links = [3 * np.roll(np.eye(KINDS), shift, axis=1) for shift in (1, 2)]
    table = Predicates(8 * np.eye(KINDS)[KIND], np.full(WORDS, 4))
    return triples(links, np.zeros(KINDS), table, np.linspace(1, 2, WORDS))


def learned_subjects(model, estimator):
    """P(subject | verb), as the estimator's objective defines it."""
    if estimator == "hidden-word":
        slots = [Situation((verb, UNKNOWN), ((0, "ARG1", 1),), 1) for verb in range(WORDS)]
        return softmax(model.inference.log_choices(slots, np.arange(WORDS)), axis=1)
    table, shared = model.parameters
    frequencies = choice_frequencies(model.vocabulary)
    pairs = triples(map(coupling, shared.links), shared.unit_bias, table, frequencies).sum(axis=2)
    return pairs / pairs.sum(axis=1, keepdims=True)


def sampled_corpus(folder):
    joint = planted_triples()
    drawn = np.random.default_rng(0).choice(joint.size, GRAPHS, p=joint.ravel())
    word = np.stack(np.unravel_index(drawn, joint.shape), axis=1).ravel().astype(np.int32)
    head, label = np.repeat(3 * np.arange(GRAPHS), 2), np.tile([0, 1], GRAPHS)
    graphs = WordGraphs(word, word < 0, np.arange(len(word)) // 3, head, label, head + 1 + label)
    np.savez(folder / "graphs", **graphs._asdict())
    vocabulary = Vocabulary(list(map(str, range(WORDS))), ["n"] * WORDS, np.bincount(word))
    return EncodedCorpus(vocabulary, ["ARG1", "ARG2"], [folder / "graphs.npz"])


@pytest.mark.parametrize("estimator", ["hidden-word", "four-term"])
def test_training_recovers_a_planted_model(estimator, tmp_path):
    settings = FdsSettings(
        estimator=estimator,
        graphs="svo",
        subsample=0,
        dimensions=8,
        cardinality=1,
        initialisation="random",
        initial_scale=0.5,
        initial_bias=1,
        sharpness=2,
        learning_rate=0.3,
        link_learning_rate=0.3,
        epochs=30 if estimator == "four-term" else 10,
        batch_size=384,
        csls=0,
    )
    encoded, log = sampled_corpus(tmp_path), TrainingLog(tmp_path / "log.jsonl", None)
    run = Run(encoded, settings, log, Checkpoints(tmp_path / "checkpoints"))
    parameters = jax.device_get(run.train(run.start()).parameters)
    model = FdsModel.build(encoded.vocabulary, encoded.labels, parameters, settings.model_dump())

    words = np.arange(WORDS)
    nearest = np.argsort(-model.similarity_matrix(words, words), axis=1)[:, :KINDS]
    assert (KIND[nearest] == KIND[:, None]).all()

    pairs = planted_triples().sum(axis=2)
    subjects = pairs / pairs.sum(axis=1, keepdims=True)
    error = rel_entr(subjects, learned_subjects(model, estimator)).sum()
    assert error < 0.1 * rel_entr(subjects, pairs.sum(axis=0)).sum()
