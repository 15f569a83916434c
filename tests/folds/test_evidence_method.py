"""The method that reads feature names: what it finds, and what it must not gain from."""

import json
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import funcsem
from eval.properties import METHODS, NormsBenchmark, infer_properties
from eval.properties.feature_names import opening, read_name
from eval.properties.protocol import Round, protocol_for
from eval.properties.study import Study
from eval.properties.view import View
from eval.properties.words import find_concepts
from funcsem.vectors import VectorModel

EVIDENCE = METHODS["evidence"]
HELD_OUT = np.arange(0, 100, 5)


@pytest.fixture(scope="module")
def norms(sample_norms):
    return protocol_for(sample_norms).norms


@pytest.fixture(scope="module")
def view(sample_model, norms):
    return View(sample_model, find_concepts(sample_model.vocabulary, norms.concepts))


@pytest.fixture(scope="module")
def scores(norms, view):
    return Study(norms, [view]).predict(EVIDENCE, HELD_OUT)


@pytest.fixture(scope="module")
def unseen(norms):
    return ~np.delete(norms.values, HELD_OUT, axis=0).any(axis=0)


@pytest.mark.parametrize(
    ("name", "label", "word", "negated", "opens"),
    [
        ("has_wings", "have", "wing_n", False, "has"),
        ("hasWings", "poss-of", "wing_n", False, "has"),
        ("made of metal", "make of", "metal_n", False, "made of"),
        ("a_bird", "be", "bird_n", False, "a"),
        ("behaviour_-_flies", "ARG1-of", "fly_v", False, "flies"),
        ("is_not_red", "ARG1-of", "red_a", True, "is"),
        ("used_for_cutting", "with-of", "cut_v", False, "used for"),
    ],
)
def test_a_name_is_read_as_a_formula(sample_model, name, label, word, negated, opens):
    formula = read_name(name, sample_model.vocabulary)
    assert (label, sample_model.vocabulary.require(word)) in formula.links
    assert (formula.negated, opening(name)) == (negated, opens)


def test_it_finds_features_that_no_known_concept_has(norms, scores, unseen):
    owners = norms.values[HELD_OUT][:, unseen].argmax(axis=0)
    assert np.mean(scores[:, unseen].argmax(axis=0) == owners) > 0.6  # chance is 0.05


@pytest.mark.parametrize("name", ["evidence", "stacked", "ridge", "equation-2", "modads-nn"])
def test_scrambling_the_held_out_norms_changes_nothing(norms, view, name):
    values = norms.values.copy()
    values[HELD_OUT] = np.random.default_rng(0).permuted(values[HELD_OUT], axis=1)
    true, scrambled = (
        Study(replace(norms, values=v), [view]).predict(METHODS[name], HELD_OUT)
        for v in (norms.values, values)
    )
    assert np.array_equal(true, scrambled)


@pytest.fixture(scope="module")
def with_decoys(norms, view):
    """Scores of the real features, of a twin of each, and of names that mean nothing.

    The decoys belong to no concept, and so look just like features of a held-out one.
    """
    twins = [f"{name}_(decoy)" for name in norms.features]
    names = (*norms.features, *twins, *(f"has_zq{letter}" for letter in "abcdefghij"))
    values = np.pad(norms.values, ((0, 0), (0, len(names) - len(twins))))
    study = Study(replace(norms, features=names, values=values), [view])
    return np.split(study.predict(EVIDENCE, HELD_OUT), [len(twins), 2 * len(twins)], axis=1)


def test_a_name_never_scores_higher_for_being_unseen(with_decoys, unseen):
    real, twins, _ = with_decoys
    assert real[:, unseen] == approx(twins[:, unseen], rel=1e-4)
    assert np.all(real[:, ~unseen] > twins[:, ~unseen])


def test_meaningless_decoys_stay_out_of_the_top_ten(with_decoys):
    real, _, meaningless = with_decoys
    assert np.all(meaningless.max(axis=1) < np.sort(real)[:, -10])


def test_it_is_a_row_of_each_model_that_it_draws_on(sample_model, sample_norms):
    other = copy(sample_model)
    other.kind, other.name = "other", "another kind"
    plain = VectorModel(sample_model.vocabulary, sample_model.space)
    protocol = replace(protocol_for(sample_norms), rounds=[Round([HELD_OUT], [HELD_OUT + 1])])
    benchmark, models = NormsBenchmark("sample", protocol), [sample_model, plain, other]
    first, none, second = (benchmark.score(model, ["evidence"], models) for model in models)
    assert none == [] and first == second
    assert set(first[0].notes["draws-on"]) == {sample_model.name, other.name}
    with pytest.raises(funcsem.FuncsemError, match="FoLDS or an FDS model"):
        infer_properties(plain, "goat", sample_norms, method="evidence")


def test_names_in_another_language_leave_it_the_neighbours(norms, view, unseen):
    foreign = replace(norms, features=tuple(f"特徴{i}" for i in range(len(norms.features))))
    best = Study(foreign, [view]).predict(EVIDENCE, HELD_OUT).argmax(axis=1)
    assert np.mean(norms.values[HELD_OUT, best] > 0) > 0.7


@pytest.mark.parametrize("method", ["default", "evidence"])
def test_the_properties_of_a_word_without_norms(cli, sample_model, sample_norms, method):
    asking = ("properties", sample_model.stored.path, "goat", "--norms", sample_norms)
    found = json.loads(cli(*asking, "--method", method, "--json").stdout)
    assert "an_animal" in [entry["feature"] for entry in found]
    assert len(found) == 10 and {entry["value"] for entry in found} == {None}
