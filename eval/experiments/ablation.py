"""Training and scoring every cell of a grid, and ending in one table of effects."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from eval.evaluation import evaluate
from eval.experiments import stages
from eval.experiments.ablation_results import Ablation
from eval.experiments.cells import Cell, Training, baseline_values, make_cells
from eval.experiments.effects import Scores, effect_rows
from eval.experiments.experiment import Experiment, Source, load_experiment
from eval.experiments.plan import check_corpus, find_benchmarks, make_corpus
from eval.folder import output_folder
from eval.outcome import Benchmark
from eval.provenance import benchmark_record
from eval.results import REPORT, RESULTS
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus
from funcsem.loading import load
from funcsem.model import Model
from funcsem.parallel import map_tasks
from funcsem.progress import notice
from funcsem.storage import MANIFEST, versions
from training.preset import Preset

_LOG, _HELD_OUT = "log.jsonl", "held_out_log_likelihood"


@dataclass(frozen=True)
class _Task:
    """One model, with every method that any cell asks of it."""

    training: Training
    path: Path
    methods: list[str]
    corpus: Corpus | None = None


def _held_out(model: Model) -> float | None:
    if model.stored is None or _LOG not in model.stored:
        return None
    log = map(json.loads, model.stored.file(_LOG).read_bytes().splitlines())
    return [None, *(entry[_HELD_OUT] for entry in log if _HELD_OUT in entry)][-1]


def _train_and_score(task: _Task, benchmarks: Sequence[Benchmark], workers: int | None) -> Scores:
    if isinstance(task.training.entrant, Preset) and task.corpus:
        stages.train_if_needed(task.training.entrant, task.corpus, task.path, workers)
    model = load(task.path)
    outcomes = evaluate(model, benchmarks, methods=task.methods).outcomes
    slim = {key[1:]: replace(outcome, examples=[]) for key, outcome in outcomes.items()}
    return Scores(slim, _held_out(model))


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, FuncsemError) else f"{type(error).__name__}: {error}"


def _attempt(benchmarks: Sequence[Benchmark], workers: int | None, task: _Task) -> Scores | str:
    """The scores, or why there are none. No failure of one model may stop the others."""
    try:
        return stages.contained(partial(_train_and_score, task, benchmarks, workers), task.corpus)
    except Exception as error:
        return _cause(error)


def _tasks(cells: Sequence[Cell], out: Path) -> dict[str, _Task]:
    tasks: dict[str, _Task] = {}
    for cell in cells:
        for training in cell.trainings:
            task = tasks.setdefault(training.key, _Task(training, training.path(out), []))
            task.methods.extend([method for method in cell.methods if method not in task.methods])
    return tasks


def _with_corpora(
    tasks: Mapping[str, _Task],
    experiment: Experiment,
    out: Path,
    workers: int | None,
    scheduler: str | None,
) -> Iterator[_Task | str]:
    """Each task with its corpus, which is read once, or else why that could not be read."""
    corpora: dict[str, Corpus | str] = {}
    for task in tasks.values():
        key, reading = task.training.corpus_key, task.training.reading
        if isinstance(task.training.entrant, Path):
            yield task
            continue
        if key not in corpora:
            try:
                path = out / "corpora" / key
                corpora[key] = make_corpus(experiment, reading, path, workers, scheduler)
            except FuncsemError as error:
                corpora[key] = str(error)
        corpus = corpora[key]
        yield corpus if isinstance(corpus, str) else replace(task, corpus=corpus)


def _outline(cells: Sequence[Cell], out: Path) -> list[dict[str, Any]]:
    return [
        {
            "model": cell.model,
            "condition": cell.condition,
            "change": cell.label,
            "settings": cell.changes,
            "corpus": cell.trainings[0].corpus_key,
            "folders": [training.key for training in cell.trainings],
            "stored": sum((t.path(out) / MANIFEST).is_file() for t in cell.trainings),
        }
        for cell in cells
    ]


def _recipe(
    experiment: Experiment, benchmarks: Sequence[Benchmark], tasks: Sequence[_Task], design: Any
) -> str:
    """Empty while any model is still to be trained."""
    for task in tasks:
        preset = task.training.entrant
        if isinstance(preset, Preset) and not (
            task.corpus and stages.is_trained(preset, task.corpus, task.path)
        ):
            return ""
    models = [[stages.model_identity(task.path), task.methods] for task in tasks]
    return stages.scoring_recipe(experiment, benchmarks, models, design)


def ablate(
    grid: Source,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    corpus: Any = None,
    models: Any = None,
    on: Any = None,
    methods: str | Sequence[str] | None = None,
    seeds: int | Sequence[int] | None = None,
    dry_run: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Ablation:
    """Measure the effect of each change in `grid`, and write its table and plot to `out`.

    The arguments are those of `run`. `vary`, such as `{"fds.epochs": [1, 2]}`, replaces the grid's
    own changes. `workers` models train at once; by default one does, on every core. A model that
    fails is listed in `failures`, and is tried again by the next call.
    """
    keys = {"corpus": corpus, "models": models, "benchmarks": on, "methods": methods}
    experiment = load_experiment(grid, settings, vary=vary, seeds=seeds, **keys)
    cells, out = make_cells(experiment), Path(out).absolute()
    tasks = _tasks(cells, out)
    if any(isinstance(task.training.entrant, Preset) for task in tasks.values()):
        check_corpus(experiment, out)
    benchmarks = find_benchmarks(experiment, [m for cell in cells for m in cell.methods])
    ablation = Ablation(experiment.title, _outline(cells, out), baseline_values(experiment))
    if dry_run:
        return ablation

    with output_folder(out) as folder:
        folder.check([RESULTS, REPORT])
        prepared = dict(
            zip(tasks, _with_corpora(tasks, experiment, out, workers, scheduler), strict=True)
        )
        failed = {key: cause for key, cause in prepared.items() if isinstance(cause, str)}
        ready = {key: task for key, task in prepared.items() if isinstance(task, _Task)}
        design = [[cell.title, cell.methods, cell.trainings[0].key] for cell in cells]
        recipe = partial(_recipe, experiment, benchmarks, list(ready.values()), design)
        if not failed and stages.is_scored(folder, recipe()):
            notice("Nothing has changed since the last run.")
            return Ablation.load(out / RESULTS)

        at_once = workers or 1
        attempt = partial(_attempt, benchmarks, 1 if workers else None)
        answers = map_tasks(attempt, ready.values(), workers=at_once, scheduler=scheduler)
        scores = {}
        for number, (key, answer) in enumerate(zip(ready, answers, strict=True), 1):
            if isinstance(answer, str):
                failed[key] = answer
            else:
                scores[key] = answer
            notice(f"[{number}/{len(ready)}] {key} {'failed' if key in failed else 'is scored'}")
        if not scores:
            raise FuncsemError(f"Every cell failed. The first: {next(iter(failed.values()))}")

        ablation = replace(
            ablation,
            cells=_outline(cells, out),
            rows=effect_rows(cells, scores),
            failures=[
                {"cell": cell.title, "folder": training.key, "cause": failed[training.key]}
                for cell in cells
                for training in cell.trainings
                if training.key in failed
            ],
            benchmarks={benchmark.name: benchmark_record(benchmark) for benchmark in benchmarks},
            versions=versions(),
        )
        folder.write_all(ablation.files(experiment.notice), clearing=["tables", "plots"])
        stages.record_scoring(folder, "" if failed else recipe())
    return ablation
