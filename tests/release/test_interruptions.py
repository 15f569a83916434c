"""A run is killed, runs out of disk, or meets another. Run again, it gives the same result."""

import json
import resource
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

import funcsem
from funcsem.errors import FuncsemError

MODELS = ("folds", "word2vec-2", "ppmi-svd")

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture(scope="module")
def arguments(animals, small):
    settings = [f"--set={m}.{name}={value}" for m in MODELS for name, value in small(m).items()]
    models = [f"--model={model}" for model in MODELS]
    return ["run", animals, *models, *settings, "--on=sample-pairs", "--workers=1", "--out"]


def rows(out):
    return json.loads((out / "results.json").read_bytes())["rows"]


@pytest.fixture
def expected(arguments, command, tmp_path):
    command(*arguments, tmp_path / "undisturbed")
    return rows(tmp_path / "undisturbed")


def test_killed_in_each_stage(arguments, expected, executable, command, tmp_path):
    out = tmp_path / "out"
    signs = ["corpus.funcsem-partial/.recipe"]
    signs += [f"models/{model}.funcsem-partial/.recipe" for model in MODELS[:2]]
    for sign in [*signs, "results.json"]:  # the last is written before the report is drawn
        with subprocess.Popen([executable, *arguments, out], stderr=subprocess.DEVNULL) as running:
            while not (out / sign).exists():
                assert running.poll() is None
                time.sleep(0.002)
            running.send_signal(signal.SIGSTOP)
            try:
                assert "Another funcsem is writing" in command(*arguments, out, ok=False)
            finally:
                running.kill()
        if sign in signs:
            with pytest.raises(FuncsemError, match="was not finished"):
                funcsem.load(out / sign.partition(".")[0])
    assert not (out / "report.html").exists()
    command(*arguments, out)
    assert rows(out) == expected and (out / "report.html").is_file()
    assert not list(out.rglob("*.funcsem-partial"))


@contextmanager
def files_limited_to(size):
    """Writes past the limit fail part-way, in every library, as they do on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("job", ["read", *MODELS, "word2vec-svo", "fds", "eval", "export"])
def test_a_full_disk(job, animals, corpus, trained, small, command, contents, tmp_path):
    if job == "read":
        arguments = ["read", animals, "--workers=1"]
    elif job == "eval":
        arguments = ["eval", trained("folds").stored.path, "--on=sample-pairs"]
    elif job == "export":
        arguments = ["export", trained("folds").stored.path]
    else:
        settings = (f"--set={name}={value}" for name, value in small(job).items())
        arguments = ["train", job, corpus.path, *settings, "--workers=1"]
    whole, out = tmp_path / "whole" / "it", tmp_path / "full" / "it"
    command(*arguments, "--out", whole)
    sizes = sorted(map(len, contents(whole.parent).values()))
    for size in (0, sizes[len(sizes) // 2] // 2, sizes[-1] - 1):
        with files_limited_to(size):
            message = command(*arguments, "--out", out, ok=False)
        assert "File too large" in message and "Make room" in message
        assert not (out.is_file() or any(out.glob("manifest.json")) or any(out.glob("*.html")))
    command(*arguments, "--out", out)
    first, second = contents(whole.parent), contents(out.parent)
    timed = {"it/manifest.json", "it/log.jsonl"}
    assert first.keys() == second.keys()
    assert [name for name in first.keys() - timed if first[name] != second[name]] == []
