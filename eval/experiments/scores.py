"""One model's scores item by item, stored so that a resumed ablation need not score it again."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eval.evaluation import evaluate
from eval.outcome import Benchmark, Outcome
from eval.provenance import training_log
from eval.results import Line, json_ready
from funcsem.storage import Stored, drafting, is_current

Scores = dict[Line, Outcome]

_KIND, _FILE = "set of scores", "scores.json"
_HELD_OUT = "held_out_log_likelihood"


def score(model: Path, benchmarks: Sequence[Benchmark], methods: Sequence[str]) -> Scores:
    """Without the examples and notes, which only a full report shows."""
    return {
        Line(*key[1:]): Outcome(
            o.method, o.metric, o.items, o.scores, o.gold, statistic=o.statistic
        )
        for key, o in evaluate(model, benchmarks, methods=methods).outcomes.items()
    }


def held_out_likelihood(model: Path) -> float | None:
    """The last in the model's training log, if it has one."""
    log = [] if model.is_file() else training_log(Stored.open(model, "model"))
    return [None, *(entry[_HELD_OUT] for entry in log if _HELD_OUT in entry)][-1]


def save_scores(scores: Scores, path: Path, recipe: str) -> None:
    """A benchmark with a statistic of its own is left out, since code is never stored."""
    unstorable = {line.benchmark for line, outcome in scores.items() if outcome.statistic}
    content = [
        [line, list(outcome.items), outcome.scores, outcome.gold]
        for line, outcome in scores.items()
        if line.benchmark not in unstorable
    ]
    with drafting(path, _KIND, recipe, replace=True) as draft:
        (draft.path / _FILE).write_text(json.dumps(json_ready(content)), encoding="utf-8")


def stored_scores(path: Path, recipe: str) -> Scores:
    if not (recipe and is_current(path, _KIND, recipe)):
        return {}
    content = json.loads(Stored.open(path, _KIND).file(_FILE).read_bytes())
    return {
        Line(*line): Outcome(
            line[1], line[2], items, np.array(scores, float), gold and np.array(gold)
        )
        for line, items, scores, gold in content
    }
