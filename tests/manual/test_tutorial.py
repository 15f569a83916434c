"""Runs docs/tutorial.md in order, and compares what it shows with what comes out."""

import re
import shlex
from pathlib import Path

import polars as pl
import pytest

import funcsem
from eval.experiments import sample
from funcsem_cli import build_app
from training import train

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
DECIMAL = re.compile(r"\d\.\d+")
LEEWAY = 0.2  # for a trained model's digits, which differ between machines


def train_as_the_demo_does():
    """Only the two models that the page uses. test_sample.py runs the whole demo."""
    corpus = funcsem.read(sample.PARSED, "funcsem-demo/corpus", workers=1)
    for name in ("folds", "fds"):
        train(name, corpus, f"funcsem-demo/models/{name}", workers=1)


def steps(tokens):
    """Each block's language, its code and the output that is shown. A file has its name instead."""
    blocks = (token for token in tokens if token.type == "fence")
    for block in blocks:
        if block.info == "python":
            yield "python", block.content, next(blocks).content
        elif block.info == "console":
            command, _, output = block.content.partition("\n")
            yield "console", command.removeprefix("$ funcsem "), output
        else:
            yield "file", block.content, block.info.split('"')[1]


def numbers(text):
    return [float(number) for number in DECIMAL.findall(text)]


def test_the_tutorial(pages, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    session, trained, pictures = {}, {}, set()
    with pl.Config():
        for language, code, shown in steps(pages[PAGE]):
            if language == "file":
                Path(shown).write_text(code, encoding="utf-8")
                continue
            if code == "demo":
                train_as_the_demo_does()
                continue
            if language == "python":
                exec(code, session)
            else:
                command, _, picture = code.partition(" > ")
                build_app()(shlex.split(command), standalone_mode=False)
                if picture:
                    shown = (PAGE.parent / "pictures" / picture).read_text(encoding="utf-8")
                    pictures.add(picture)
            printed = capsys.readouterr().out
            if Path("funcsem-demo").exists():
                assert DECIMAL.sub("#", printed).split() == DECIMAL.sub("#", shown).split(), code
                assert numbers(printed) == pytest.approx(numbers(shown), abs=LEEWAY), printed
                trained[code] = numbers(printed)
            else:
                assert printed.split() == shown.split(), code

    assert pictures == set(re.findall(r"\(pictures/(.+?)\)", PAGE.read_text(encoding="utf-8")))
    [(penguin, eagle, cow)] = [found for code, found in trained.items() if "is_bird" in code]
    assert min(penguin, eagle) > 2 * cow
