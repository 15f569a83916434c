"""Predicting held-out concepts with a model, and choosing a method's settings and cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eval.outcome import DEFAULT
from eval.properties import metrics
from eval.properties.method import Method, Task
from eval.properties.methods import CONTENDERS, METHODS, find_method
from eval.properties.norms import Norms
from eval.properties.protocol import Folds
from eval.properties.testimony import Testimony, hear
from eval.properties.view import View
from funcsem.model import Model

MIN_KNOWN = 2
_CUTS = np.unique(np.geomspace(1, 10_000, 51).round().astype(int))


@dataclass(frozen=True)
class Choice:
    """A method with every setting fixed."""

    name: str
    method: Method
    top: int | None  # how many features the cut keeps; None for the cut of the method's paper

    def cut(self, scores: np.ndarray) -> np.ndarray:
        if self.top is None:
            return self.method.published_cut(scores)
        return metrics.cut(metrics.ranks(scores), self.top)

    def describe(self) -> dict[str, Any]:
        return {"inference": self.name, **self.method.settings.model_dump(), "top": self.top}


class Study:
    """Norms as one or more models see them. The views may have further rows, for other words."""

    def __init__(self, norms: Norms, views: Sequence[View]) -> None:
        self.norms = norms
        self.views = views
        self.covered = np.any([view.covered for view in views], axis=0)
        self._predictions: dict[tuple[object, ...], np.ndarray] = {}

    @cached_property
    def _testimony(self) -> Testimony:
        return hear(self.views, self.norms.features)

    def usable(self, method: Method, folds: Folds) -> Folds:
        """The folds without the concepts that cannot be predicted."""
        if method.uses_model:
            folds = [fold[self.covered[fold]] for fold in folds]
        return [f for f in folds if len(f) and len(self.known(method, f)) >= MIN_KNOWN]

    def known(self, method: Method, unknown: np.ndarray) -> np.ndarray:
        rows = np.setdiff1d(np.arange(len(self.norms.concepts)), unknown)
        return rows[self.covered[rows]] if method.uses_model else rows

    def predict(self, method: Method, unknown: np.ndarray) -> np.ndarray:
        """The only place where a method meets the norms, and it gets the known concepts' alone."""
        known = self.known(method, unknown)
        values = self.norms.values[known]
        if method.reads_names:
            task = Task(self.views, known, unknown, values, self._testimony)
            return method.predict(task, method.settings)
        # A listed feature that no known concept has must belong to a held-out one. So that no
        # method gains from that, such features are withheld from it, and ranked last.
        seen = values.any(axis=0)
        of_seen = method.predict(Task(self.views, known, unknown, values[:, seen]), method.settings)
        lowest = of_seen.min(axis=1, keepdims=True, initial=0)
        scores = np.repeat(lowest, len(seen), axis=1)
        scores[:, seen] = of_seen
        return scores

    def choose(self, spelling: str, tuning: Folds) -> Choice:
        """What `spelling` stands for once it is tuned on `tuning`."""
        if spelling != DEFAULT:
            return self._best({spelling.partition(":")[0]: find_method(spelling)}, tuning)
        if is_paper_folds(self.views[0].model):
            return Choice("equation-2", METHODS["equation-2"], None)
        return self._best({name: METHODS[name] for name in CONTENDERS}, tuning)

    def choose_as_published(self, spelling: str, tuning: Folds) -> Choice:
        """The settings with the best Spearman under the cut of the method's paper, if any."""
        method = find_method(spelling)
        gold = metrics.ranks(self._gold(method, tuning))

        def merit(variant: Method) -> float:
            scores = variant.published_cut(self._tuning_scores(variant, tuning))
            return float(metrics.correlation(gold, metrics.ranks(scores)).sum())

        return Choice(spelling.partition(":")[0], max(method.variants(), key=merit), None)

    def _best(self, methods: Mapping[str, Method], tuning: Folds) -> Choice:
        """The method, settings and cut with the highest sum of cut Spearman and MAP."""
        candidates = []
        for name, method in methods.items():
            gold = self._gold(method, tuning)
            gold_ranks = metrics.ranks(gold)
            for variant in method.variants():
                scores = self._tuning_scores(variant, tuning)
                top, spearman = _best_cut(gold_ranks, metrics.ranks(scores))
                merit = spearman + metrics.average_precision(gold, scores).sum()
                candidates.append((merit, Choice(name, variant, top)))
        return max(candidates, key=lambda candidate: candidate[0])[1]

    def _gold(self, method: Method, folds: Folds) -> np.ndarray:
        return self.norms.values[[row for fold in self.usable(method, folds) for row in fold]]

    def _tuning_scores(self, method: Method, folds: Folds) -> np.ndarray:
        scores = [self.recall(method, fold) for fold in self.usable(method, folds)]
        return np.concatenate([np.empty((0, len(self.norms.features))), *scores])

    def recall(self, method: Method, unknown: np.ndarray) -> np.ndarray:
        """`predict`, remembered: tuning and scoring often ask the same."""
        key = method.predict, method.settings, unknown.tobytes()
        if key not in self._predictions:
            self._predictions[key] = self.predict(method, unknown)
        return self._predictions[key]


def is_paper_folds(model: Model) -> bool:
    return (model.stored.manifest.get("preset") if model.stored else model.name) == "folds-paper"


def _best_cut(gold_ranks: np.ndarray, ranking: np.ndarray) -> tuple[int, float]:
    """The best k, and its total Spearman. The curve is smoothed, for it rests on few concepts."""
    size = ranking.shape[1]
    cuts = [*_CUTS[: np.searchsorted(_CUTS, size)].tolist(), size]
    totals = [metrics.correlation(gold_ranks, metrics.cut(ranking, k)).sum() for k in cuts]
    smooth = np.convolve(np.pad(totals, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    return cuts[smooth.argmax()], float(smooth.max())
