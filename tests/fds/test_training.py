"""Whole training runs: repeatable, resumable, and the same on any number of devices."""

import json
import os
import signal
import socket
import subprocess
import time

import numpy as np
import pytest

import funcsem
from eval import evaluate
from funcsem.errors import FuncsemError
from training import train
from training.fds import loop
from training.fds.step import compiled_steps


def leaves(model):
    return [array for array in model.parameters.values() if array.any()]


def assert_equal(first, second):
    for one, other in zip(leaves(first), leaves(second), strict=True):
        np.testing.assert_array_equal(one, other)


def assert_close(first, second):
    """Rounding can flip a sampled unit, so a few weights may differ by more than it."""
    for one, other in zip(leaves(first), leaves(second), strict=True):
        assert np.linalg.norm(one - other) <= 0.01 * np.linalg.norm(one)


def read_log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def train_command(executable, corpus, out, settings):
    options = [part for name, value in settings.items() for part in ("--set", f"{name}={value}")]
    return [executable, "train", "fds", str(corpus.path), "--out", str(out), *options]


def with_devices(count):
    flag = f"--xla_force_host_platform_device_count={count}"
    return os.environ | {"XLA_FLAGS": flag, "JAX_PLATFORMS": "cpu"}


def test_the_large_preset_learns_from_its_random_start(corpus, small, tmp_path):
    model = train("fds-large", corpus, tmp_path / "m", small | {"epochs": 20, "candidates": 128})
    assert model.shape["network"] == "deep"
    assert evaluate(model, "sample-pairs").value("m", "sample-pairs") > 0.5


def test_an_automatic_min_count_bounds_the_vocabulary(model, corpus, small, tmp_path, monkeypatch):
    monkeypatch.setattr("training.fds.fitting.MOST_WORDS", 100)
    quick, counts = small | {"epochs": 0, "truth": False}, model.vocabulary.counts
    bounded = train("fds", corpus, tmp_path / "auto", quick)
    least = bounded.stored.manifest["auto"]["min_count"]
    assert len(bounded.vocabulary) == (counts >= least).sum() <= 100 < (counts >= least - 1).sum()
    chosen = train("fds", corpus, tmp_path / "chosen", quick | {"min_count": least - 1})
    assert len(chosen.vocabulary) > 100


def test_a_long_four_term_run_has_more_decay_and_a_lower_rate(corpus, tmp_path, monkeypatch):
    def trained(name, **settings):
        return train("fds-paper", corpus, tmp_path / name, {"epochs": 1} | settings)

    short = trained("short")
    steps, rates = read_log(short.stored.path)[-1]["step"], short.stored.manifest["auto"]
    monkeypatch.setattr("training.fds.sizes._STEADY_STEPS", steps / 4)
    long = trained("long")
    wanted = {"decay": 4 * rates["decay"], "learning_rate": rates["learning_rate"] / 2}
    assert {name: long.stored.manifest["auto"][name] for name in wanted} == pytest.approx(wanted)
    assert_equal(trained("chosen", **{name: rates[name] for name in wanted}), short)
    assert np.abs(long.parameters["weights"]).mean() < np.abs(short.parameters["weights"]).mean()


def test_training_raises_the_held_out_likelihood(model):
    log = read_log(model.stored.path)
    assert log[-1][loop.HELD_OUT] > log[0][loop.HELD_OUT] + 0.1
    assert log[-1]["loss"] < log[1]["loss"]
    assert all(record["graphs_per_second"] > 0 for record in log[1:])


