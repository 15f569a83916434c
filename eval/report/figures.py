"""The plots of the report."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from eval.outcome import DEFAULT
from eval.output import plots
from eval.output.plots import Curve, Mark, Plot, Point
from eval.output.writers import Score
from eval.provenance import training_log
from eval.results import Results, score_of
from eval.scoring.calibration import reliability
from funcsem.model import Model
from funcsem.vocabulary import UNKNOWN

_SIMILARITY = ("wordsim-sim", "simlex", "simlex-nouns", "similarity-dev")
_RELATEDNESS = ("wordsim-rel", "men-test", "men-dev")
_CURVES = {
    "held_out_log_likelihood": "Held-out log-likelihood",
    "loss": "Training loss",
    "graphs_per_second": "Graphs a second",
}
_PLANE_WORDS = ("hot_a", "large_a", "win_v", "dog", "good_a", "apple", "bird", "water")
_LEAST_OPPOSITION = 0.25  # of the greatest magnitude
_PLANES, _PLANE_CANDIDATES, _NEAREST, _MOST_OPPOSED = 4, 5000, 5, 4


@runtime_checkable
class HasComplexPlane(Protocol):
    def complex_similarity(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray: ...


def colours(results: Results) -> dict[str, str]:
    return {name: plots.colour(index) for index, name in enumerate(results.model_names)}


def scores(results: Results) -> Plot | None:
    shades, panels = colours(results), {}
    for line, rows in results.headlines().items():
        marks = [Mark(model, score_of(row), shades[model]) for model, row in rows.items()]
        panels[f"{line.benchmark} ({line.metric})"] = marks
    return plots.interval_plot(panels) if panels else None


def training(results: Results, models: Sequence[Model]) -> Plot | None:
    shades = colours(results)
    panels: dict[str, list[Curve]] = {title: [] for title in _CURVES.values()}
    for model in models:
        log = training_log(model.stored)
        for key, title in _CURVES.items():
            if points := [(e["step"], e[key]) for e in log if e.get(key) is not None]:
                steps, values = zip(*points, strict=True)
                panels[title].append(Curve(model.name, steps, values, shades[model.name]))
    panels = {title: curves for title, curves in panels.items() if curves}
    return plots.curve_plot(panels, "step") if panels else None


def similarity_against_relatedness(results: Results) -> Plot | None:
    rows = {line.benchmark: rows for line, rows in results.headlines().items()}
    across, up = (
        next((n for n in names if n in rows), "") for names in (_RELATEDNESS, _SIMILARITY)
    )
    if not (across and up):
        return None
    points = [
        Point(model, score_of(rows[across].get(model)), score_of(rows[up].get(model)), shade)
        for model, shade in colours(results).items()
    ]
    points = [point for point in points if None not in (point.x.value, point.y.value)]
    labels = f"relatedness ({across})", f"similarity ({up})"
    return plots.scatter_plot({"": points}, *labels) if points else None


def reliability_diagram(results: Results) -> Plot | None:
    """For each benchmark whose items are probabilities of statements, a curve a model."""
    shades = colours(results)
    panels: dict[str, list[Curve]] = {}
    for key, outcome in results.outcomes.items():
        has_probabilities = (key.method, key.metric) == (DEFAULT, "brier")
        if has_probabilities and outcome.gold is not None and outcome.covered.any():
            stated, observed, counts = reliability(outcome.scores, outcome.gold)
            curve = Curve(key.model, stated, observed, shades[key.model], counts)
            panels.setdefault(key.benchmark, []).append(curve)
    return plots.reliability_plot(panels) if panels else None


def _plane(model: Model, word: int, common: np.ndarray) -> list[Point]:
    """The most opposed words and the nearest others, among common ones of its part of speech."""
    assert isinstance(model, HasComplexPlane)
    vocabulary = model.vocabulary
    others = np.array(
        [i for i in common if i != word and vocabulary.tags[i] == vocabulary.tags[word]]
    )
    if not len(others):
        return []
    values = model.complex_similarity(np.array([word]), others)[0]
    is_opposed = values.imag > values.real
    similarities = model.similarity_matrix(np.array([word]), others)[0]
    # The angle of a value near zero is noise.
    is_clear = is_opposed & (values.imag > _LEAST_OPPOSITION * np.abs(values).max())
    opposed = [i for i in np.argsort(-values.imag) if is_clear[i]][:_MOST_OPPOSED]
    nearest = [i for i in np.argsort(-similarities) if not is_opposed[i]][:_NEAREST]
    shades = dict.fromkeys(opposed, plots.colour(1)) | dict.fromkeys(nearest, plots.colour(0))
    labels = {i: vocabulary.lemmas[others[i]].replace("+", " ") for i in shades}
    return [
        Point(labels[i], Score(values[i].real), Score(values[i].imag), shade)
        for i, shade in shades.items()
    ]


def complex_plane(models: Sequence[Model], words: Sequence[str]) -> Plot | None:
    """Equation 1's similarity from each chosen word to others, for the first model that has it."""
    model = next((model for model in models if isinstance(model, HasComplexPlane)), None)
    if not isinstance(model, Model):
        return None
    vocabulary = model.vocabulary
    common = np.argsort(-vocabulary.counts, kind="stable")[:_PLANE_CANDIDATES]
    chosen = [index for index in map(vocabulary.resolve, words or _PLANE_WORDS) if index != UNKNOWN]
    if not words:
        chosen = list(dict.fromkeys([*chosen, *common]))[:_PLANES]
    panels = {f"{model.name}: {vocabulary[word]}": _plane(model, word, common) for word in chosen}
    labels = "real part (agreement)", "imaginary part (opposition)"
    return plots.scatter_plot(panels, *labels, origin=True) if panels else None


def all_figures(results: Results, models: Sequence[Model], words: Sequence[str]) -> dict[str, Plot]:
    """Each plot that these models and benchmarks allow, under its file name."""
    figures = {
        "scores": scores(results),
        "training": training(results, models),
        "similarity-relatedness": similarity_against_relatedness(results),
        "reliability": reliability_diagram(results),
        "complex-plane": complex_plane(models, words),
    }
    return {name: plot for name, plot in figures.items() if plot}
