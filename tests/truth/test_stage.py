"""The parts of the truth stage, each against a slower or a worked answer."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression

import funcsem
from funcsem.model import Situation
from funcsem.storage import Draft
from funcsem.truth import counts as table
from funcsem.truth import is_true_of, shares
from funcsem.truth.functions import SLOTS
from funcsem.vocabulary import UNKNOWN
from training import train
from training.preset import Job
from training.truth import counting, fitting, summing
from training.truth.extraction import Source, shard_statements
from training.truth.functions import network_slots


def test_statements_are_found_with_their_force(english, tmp_path):
    said = {
        "Otters are mammals.": ("otter", "be", "mammal", Source.GENERIC, 1),
        "Whales are not fish.": ("whale", "be", "fish", Source.GENERIC, 0),
        "We saw birds such as owls.": ("owl", "be", "bird", Source.EXAMPLE, 1),
        "We saw ants and other insects.": ("ant", "be", "insect", Source.EXAMPLE, 1),
        "The cat chased a mouse.": ("cat", "chase", "mouse", Source.PARTICULAR, 1),
        "Sharks live in water.": ("shark", "live+in", "water", Source.GENERIC, 1),
        "Tables are made of wood.": ("table", "make+of", "wood", Source.GENERIC, 1),
        "Male lions have manes.": ("lion", "have", "mane", Source.SUBKIND, 1),
        "We saw the horse's tail.": ("horse", "have", "tail", Source.IMPLIED, 1),
        "Penguins cannot fly.": ("penguin", "ARG1", "fly", Source.GENERIC, 0),
    }
    (tmp_path / "a.txt").write_text("\n\n".join([*said, "Maybe pigs fly."]))
    corpus = funcsem.read(tmp_path / "a.txt", tmp_path / "corpus", english, workers=1)
    lexicon, statements, _ = shard_statements(corpus.shards[0])
    lemmas, columns = lexicon["lemma"], ("subject", "relation", "object", "source", "truth")
    found = {(lemmas[s], r, lemmas[o], *rest) for s, r, o, *rest in statements[columns].rows()}
    assert set(said.values()) - found == set()
    assert not [statement for statement in found if statement[0] == "pig"]


@given(st.lists(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 9))), min_size=1))
def test_spilled_sums_equal_those_of_a_dictionary(parts):
    expected = {}
    with TemporaryDirectory() as folder, patch.multiple(summing, ROWS_AT_ONCE=6, _SAMPLING=2):
        sums = summing.StatementSums(4, Path(folder))
        for part in parts:
            keys, values = np.array(part, int).reshape(-1, 2).T
            sums.add(summing.Statements(keys, *[values.astype("f4")] * 3, values, values))
            for key, value in part:
                expected.setdefault(key, []).append(value)
        pieces = list(sums.pieces())
    found = [row for p in pieces for row in zip(p.key, p.denied, p.sentence_for, strict=True)]
    assert found == [(key, sum(values), min(values)) for key, values in sorted(expected.items())]
    properties = [code for piece in pieces for code in set(piece.key // 4)]
    assert len(properties) == len(set(properties))


def test_counts_do_not_depend_on_when_shards_are_merged(corpus, folds, tmp_path, monkeypatch):
    monkeypatch.setattr(summing, "ROWS_AT_ONCE", 1000)
    monkeypatch.setattr(summing, "_SAMPLING", 8)
    counts, sources = counting.count_statements(corpus, folds.vocabulary, Job(Draft(tmp_path), 1))
    assert len(corpus.shards) > 2
    np.testing.assert_array_equal(counts.keys, folds.truth.counts.keys)
    np.testing.assert_allclose(counts.strengths, folds.truth.counts.strengths, atol=2e-3)
    np.testing.assert_array_equal(sources.affirming, folds.truth.sources.affirming)


def test_going_on_keeps_what_was_said_and_counts_it_once(corpus, folds, tmp_path):
    (tmp_path / "new.fol").write_text("all x.(dog(x) -> mammal(x))")
    new = funcsem.read(tmp_path / "new.fol", tmp_path / "new", workers=1)
    vocabulary, job = folds.vocabulary, Job(Draft(tmp_path), 1)
    dog, mammal = vocabulary.indices([["dog"], ["mammal"]])

    def said(counts):
        return counts.general[counts.find(dog, counts.find_properties(table.BE, mammal))]

    again, further = (
        counting.count_statements(text, vocabulary, job, start=folds)[0] for text in (corpus, new)
    )
    assert said(further) - 1 == said(again) == said(folds.truth.counts) > 0


def test_a_semantic_function_is_the_ridge_regression_without_the_subject(folds):
    truth, counts = folds.truth, folds.truth.counts
    subjects = folds.vocabulary.indices(["dog", "shark"])
    properties = counts.find_properties(table.BE, folds.vocabulary.indices(["mammal"] * 2))
    found, _ = truth.functions.of_properties(folds, counts, truth.learned, subjects, properties)
    words = np.arange(len(folds.vocabulary))
    entities = folds.vectors(words) - truth.functions.mean
    for subject, value in zip(subjects, found, strict=True):
        targets = counts.strengths_of(words, properties[0]) * truth.learned * (words != subject)
        weights = truth.functions.precision @ (entities.T @ targets)
        assert value == approx(entities[subject] @ weights, abs=1e-4)
    assert found[0] > found[1]


def test_the_slots_are_the_fields_that_the_network_infers(fds):
    owl = fds.vocabulary.require("owl")
    fields = dict(zip(SLOTS, fds.views([owl])["contexts"][0] @ network_slots(fds), strict=True))
    for slot, links in (
        ("topic", ()),
        ("predicate", ((0, "ARG1", 1),)),
        ("subject", ((1, "ARG1", 0),)),
    ):
        [expected] = fds.inference.focus_fields([Situation((UNKNOWN, owl), links, 0)])
        assert fields[slot] + bool(links) * fields["topic"] == approx(expected, abs=2e-2)


def test_weights_are_those_of_logistic_regression():
    random = np.random.default_rng(0)
    found = {"said": random.random(20_000) * 2, "expected": random.normal(size=20_000)}
    is_true = random.random(20_000) < shares.sigmoid(2 * found["said"] - found["expected"] - 2)
    weights = fitting.fit_weights(found, is_true, np.full(20_000, 50.0))
    oracle = LogisticRegression(C=1e6).fit(np.column_stack(list(found.values())), is_true)
    assert list(weights.values()) == approx([*oracle.coef_[0], *oracle.intercept_], abs=0.02)


def test_many_denials_and_affirmations_give_the_binomial_posterior():
    before = shares.prior(np.array([0.9]), np.array(0.5), np.array([0.5]))
    [after] = shares.posterior(before, np.array([3000.0]), np.array([1000.0]))
    expected = before[0] * binom.pmf(3000, 4000, 0.05 + 0.9 * shares.SHARES)
    assert before.sum() == approx(1) and after == approx(expected / expected.sum(), abs=1e-2)
    [doubted] = shares.posterior(before, np.array([2.0]), np.array([1.0]))
    assert doubted @ shares.SHARES < before[0] @ shares.SHARES


def test_a_corpus_of_one_statement_is_believed(world):
    model = world(["all x.(otter(x) -> (mammal(x) & -fly_v(x)))"])
    found = is_true_of(model, ["otter", "otter", "mammal"], ["mammal", "fly_v", "otter"])
    assert found[0] > 0.7 and max(found[1:]) < 0.3


@pytest.mark.parametrize("preset", ["hearst", "hearst-svd"])
def test_the_hearst_baselines_rank_a_kind_above_its_converse(corpus, preset, tmp_path):
    model = train(preset, corpus, tmp_path / preset, workers=1)
    kind, converse, other = model.entailment(["dog", "mammal", "dog"], ["mammal", "dog", "car"])
    assert kind > 0.1 + max(converse, other)
