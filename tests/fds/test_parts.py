"""Parts of the user's own: the manual's example, and what a stored model may import."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import funcsem
from eval import evaluate
from funcsem.errors import FuncsemError
from training import train

MANUAL = (Path(__file__).parents[2] / "docs" / "fds-parts.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r'```(\w+)(?: title="(.+)")?\n((?s:.*?))```', MANUAL)


def test_the_manual_rebuilds_another_model_without_changing_ours(corpus, tmp_path, monkeypatch):
    for _, title, code in BLOCKS:
        if title:
            (tmp_path / title).write_text(code, encoding="utf-8")
    (tmp_path / "corpus").symlink_to(corpus.path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    [example] = [code for language, title, code in BLOCKS if language == "python" and not title]
    exec(example, names := {})
    model = names["model"]
    assert evaluate(model, "sample-pairs").value(model.name, "sample-pairs") > 0.4
    assert model.log_likelihood("cow eat grass") > model.log_likelihood("grass eat cow")

    with pytest.raises(FuncsemError, match="your own estimator, lo:Variational"):
        train(model, corpus, "further")
    asking = f"""
import sys, funcsem
model = funcsem.load({str(model.stored.path)!r})
model.most_similar("cow")
assert "jax" not in sys.modules
try:
    model.log_likelihood("cow eat grass")
except funcsem.FuncsemError as error:
    print(error, "lo" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", asking], capture_output=True, text=True)
    assert re.search(r"lo:\w+\. Import or define it.*False", printed.stdout), printed.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"estimator": "hidden-wrod"}, "hidden-word"),
        ({"network": "nowhere:Net"}, "Cannot import nowhere:Net"),
        ({"options": {"betta": 1}}, "betta"),
        ({"optimiser": 3}, "not an Optax optimiser"),
    ],
)
def test_a_wrong_part_is_refused_by_name(changes, message, corpus, tmp_path):
    with pytest.raises(funcsem.FuncsemError, match=message):
        train("fds", corpus, tmp_path / "m", changes)
