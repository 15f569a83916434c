"""Cross-validated property inference as a benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from eval.outcome import Outcome
from eval.properties import metrics
from eval.properties.methods import DEFAULT, METHODS, find_method
from eval.properties.protocol import Folds, Protocol, Round, protocol_for
from eval.properties.study import Choice, Study
from eval.properties.view import View, find_concepts
from funcsem.model import Model

PUBLISHED = "spearman-published"
_METRICS = ("spearman", "spearman-dense", "map", "precision-at-k")


@dataclass
class NormsBenchmark:
    name: str
    source: str | Path = "mcrae"
    development: bool = False  # score the tuning concepts, and no others

    @cached_property
    def protocol(self) -> Protocol:
        protocol = protocol_for(self.source)
        tuning = protocol.rounds[0].tuning
        return Protocol(protocol.norms, [Round(tuning, tuning)]) if self.development else protocol

    def score(self, model: Model, methods: Sequence[str], peers: Sequence[Model]) -> list[Outcome]:
        norms = self.protocol.norms
        view = View(model, find_concepts(model.vocabulary, norms.concepts))
        return [
            outcome
            for spelling in _spelt_out(methods)
            for outcome in cross_validate(Study(norms, [view]), spelling, self.protocol.rounds)
        ]


def McRae(development: bool = False) -> NormsBenchmark:
    """`mcrae` (folds 1 to 9), or `mcrae-dev` (fold 0)."""
    return NormsBenchmark("mcrae-dev" if development else "mcrae", development=development)


def norms_benchmark(path: str | Path) -> NormsBenchmark:
    """A user's norms, read at once so that a mistake in them is found before any work."""
    benchmark = NormsBenchmark(Path(path).stem, Path(path).absolute())
    benchmark.protocol  # noqa: B018
    return benchmark


def _spelt_out(methods: Sequence[str]) -> list[str]:
    methods = [methods] if isinstance(methods, str) else methods
    groups = {"all": [DEFAULT, *METHODS]}
    return list(dict.fromkeys(name for asked in methods for name in groups.get(asked, [asked])))


def cross_validate(study: Study, spelling: str, rounds: Sequence[Round]) -> list[Outcome]:
    """Every metric of one method. A method of the FoLDS paper's table is also run as published."""
    plan = [(study.choose(spelling, tuning), scored) for tuning, scored in rounds]
    outcomes = _outcomes(study, spelling, plan)
    if spelling != DEFAULT and (figure := find_method(spelling).published) is not None:
        plan = [(study.choose_as_published(spelling, tuning), scored) for tuning, scored in rounds]
        same = _outcomes(study, spelling, plan)[0]
        notes = same.notes | {"published": figure}
        outcomes.append(
            Outcome(spelling, PUBLISHED, same.items, same.scores, None, same.missing, notes)
        )
    return outcomes


def _outcomes(study: Study, spelling: str, plan: Sequence[tuple[Choice, Folds]]) -> list[Outcome]:
    norms = study.norms
    parts = ("all", "seen", "unseen")
    results = {(p, m): np.full(len(norms.concepts), np.nan) for p in parts for m in _METRICS}
    examples = {}
    for choice, folds in plan:
        for fold in study.usable(choice.method, folds):
            gold, scores = norms.values[fold], study.recall(choice.method, fold)
            kept = choice.cut(scores)
            seen = np.delete(norms.values, fold, axis=0).any(axis=0)
            for part, columns in zip(parts, (np.ones_like(seen), seen, ~seen), strict=True):
                if (rows := gold[:, columns].any(axis=1)).any():
                    block = np.ix_(rows, columns)
                    for name, value in metrics.measure(
                        gold[block], scores[block], kept[block]
                    ).items():
                        results[part, name][fold[rows]] = value
            for row, predicted in zip(fold, scores, strict=True):
                examples[row] = _example(study, row, predicted)
    rows = np.sort(np.concatenate([fold for _, folds in plan for fold in folds]))
    items = [norms.concepts[row] for row in rows]
    missing = [norms.concepts[row] for row in rows if row not in examples]
    shown = [examples[row] for row in sorted(examples)]
    notes = plan[0][0].describe()
    return [
        Outcome(
            spelling,
            name,
            items,
            results["all", name][rows],
            missing=missing,
            notes=notes | {part: _mean(results[part, name]) for part in parts[1:]},
            examples=shown if name == "spearman" else [],
        )
        for name in _METRICS
    ]


def _mean(values: np.ndarray) -> float | None:
    return None if np.isnan(values).all() else float(np.nanmean(values))


def _example(study: Study, row: int, scores: np.ndarray) -> dict[str, Any]:
    def ranked(values: np.ndarray, top: int | None) -> list[str]:
        above = np.flatnonzero(values > min(values.min(), 0))
        order = above[np.argsort(-values[above], kind="stable")[:top]]
        return [study.norms.features[column] for column in order]

    return {
        "concept": study.norms.concepts[row],
        "predicted": ranked(scores, 15),
        "true": ranked(study.norms.values[row], None),
    }
