"""Cross-validated property inference as a benchmark."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eval.outcome import ALL, DEFAULT, Outcome
from eval.properties import metrics
from eval.properties.data import MIXED_NORMS
from eval.properties.methods import METHODS, find_method
from eval.properties.protocol import Folds, Protocol, Round, protocol_for
from eval.properties.study import Choice, Study
from eval.properties.view import View
from eval.properties.words import find_concepts
from funcsem.model import HasLinkEvidence, Model

PUBLISHED = "spearman-published"
_SHOWN = 15  # predicted properties a concept, in the report
_DEVELOPMENT_FOLDS = 6
_METRICS = ("spearman", "spearman-dense", "map", "precision-at-k")


class NormsBenchmark:
    methods = (DEFAULT, *METHODS)

    def __init__(self, name: str, protocol: Protocol, description: str = "") -> None:
        self.name, self.protocol, self.description = name, protocol, description
        self.files = protocol.files
        self._awaited: dict[tuple[str, tuple[Model, ...]], list[Outcome]] = {}

    def score(self, model: Model, methods: Sequence[str], peers: Sequence[Model]) -> list[Outcome]:
        view = self._view(model)
        asked = [name for m in methods for name in (self.methods if m == ALL else [m])]
        outcomes = []
        for spelling in dict.fromkeys(asked):
            if spelling.partition(":")[0] not in self.methods:
                continue
            if spelling == DEFAULT or not find_method(spelling).reads_names:
                outcomes += self._validated([view], spelling)
            elif isinstance(model, HasLinkEvidence):
                outcomes += self._with_peers(view, spelling, peers)
        return outcomes

    def _view(self, model: Model) -> View:
        return View(model, find_concepts(model.vocabulary, self.protocol.norms.concepts))

    def _validated(self, views: Sequence[View], spelling: str) -> list[Outcome]:
        return cross_validate(Study(self.protocol.norms, views), spelling, self.protocol.rounds)

    def _with_peers(self, view: View, spelling: str, peers: Sequence[Model]) -> list[Outcome]:
        """Draw also on the first peer of each other kind that can be asked about links."""
        able: list[Model] = [peer for peer in peers if isinstance(peer, HasLinkEvidence)]
        witnesses = {peer.kind: peer for peer in reversed(able)}
        witnesses[view.model.kind] = view.model
        team = tuple(witnesses[kind] for kind in sorted(witnesses, reverse=True))
        # The next model to be scored is often this team's other member.
        if outcomes := self._awaited.pop((spelling, team), None):
            return outcomes
        views = [view if model is view.model else self._view(model) for model in team]
        names = {"draws-on": [model.name for model in team]}
        outcomes = [replace(o, notes=o.notes | names) for o in self._validated(views, spelling)]
        if len(team) > 1:
            self._awaited[spelling, team] = outcomes
        return outcomes


class McRae(NormsBenchmark):
    """`mcrae` scores folds 1 to 9, and `mcrae-dev` scores fold 0, on which both are tuned."""

    def __init__(self, name: str = "mcrae") -> None:
        protocol = protocol_for("mcrae")
        if name == "mcrae-dev":
            tuning = protocol.rounds[0].tuning
            protocol = replace(protocol, rounds=[Round(tuning, tuning)])
        super().__init__(name, protocol)


class MixedNorms(NormsBenchmark):
    """`mixed-norms-dev` scores six folds of the model-labelled norms, and `mixed-norms` four."""

    def __init__(self, name: str = "mixed-norms") -> None:
        protocol = protocol_for(MIXED_NORMS)
        tuning, scored = protocol.rounds[0]
        folds = [*tuning, *scored]
        part = folds[:_DEVELOPMENT_FOLDS] if name.endswith("-dev") else folds[_DEVELOPMENT_FOLDS:]
        super().__init__(name, replace(protocol, rounds=[Round(tuning, part)]))


def norms_benchmark(path: str | Path) -> NormsBenchmark:
    return NormsBenchmark(Path(path).name, protocol_for(Path(path)), "Your own feature norms")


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
    features = study.norms.features
    return {
        "concept": study.norms.concepts[row],
        "predicted": [features[column] for column in metrics.highest(scores, _SHOWN)],
        "true": [features[column] for column in metrics.highest(study.norms.values[row])],
    }
