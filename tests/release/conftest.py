import os
import sys
from functools import cache

import pytest

import funcsem
from funcsem.storage import CACHE
from funcsem_cli import main
from training import train
from training.preset import find_preset

_SMALL = {"dimensions": 16, "cardinality": 4, "labels": 6, "min_count": 2, "epochs": 2, "active": 8}


@pytest.fixture(scope="session")
def small():
    """The settings that make a preset train in a moment."""

    def settings(preset):
        own = dict(find_preset(preset).settings)
        return {name: value for name, value in _SMALL.items() if own.get(name)}

    return settings


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Every corpus and model here lives under an awkward path."""
    return tmp_path_factory.mktemp("mes modèles [é] 100%")


@pytest.fixture(scope="session")
def corpus(animals, home):
    return funcsem.read(animals, home / "le corpus", workers=1)


@pytest.fixture(scope="session")
def trained(corpus, home, small):
    """A preset's model, trained once."""
    return cache(lambda preset: train(preset, corpus, home / preset, small(preset), workers=1))


@pytest.fixture
def command(monkeypatch, capsys):
    """The command line in this process. It returns its output, or with `ok=False` its message."""

    monkeypatch.setenv("JAX_PLATFORMS", os.environ.get("JAX_PLATFORMS", ""))  # a question sets it

    def run(*arguments, ok=True):
        monkeypatch.setattr(sys, "argv", ["funcsem", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert (ending.value.code == 0) == ok, ending.value.code
        return printed.out if ok else str(ending.value.code)

    return run


@pytest.fixture(scope="session")
def contents():
    """Every file under a folder, but for its cache."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and CACHE not in path.relative_to(folder).parts
    }
