"""Every version must open what earlier ones stored. `make_fixtures.py` wrote these folders."""

import json
import runpy
import shutil
from importlib.metadata import entry_points
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest

import funcsem
from eval import Results
from funcsem.errors import FuncsemError
from funcsem.storage import FORMAT
from training import train

fixtures = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("make_fixtures.py"))))


@pytest.fixture(params=[path.name for path in sorted(fixtures.FORMATS.glob("[0-9]*"))])
def folder(request):
    return fixtures.FORMATS / request.param


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


def test_todays_format_has_a_model_of_each_kind():
    stored = (fixtures.FORMATS / str(FORMAT) / name for name in fixtures.SETTINGS)
    ours = {p.name for p in entry_points(group="funcsem.models") if p.dist.name == "funcsem"}
    assert {funcsem.load(path).kind for path in stored} == ours


def test_the_corpus_opens_and_trains(folder, expected, tmp_path):
    assert fixtures.corpus_answers(folder) == expected["corpus"]
    assert "dog" in train("folds", folder / "corpus", tmp_path, {"dimensions": 4}, workers=1)


@pytest.mark.parametrize("name", fixtures.SETTINGS)
def test_a_model_gives_the_answers_that_it_gave(name, folder, expected):
    model = funcsem.load(folder / name)
    model.stored.verify()
    answers = fixtures.model_answers(model)
    for question, values in expected[name].items():
        assert answers[question] == pytest.approx(values, rel=1e-3, abs=1e-4), question


def test_folds_finds_its_sentences_in_the_corpus(folder, expected):
    explained = fixtures.explanation(folder)
    assert expected["explanation"] and all(text in explained for text in expected["explanation"])


def test_the_checkpoint_resumes(folder, expected, tmp_path, capsys):
    weights = fixtures.checkpoint_weights(folder, tmp_path)
    assert "Resuming from step" in capsys.readouterr().err
    assert weights == pytest.approx(expected["checkpoint"], abs=1e-5)


def test_a_damaged_checkpoint_is_refused_or_resumes_unharmed(tmp_path):
    whole = fixtures.FORMATS / str(FORMAT)
    expected, refused = json.loads((whole / "expected.json").read_bytes())["checkpoint"], 0
    files = [path for path in sorted((whole / "checkpoint").rglob("*")) if path.is_file()]
    for number, (path, cut) in enumerate(product(files, (True, False))):
        copy, content = shutil.copytree(whole, tmp_path / str(number)), path.read_bytes()
        start, middle, *end = content[: len(content) // 2], *content[len(content) // 2 :]
        damaged = start if cut else start + bytes([middle ^ 0x80, *end])
        (copy / path.relative_to(whole)).write_bytes(damaged)
        try:
            assert fixtures.checkpoint_weights(copy, copy) == pytest.approx(expected, abs=1e-5)
        except FuncsemError as error:
            assert "damaged" in str(error) and "Delete" in str(error)
            refused += 1
    assert refused


def test_the_results_open(folder, expected):
    results = Results.load(folder / "results.json")
    assert results.value("folds", "sample-pairs") == expected["score"]
