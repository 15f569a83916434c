"""What every preset's model must do. A preset added by an entry point joins by itself."""

import shutil
import unicodedata

import numpy as np
import pytest
from gensim.models import KeyedVectors

import funcsem
from eval import evaluate
from funcsem.errors import FuncsemError, UnknownWord
from funcsem.exporting import export
from funcsem.model import HasAntonymy, HasEntailment
from funcsem.space import unit_rows
from training import train
from training.preset import preset_names

ANIMALS = ["dog", "cat", "cow", "sheep", "wolf", "eagle", "duck"]

pytestmark = pytest.mark.parametrize("preset", preset_names())


@pytest.fixture
def model(preset, trained):
    return trained(preset)


def test_every_way_to_ask_gives_one_finite_symmetric_similarity(model):
    words, everything = model.vocabulary.find_all(ANIMALS), np.arange(len(model.vocabulary))
    rows = model.similarity_matrix(words, everything)
    square = model.similarity_matrix(words, words)
    assert rows.shape == (len(words), len(everything)) and np.isfinite(rows).all()
    assert np.ptp(square[np.triu_indices(len(words), 1)]) > 0
    np.testing.assert_allclose(rows[:, words], square, atol=1e-5)
    np.testing.assert_allclose(square, square.T, atol=1e-5)
    pairs = model.pair_similarities(words[:-1], words[1:])
    np.testing.assert_allclose(pairs, square.diagonal(1), atol=1e-5)
    assert model.similarity("dog", "cat") == pytest.approx(square[0, 1], abs=1e-5)
    assert model.pair_similarities(words[:0], words[:0]).shape == (0,)


def test_neighbours_are_the_best_other_words_in_order(model):
    cow = model.vocabulary.find("cow")
    others = np.delete(np.arange(len(model.vocabulary)), cow)
    expected = np.sort(model.similarity_matrix(np.array([cow]), others)[0])[::-1]
    found = model.most_similar("cow", topn=5)
    assert [score for _, score in found] == pytest.approx(expected[:5], abs=1e-5)
    assert [model.similarity("cow", w) for w, _ in found] == pytest.approx(expected[:5], abs=1e-5)
    assert len(model.most_similar("cow", topn=10**6)) == len(others)


def test_an_unknown_word_is_named_and_never_scored(model):
    assert "Sheep" in model and "sheeep" not in model and "" not in model
    with pytest.raises(UnknownWord, match=r"'sheeep'.*Did you mean 'sheep'"):
        model.most_similar("sheeep")
    with pytest.raises(UnknownWord, match="'quokka'"):
        model.similarity("dog", "quokka")


def test_optional_abilities_give_one_finite_score_a_pair(model):
    words = model.vocabulary.find_all(ANIMALS)
    assert model.vectors(words).shape[0] == len(words) and np.isfinite(model.vectors(words)).all()
    for ability, name in ((HasEntailment, "entailment"), (HasAntonymy, "antonymy")):
        if isinstance(model, ability):
            scores = getattr(model, name)(words[:-1], words[1:])
            assert scores.shape == (len(words) - 1,) and np.isfinite(scores).all()


def test_methods_take_words_as_they_take_indices(model):
    words = model.vocabulary.find_all(["wolf", "cow", "dog"])
    np.testing.assert_array_equal(model.vectors("Wolves"), model.vectors(words)[0])
    for name in ("similarity", "entailment", "antonymy"):
        if method := getattr(model, name, None):
            expected = method(words[:2], words[[2, 2]])
            assert method(["wolves", "cow"], "dog") == pytest.approx(expected, abs=1e-5)
            assert method("wolf", "dog") == pytest.approx(expected[0], abs=1e-5)


def test_a_model_saved_to_a_path_is_whole(model, tmp_path):
    model.save(str(tmp_path / "copy"))
    copy = funcsem.load(tmp_path / "copy")
    assert copy.most_similar("cow") == model.most_similar("cow")
    for key in ("preset", "settings", "corpus"):
        assert copy.stored.manifest[key] == model.stored.manifest[key]
    assert copy.stored.manifest["files"].keys() == model.stored.manifest["files"].keys()


def test_a_moved_model_gives_the_same_answers_and_holds_no_pickle(model, tmp_path):
    moved = tmp_path / unicodedata.normalize("NFD", "déplacé *")
    shutil.copytree(model.stored.path, moved)
    assert funcsem.load(moved).most_similar("cow") == model.most_similar("cow")
    assert {path.suffix for path in moved.iterdir()} <= {
        ".json",
        ".jsonl",
        ".npy",
        ".parquet",
        ".txt",
    }
    assert not any(np.load(path).dtype.hasobject for path in moved.glob("*.npy"))


def test_the_manifest_is_enough_to_train_it_again(preset, model, corpus, tmp_path):
    manifest = model.stored.manifest
    assert (manifest["preset"], manifest["corpus"]) == (preset, corpus.stored.checksum)
    again = train(preset, manifest["corpus_path"], tmp_path / "m", manifest["settings"], workers=1)
    assert again.most_similar("cow") == model.most_similar("cow")


def test_gensim_reads_its_export(model, tmp_path):
    export(model, tmp_path / "vectors.bin")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "vectors.bin", binary=True)
    cow, sheep = unit_rows(model.vectors(model.vocabulary.find_all(["cow", "sheep"])))
    assert len(theirs) == len(model.vocabulary)
    assert theirs.similarity("cow", "sheep") == pytest.approx(cow @ sheep, abs=1e-5)


def test_it_can_be_scored_on_pairs_and_norms(model):
    rows = evaluate(model, ["sample-pairs", "sample-norms"]).rows
    assert {row["benchmark"] for row in rows} == {"sample-pairs", "sample-norms"}
    for row in rows:
        assert 20 <= row["covered"] < row["total"] and row["missing"]
        assert row["low"] <= row["value"] <= row["high"]


@pytest.fixture(scope="module")
def one_sentence(articles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    sentence = next(s for s in articles[0].split("\n\n") if "The mother feeds her puppies" in s)
    (folder / "one.conllu").write_text(sentence + "\n\n", encoding="utf-8")
    return funcsem.read(folder / "one.conllu", folder / "corpus")


def test_one_sentence_is_learned_or_refused_with_the_cure(preset, one_sentence, small, tmp_path):
    settings = small(preset)
    if "min_count" in settings:
        with pytest.raises(FuncsemError, match="lower min_count"):
            train(preset, one_sentence, tmp_path / "model", {"min_count": 5})
        assert not (tmp_path / "model").exists()
        settings["min_count"] = 1
    model = train(preset, one_sentence, tmp_path / "model", settings, workers=1)
    assert np.isfinite(model.similarity("mother", "puppy")) and model.most_similar("mother")
    [pairs] = evaluate(model, "sample-pairs").rows
    assert (pairs["covered"], pairs["value"]) == (0, None)


def test_a_corpus_without_words_is_refused(preset, command, tmp_path):
    (tmp_path / "empty.conllu").touch()
    options = ("--model", preset, "--on", "sample-pairs", "--out", tmp_path / "run")
    assert "no usable sentence" in command("run", tmp_path / "empty.conllu", *options, ok=False)
    (tmp_path / "oh.conllu").write_text("1\tOh\toh\tINTJ\tUH\t_\t0\tROOT\t_\t_\n\n")
    assert "lower" in command("run", tmp_path / "oh.conllu", *options, ok=False)
    assert not (tmp_path / "run/models" / preset).exists()
