"""Every command, option and setting that a message or a page suggests is one that exists."""

import re
from pathlib import Path

import pytest
import typer

from eval.experiments.experiment import Experiment, load_experiment
from eval.experiments.plan import make_plan
from funcsem.graphs.reading.settings import ReadSettings
from funcsem_cli import build_app
from training.preset import find_preset, preset_names

ROOT = Path(__file__).parents[2]
PACKAGES = ("funcsem", "folds", "training", "eval", "funcsem_cli")
SOURCES = [path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py"))]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUOTED = re.compile(r'(?:`|: |"  )funcsem ([a-z]+)\b([^`"\n]*)')
BLOCK = re.compile(r"^```(?:sh|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def suggestions(path):
    text = path.read_text("utf-8")
    typed = re.findall(r"funcsem ([a-z]+)\b([^|&\n]*)", "".join(BLOCK.findall(text)))
    return [(path.name, *command) for command in QUOTED.findall(text) + typed]


def test_suggested_commands_have_the_suggested_options():
    commands = typer.main.get_command(build_app()).commands
    suggested = [each for path in SOURCES + PAGES for each in suggestions(path)]
    assert len(suggested) > 30
    for file, name, rest in suggested:
        assert name in commands, file
        known = {o for option in commands[name].params for o in option.opts + option.secondary_opts}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= {*known, "--help"}, (file, name)


def test_suggested_settings_exist():
    known = {*ReadSettings.model_fields, *Experiment.model_fields}
    known.update(*(dict(find_preset(name).settings) for name in preset_names()))
    for path in SOURCES:
        assert set(re.findall(r"--set (?:[\w-]+\.)?([a-z_]+)=", path.read_text("utf-8"))) <= known


@pytest.mark.parametrize("target", ["", "read."])
def test_the_readers_advice_holds_in_a_run(target):
    changes = {
        f"{target}{name}": "mine" for name in ("spacy_model", "grammar", "ace", "text_field")
    }
    reading = make_plan(load_experiment("sample", changes)).reading
    assert list(reading.values()).count("mine") == len(changes)
