"""Everyday statements, half of them false, with every connective and quantifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eval.benchmarks.calibration import accuracy, brier, calibration_error
from eval.outcome import DEFAULT, Outcome
from funcsem.model import Model
from funcsem.truth import ask, can_answer

STATEMENTS = Path(__file__).with_suffix(".tsv")
_EXAMPLE_PAIRS = 6

Statement = tuple[str, str, bool]  # English, formula, whether it is true


def read_statements(development: bool) -> list[Statement]:
    """The odd-numbered pairs of the file for `development`, or else the even-numbered ones."""
    lines = STATEMENTS.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line[0] in "01"]
    return [
        (english, formula, truth == "1")
        for number, (truth, english, formula) in enumerate(rows)
        if (number // 2 % 2 == 0) == development
    ]


def example_statements() -> list[Statement]:
    """Pairs of the development half at even steps, whatever any model answers."""
    statements = read_statements(development=True)
    firsts = 2 * np.linspace(0, len(statements) // 2, _EXAMPLE_PAIRS, endpoint=False, dtype=int)
    return [statement for first in firsts for statement in statements[first : first + 2]]


class Statements:
    """The benchmark called `name`. Formulae are asked, so that it needs no parser."""

    methods = (DEFAULT,)

    def __init__(self, name: str) -> None:
        self.name, self.files = name, [STATEMENTS]
        self.statements = read_statements(name.endswith("-dev"))

    def score(self, model: Model, methods: Sequence[str], peers: Sequence[Model]) -> list[Outcome]:
        """The outcomes of `model`, if it has truth values. `methods` and `peers` play no part."""
        if not can_answer(model):
            return []
        items, formulae, labels = zip(*self.statements, strict=True)
        found = {a.statement: a.probability for a in ask(model, formulae, skip_unread=True)}
        scores = np.array([found.get(formula, np.nan) for formula in formulae])
        gold = np.array(labels, float)
        metrics = {
            "accuracy": accuracy,
            "auc": None,
            "brier": brier,
            "calibration-error": calibration_error,
        }
        return [
            Outcome(DEFAULT, metric, items, scores, gold, statistic=statistic)
            for metric, statistic in metrics.items()
        ]
