"""Training a trained model further."""

import json

import numpy as np
import pytest

import funcsem
from funcsem.errors import FuncsemError
from training import train
from training.fds.loop import HELD_OUT

FORMULAE = "".join(
    f"exists x.exists y.({animal}(x) & {food}(y) & eat(x,y))\n"
    for animal in ("quokka", "cow", "sheep", "goat")
    for food in ("grass", "hay")
)


def held_out(model):
    lines = (model.stored.path / "log.jsonl").read_text().splitlines()
    return [record[HELD_OUT] for record in map(json.loads, lines) if HELD_OUT in record]


def test_more_epochs_start_where_the_model_ended(model, corpus, tmp_path):
    further = train(model.stored.path, corpus, tmp_path / "m", {"epochs": 1})
    assert held_out(further)[0] == pytest.approx(held_out(model)[-1], abs=1e-3)
    assert further.vocabulary.lemmas == model.vocabulary.lemmas
    assert not np.allclose(further.parameters["weights"], model.parameters["weights"])


def test_new_words_join_and_words_of_the_old_corpus_are_not_forgotten(model, tmp_path):
    (tmp_path / "new.fol").write_text(FORMULAE * 5)
    corpus = funcsem.read(tmp_path / "new.fol", tmp_path / "corpus", workers=1)
    further = train(model, corpus, tmp_path / "m")
    assert "quokka" not in model
    assert further.similarity("quokka", "sheep") > further.similarity("quokka", "car") + 0.1
    car = model.vocabulary.find("car")
    for name in ("weights", "network.contexts"):
        np.testing.assert_allclose(
            further.parameters[name][car], model.parameters[name][car], atol=1e-6
        )
    words = np.arange(200)
    before, after = (m.similarity_matrix(words, words).ravel() for m in (model, further))
    assert np.corrcoef(before, after)[0, 1] > 0.98


def test_the_parts_cannot_change(model, corpus, tmp_path):
    with pytest.raises(FuncsemError, match="has semantics = 'logistic'"):
        train(model, corpus, tmp_path / "m", {"semantics": "feedforward"})
