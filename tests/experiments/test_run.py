import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from eval import run
from eval.experiments import sample
from eval.experiments.experiment import BUILT_IN, load_experiment
from eval.experiments.plan import make_plan
from funcsem.errors import FuncsemError
from funcsem.runtime.parallel import in_subprocess
from funcsem.storage import Work, output_folder
from training.preset import preset_names

pytestmark = pytest.mark.usefixtures("no_plots")


def made(out):
    """When each stage was last written."""
    files = [*out.glob("**/manifest.json"), out / "results.json"]
    names = [path.parent.name if path.stem == "manifest" else path.stem for path in files]
    return {name: path.stat().st_mtime_ns for name, path in zip(names, files, strict=True)}


def test_a_run_redoes_only_what_changed(experiment, tmp_path):
    out, pairs, text = tmp_path / "out", tmp_path / "pairs.tsv", tmp_path / "text.conllu"
    shutil.copy(sample.PAIRS, pairs)
    shutil.copy(experiment["corpus"], text)
    experiment |= {"corpus": text, "benchmarks": pairs, "models": ["ppmi-svd", "twin"]}
    experiment["settings"] |= {"twin.preset": "ppmi-svd", "twin.dimensions": 4}
    first = run(experiment, out)

    def redone(changes=None):
        before = made(out)
        run(experiment, out, changes)
        return {name for name, moment in made(out).items() if moment != before.get(name)}

    assert redone() == set()
    assert run(experiment, out).rows == first.rows
    assert redone({"twin.dimensions": 5}) == redone() == {"twin", "results"}
    pairs.write_text(pairs.read_text() + "cow\tpig\t1\n")
    assert redone() == {"results"}
    (out / "report.html").unlink()
    assert redone() == {"results"} and (out / "report.html").is_file()
    (out / "models/twin/units.npy").write_bytes(b"damaged")
    assert redone() == {"twin"}
    text.write_text(text.read_text().replace("\tdog\t", "\thound\t"))
    assert redone() == {"corpus", "ppmi-svd", "twin", "results"}


def test_seeds_and_trained_models_join_a_run(experiment, tmp_path):
    results = run(experiment, tmp_path / "a", seeds=[3, 5])
    assert [model["settings"]["seed"] for model in results.models.values()] == [3, 5]
    assert results.seeds[0]["models"] == ["ppmi-svd", "ppmi-svd-seed5"]
    models = ["ppmi-svd", tmp_path / "a/models/ppmi-svd-seed5"]
    again = run(
        experiment,
        tmp_path / "b",
        {"ppmi-svd.seed": 3},
        corpus=tmp_path / "a/corpus",
        models=models,
    )
    assert [row["value"] for row in again.rows] == [row["value"] for row in results.rows]


def test_paths_are_relative_to_the_file(animals, tmp_path, monkeypatch):
    home = tmp_path / "my [files] é"
    (home / "texts").mkdir(parents=True)
    shutil.copy(animals, home / "texts")
    shutil.copy(sample.PAIRS, home / "pairs.tsv")
    (home / "small.toml").write_text('preset = "ppmi-svd"\ndimensions = 4')
    content = 'corpus = "texts/*.conllu"\nmodels = "small.toml"\nbenchmarks = "pairs:pairs.tsv"\n'
    content += "[settings.small]\nmin-count = 2"
    (home / "it.toml").write_text(content, encoding="utf-8-sig", newline="\r\n")
    monkeypatch.chdir(tmp_path)
    settings = run("my [files] é/it.toml", "out").models["small"]["settings"]
    assert (settings["dimensions"], settings["min_count"]) == (4, 2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ppmi-svd.dimenzions": 3}, "ppmi-svd: .*Did you mean 'dimensions'"),
        ({"ppmi-svd.dimensions": 0}, "dimensions = 0"),
        ({"ppmi-svt.dimensions": 3}, "Did you mean 'ppmi-svd'"),
        ({"fds.epochs": 3}, "fds is not among"),
        ({"read.fration": 0.5}, "read: .*Did you mean 'fraction'"),
        ({"dimenzions": 3}, "Did you mean 'dimensions'"),
        ({"models": ["ppmi-svd", "fold"]}, "Did you mean 'folds'"),
        ({"models": ["ppmi-svd", "ppmi-svd"]}, "is taken"),
        ({"models": ["ppmi-svd", "lost/vectors.txt"]}, "does not exist"),
        ({"models": [".."], "...preset": "folds"}, "cannot be the name"),
        ({"benchmarks": ["simlx"]}, "Did you mean 'simlex'"),
        ({"benchmarks": ["lost.tsv"]}, r"lost\.tsv"),
        ({"benchmarks": [3]}, "not a benchmark"),
        ({"methods": ["ridge"]}, "no method of these benchmarks"),
        ({"benchmarks": "sample-norms", "equation-2.m": 3}, "equation-2: .*called 'm'"),
        ({"corpus": "lost"}, "no file or folder lost"),
        ({"corpus": 3}, "in quotes"),
        ({"corpus": []}, "no corpus"),
        ({"seeds": 0}, "from 1 to 100"),
        ({"seeds": 2, "ppmi-svd.seed": 4}, "seeds"),
    ],
)
def test_a_mistake_is_refused_before_any_work(changes, message, experiment, tmp_path):
    with pytest.raises(FuncsemError, match=message):
        run(experiment, tmp_path / "out", changes)
    assert not (tmp_path / "out").exists()


