"""The trained model on the built-in sample, and the `explain` command."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import funcsem
from folds.contexts import pack, unpack
from folds.counting.summing import COUNTS, summed
from folds.explain import Explainer
from funcsem.model import HasAntonymy, HasEntailment, HasLinkEvidence, HasVectors
from training import train


@given(st.tuples(*(st.integers(0, 2**bits - 1) for bits in (22, 7, 2, 2, 30))))
def test_a_context_survives_packing(fields):
    predicate, via, slot, other, filler = fields
    key = np.array([pack(predicate, slot, other, filler, via)], dtype=np.int64)
    assert tuple(field[0] for field in unpack(key)) == fields


@given(st.lists(st.tuples(st.integers(-2, 3), *[st.integers(0, 5)] * 5)))
def test_summing_agrees_with_polars(rows):
    types = (pl.Int32, pl.Int64, pl.Float32, pl.Float32, pl.UInt32, pl.UInt32)
    schema = dict(zip(("word", "context", *COUNTS), types, strict=True))
    tuples = pl.DataFrame(rows, schema=schema, orient="row")
    expected = tuples.group_by("word", "context", maintain_order=True).agg(
        pl.col(COUNTS[:2]).sum(), pl.col(COUNTS[2:]).min()
    )
    assert summed(tuples).equals(expected)


@pytest.mark.parametrize("low_rank", [False, True])
def test_pairs_and_tables_agree_and_are_symmetric(sample_model, low_rank):
    model = funcsem.load(sample_model.stored.path)
    model.scoring = model.scoring._replace(low_rank_score=low_rank)
    words = np.random.default_rng(0).integers(0, 200, 40)
    table = model.similarity_matrix(words, words)
    left, right = (grid.ravel() for grid in np.meshgrid(words, words, indexing="ij"))
    assert table == approx(table.T, abs=1e-5)
    assert table.ravel() == approx(model.pair_similarities(left, right), abs=1e-5)
    everything = model.similarity_matrix(words[:2], np.arange(len(model.vocabulary)))
    assert everything[:, words] == approx(table[:2], abs=1e-5)
    overlaps = np.abs(model.complex_similarity(words, words)).ravel()
    assert overlaps == approx(model.entailment(left, right), abs=1e-5)


def test_it_has_every_ability_and_sensible_neighbours(sample_model):
    for ability in (HasVectors, HasEntailment, HasAntonymy, HasLinkEvidence):
        assert isinstance(sample_model, ability)
    assert sample_model.similarity("cow", "sheep") > sample_model.similarity("cow", "hammer")


@pytest.mark.parametrize("preset", ["folds", "folds-paper"])
def test_shards_and_workers_do_not_change_the_model(tmp_path, sample_corpus, sample_text, preset):
    split = funcsem.read(sample_text, tmp_path / "split", {"shard_size": 200_000}, workers=1)
    assert len(split.shards) > 2
    one = train(preset, sample_corpus, tmp_path / "one", {"dimensions": 8}, workers=1)
    many = train(preset, split, tmp_path / "many", {"dimensions": 8}, workers=2)
    words = np.arange(100)
    assert many.vocabulary.lemmas == one.vocabulary.lemmas
    assert many.complex_similarity(words, words) == approx(
        one.complex_similarity(words, words), abs=1e-5
    )
    first, second = (Explainer(m).similarity("penguin", "eagle").opposed[0] for m in (one, many))
    assert (first.left, first.right) == (second.left, second.right)


def test_asking_a_model_loads_no_compiler(sample_model):
    script = (
        "import sys, funcsem; funcsem.load(sys.argv[1]).most_similar('dog');"
        "assert not {'numba', 'jax'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, sample_model.stored.path], check=True)


def test_explain_gives_contexts_with_their_sentences(cli, sample_model):
    found = json.loads(
        cli("explain", sample_model.stored.path, "penguin", "eagle", "--json").stdout
    )
    [flying] = [reason for reason in found["opposed"] if reason["context"] == "fly(#)"]
    assert "cannot fly" in flying["left"]["sentence"] and flying["left"]["positive"] == 0
    assert "flies" in flying["right"]["sentence"] or "fly" in flying["right"]["sentence"]
    shares = [reason["share"] for reason in found["shared"]]
    assert len(shares) == 5 and shares == sorted(shares, reverse=True)


def test_explain_a_property(cli, sample_model, sample_norms):
    asking = ("explain", sample_model.stored.path, "owl", "--norms", sample_norms, "--property")
    text = cli(*asking, "Has wings").stdout
    assert "has_wings ranks" in text and "poss(wing, #)" in text and "Shared contexts:" in text
    assert "Did you mean 'has_wings'" in cli(*asking, "has_wigns", ok=False).stderr


def test_explain_says_what_is_wrong(cli, sample_model):
    assert "--property" in cli("explain", sample_model.stored.path, "owl", ok=False).stderr
    with pytest.raises(funcsem.FuncsemError, match="has not learned 'zzz'"):
        Explainer(sample_model).similarity("owl", "zzz")
    with pytest.raises(funcsem.FuncsemError, match="not a FoLDS model"):
        Explainer(Path(__file__).parents[1] / "cases" / "vectors.txt")


def test_explain_follows_a_corpus_that_has_moved(model_of, sample_corpus, tmp_path, capsys):
    model = model_of(["dog(rex) & old(rex)", "cat(tom) & old(tom)"])
    moved = shutil.move(model.stored.manifest["corpus_path"], tmp_path / "moved")
    assert Explainer(model).similarity("dog", "cat").shared[0].left.sentence is None
    assert "--corpus" in capsys.readouterr().err
    reason = Explainer(model, moved).similarity("dog", "cat").shared[0]
    assert (reason.context, reason.right.sentence) == ("old(#)", "cat(tom) & old(tom)")
    with pytest.raises(funcsem.FuncsemError, match="not the corpus"):
        Explainer(model, sample_corpus.path)
