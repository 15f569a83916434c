from pathlib import Path

import numpy as np
import pytest

from funcsem.space import Space, SpaceSettings
from funcsem.vectors import VectorModel
from funcsem.vocabulary import Vocabulary


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """No test reaches a real host, or sees the user's data or cache, unless it asks for data."""
    monkeypatch.setenv("FUNCSEM_OFFLINE", "1")
    monkeypatch.setenv("FUNCSEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("FUNCSEM_DATA", raising=False)


@pytest.fixture
def published(real_data, no_downloads, monkeypatch):
    """The folder of real benchmarks, which FUNCSEM_DATA then points to."""
    monkeypatch.setenv("FUNCSEM_DATA", str(real_data))
    return real_data / "benchmarks"


@pytest.fixture
def put_data(no_downloads, monkeypatch, tmp_path):
    """Write a made-up benchmark file into a FUNCSEM_DATA of the test's own."""
    monkeypatch.setenv("FUNCSEM_DATA", str(tmp_path / "data"))

    def put(name, text):
        path = tmp_path / "data" / "benchmarks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return put


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parents[1] / "cases"


@pytest.fixture(scope="session")
def make_model():
    """A vector model of these words, with random vectors unless they are given."""

    def make(words, vectors=None, name="random", seed=0, kind=VectorModel, tags=None, counts=None):
        if vectors is None:
            vectors = np.random.default_rng(seed).normal(size=(len(words), 12))
        counts = np.arange(len(words), 0, -1) if counts is None else counts
        vocabulary = Vocabulary(words, tags or [""] * len(words), counts)
        model = kind(vocabulary, Space.build(np.array(vectors), vocabulary.counts, SpaceSettings()))
        model.name = name
        return model

    return make