def test_the_seed_decides_the_model_and_the_step_compiles_once(model, corpus, small, tmp_path):
    before = compiled_steps(True)._cache_size()
    assert_equal(train("fds", corpus, tmp_path / "again", small), model)
    other = train("fds", corpus, tmp_path / "other", small | {"seed": 1})
    assert not np.allclose(other.parameters["weights"], model.parameters["weights"], atol=0.01)
    assert compiled_steps(True)._cache_size() <= before + 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_same_model(
    number, model, corpus, small, tmp_path, monkeypatch, caplog
):
    steps = []

    def signalling_steps(*arguments):
        first = int(arguments[2].step)
        steps.extend(range(first, first + arguments[-1]))
        if 50 in steps[first:]:
            signal.raise_signal(number)
        return compiled_steps(True)(*arguments)

    monkeypatch.setattr(loop, "compiled_steps", lambda _: signalling_steps)
    with pytest.raises(loop.Stopped, match="Run the same command to resume"):
        train("fds", corpus, tmp_path / "model", small)
    assert_equal(train("fds", corpus, tmp_path / "model", small), model)
    assert steps == list(range(len(steps))), "no step is repeated or left out"
    logged = [
        [line["step"] for line in read_log(f)] for f in (tmp_path / "model", model.stored.path)
    ]
    assert logged[0] == logged[1]
    assert not caplog.records, "no library warns the user"


def test_a_killed_run_resumes_to_the_same_model(model, corpus, small, executable, tmp_path, capsys):
    settings = small | {"checkpoint_steps": 8}
    process = subprocess.Popen(train_command(executable, corpus, tmp_path / "model", settings))
    checkpoints = tmp_path / "model.funcsem-partial" / "scratch" / "checkpoints"
    while process.poll() is None and not any(p.name.isdigit() for p in checkpoints.glob("*")):
        time.sleep(0.01)
    process.kill()
    process.wait()
    with pytest.raises(FuncsemError, match="was not finished"):
        funcsem.load(tmp_path / "model")
    assert_equal(train("fds", corpus, tmp_path / "model", settings), model)
    assert "Resuming from step" in capsys.readouterr().err


def test_divergence_stops_the_run_and_keeps_the_last_good_checkpoint(
    corpus, small, tmp_path, monkeypatch
):
    def diverging_steps(plan, constants, state, batches, rates, steps):
        rates = rates._replace(rows=rates.rows * np.float32(np.inf if state.step >= 40 else 1))
        return compiled_steps(True)(plan, constants, state, batches, rates, steps)

    monkeypatch.setattr(loop, "compiled_steps", lambda _: diverging_steps)
    with pytest.raises(FuncsemError, match=r"diverged.*learning_rate.*checkpoint of step 40"):
        train("fds", corpus, tmp_path / "model", small | {"checkpoint_steps": 20})
    assert not (tmp_path / "model").exists()


def test_four_devices_agree_with_one(model, corpus, small, executable, tmp_path):
    command = train_command(executable, corpus, tmp_path / "model", small)
    subprocess.run(command, env=with_devices(4), check=True)
    assert_close(funcsem.load(tmp_path / "model"), model)


def test_two_processes_agree_with_one(model, corpus, small, executable, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = train_command(executable, corpus, tmp_path / "m", small | {"checkpoint_steps": 100})
    command += ["--coordinator", address, "--processes", "2", "--process-id"]
    processes = [subprocess.Popen([*command, rank], env=with_devices(2)) for rank in "01"]
    try:
        assert [process.wait(timeout=240) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    assert_close(funcsem.load(tmp_path / "m"), model)


def test_the_posters_model_learns_from_a_random_start_and_answers(corpus, tmp_path):
    model = train("fds-paper", corpus, tmp_path / "m", tensorboard=tmp_path / "board")
    log = read_log(tmp_path / "m")
    assert log[-1][loop.HELD_OUT] > log[0][loop.HELD_OUT] + 0.1
    assert evaluate(model, "sample-pairs").value("m", "sample-pairs") > 0.4
    strengths = np.linalg.svd(model.parameters["links"], compute_uv=False) / model.module.space.gain
    assert strengths.max() < 1.201
    for situation in model.sample_situations(64):
        assert [word[-2:] for word in situation.words] == ["_n", "_v", "_n"]
    assert model.log_likelihood("cow eat grass") > model.log_likelihood("grass eat cow")
    [events] = (tmp_path / "board").iterdir()
    assert b"held_out" in events.read_bytes()
