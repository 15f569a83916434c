"""Runs the code blocks of docs/examples.md, in order, with the sample as the user's files."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import funcsem
from eval.datasets import whereabouts
from eval.experiments import sample
from eval.experiments.sample.parse import articles as written_articles

PAGE = Path(__file__).parents[2] / "docs" / "examples.md"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
ARTICLES = 24
MAMMALS = {"lion", "cat", "wolf", "bear", "fox", "dog"}


def write_texts(folder, articles):
    """Plain text if there is a parser, and otherwise its parse."""
    if parser := os.environ.get("FUNCSEM_SPACY_MODEL"):
        (folder / "en_core_web_sm").symlink_to(parser)
        texts = {f"{title}.txt": " ".join(sentences) for title, sentences in written_articles()}
    else:
        texts = {f"{number}.conllu": article for number, article in enumerate(articles)}
    for number, (name, text) in enumerate(list(texts.items())[: 2 * ARTICLES]):
        path = folder / ("my-texts" if number < ARTICLES else "more-texts") / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


def install(folder):
    """What `pip install -e .` does for the entry points, without touching the environment."""
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    record = folder / f"{project['name']}-{project['version']}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\n")
    (record / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
            for group, points in project["entry-points"].items()
        )
    )


def test_the_examples(articles, executable, tmp_path):
    write_texts(tmp_path, articles)
    shutil.copy(sample.PAIRS, tmp_path / "my-pairs.tsv")
    shutil.copy(sample.NORMS, tmp_path / "my-norms.tsv")
    path = os.pathsep.join([str(Path(executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(tmp_path)}
    interpreters = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    answers = {}
    for language, title, code in BLOCK.findall(PAGE.read_text(encoding="utf-8")):
        if title:
            (tmp_path / title).write_text(code, encoding="utf-8")
            if title == "pyproject.toml":
                install(tmp_path)
        elif "--norms mcrae" not in code or whereabouts("mcrae-norms") != "absent":
            command = [*interpreters[language], code]
            done = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            answers[code] = done

    def answer(words):
        return next(done for code, done in answers.items() if words in code)

    assert MAMMALS & set(re.findall(r"[a-z]+", answer("tiger --top").stdout))
    assert "cows eat grass" in answer("funcsem ask").stdout.lower()
    assert float(answer("answer.probability").stdout.split()[-1]) > 0.5
    first, second = (funcsem.load(tmp_path / name) for name in ("my-fds", "my-fds-2"))
    assert "apple" in second and set(first.vocabulary.lemmas) < set(second.vocabulary.lemmas)
    assert "an_animal" in answer("goat --norms my-norms").stdout
    table = (tmp_path / "my-ablation/tables/effects.tex").read_text(encoding="utf-8")
    assert re.search(r"contexts = surface & .* & 3 \\\\", table)
    assert "binary:NegativeSampling" in answer("--out estimators").stdout
    notebook = answer("ablation.latex()")
    assert table in notebook.stdout and "Training" not in notebook.stderr
    assert re.search(r"lsa.*\n(.*\n)*odd-one-out", answer("OddOneOut()").stdout)
    results = json.loads((tmp_path / "my-run/results.json").read_bytes())
    assert results["models"]["lsa"]["settings"]["dimensions"] == 10
    assert [(row["model"], row["covered"]) for row in results["rows"]] == [("folds", 4), ("lsa", 4)]