def test_other_benchmarks_keep_only_the_file_s_methods_that_they_take(experiment, tmp_path):
    experiment |= {"benchmarks": ["sample-norms", "sample-pairs"], "methods": ["ridge", "related"]}
    rows = run(experiment, tmp_path / "out", on="sample-pairs").rows
    assert {row["method"] for row in rows} == {"default", "related"}
    with pytest.raises(FuncsemError, match="no method of these benchmarks"):
        run(experiment, tmp_path / "asked", on="sample-pairs", methods="ridge")


def test_missing_data_is_found_before_any_work(experiment, tmp_path, monkeypatch):
    for name, value in {"DATA": tmp_path, "CACHE": tmp_path, "OFFLINE": 1}.items():
        monkeypatch.setenv(f"FUNCSEM_{name}", str(value))
    with pytest.raises(FuncsemError, match="Get it from"):
        run(experiment, tmp_path / "out", on=["sample-pairs", "simlex"])
    assert not (tmp_path / "out").exists()


def test_the_output_folder_is_guarded(experiment, tmp_path):
    busy = output_folder(tmp_path / "busy", Work.of("other work", "other"))
    with busy, pytest.raises(FuncsemError, match="Another funcsem"):
        run(experiment, tmp_path / "busy")
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(FuncsemError, match="not made by funcsem"):
        run(experiment, tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
    with pytest.raises(FuncsemError, match="is the corpus"):
        run(experiment, tmp_path, corpus=tmp_path)
    assert not list(tmp_path.glob("**/corpus"))


def test_the_command_names_the_line_of_a_mistake(cli, tmp_path):
    (tmp_path / "it.toml").write_text('corpus = "sample"\n[settings]\nfds.epocs = 2\n')
    message = cli("run", "it.toml", "--out", "out", ok=False, cwd=tmp_path).stderr
    assert "it.toml, line 3" in message and "Did you mean 'epochs'" in message


@pytest.mark.parametrize("name", sorted(BUILT_IN))
def test_built_in_files_are_valid(name):
    plan = make_plan(load_experiment(name))
    assert plan.trains
    if name == "simplewiki":
        assert set(preset_names()) - plan.models.keys() == {"fds-large"}


def test_simplewiki_gives_every_column_of_the_readmes_table():
    columns = {"simlex", "wordsim-sim", "gs2011", "relpron-dev", "bless", "mcrae"}
    assert columns <= set(load_experiment("simplewiki").benchmarks)


def test_picking_models_drops_the_settings_of_the_others(experiment):
    assert list(make_plan(load_experiment(experiment, models=["fds"])).models) == ["fds"]


def test_a_large_corpus_trains_apart_to_the_same_model(experiment, tmp_path, monkeypatch):
    here = run(experiment, tmp_path / "here")
    monkeypatch.setattr("eval.experiments.stages._SMALL_CORPUS", 0)
    monkeypatch.setattr("eval.experiments.stages.train", None)  # this process must not train
    assert run(experiment, tmp_path / "apart").rows == here.rows
    assert json.loads((tmp_path / "apart/results.json").read_bytes())["rows"] == here.rows


def test_a_stage_apart_reports_its_errors_and_its_death():
    with pytest.raises(ZeroDivisionError):
        in_subprocess(partial(divmod, 1, 0))
    with pytest.raises(FuncsemError, match="ended early"):
        in_subprocess(lambda: os.kill(os.getpid(), signal.SIGKILL))


def test_a_stage_apart_can_start_from_a_daemon_as_a_dask_worker_is(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert in_subprocess(os.getppid) == os.getpid()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stage_apart_is_told_when_its_caller_stops(stop, tmp_path):
    script = """
import signal, sys, time
from pathlib import Path
from funcsem.runtime.parallel import in_subprocess
def stage():
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(Path("saved").touch()))
    Path("started").touch()
    time.sleep(60)
signal.signal(signal.SIGINT, signal.default_int_handler)
in_subprocess(stage)
"""
    caller = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE)
    while not (tmp_path / "started").exists() and caller.poll() is None:
        time.sleep(0.05)
    caller.send_signal(stop)
    caller.communicate()  # returns when the stage, which shares the stream, has ended too
    assert (tmp_path / "saved").exists()
