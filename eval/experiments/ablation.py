"""Training and scoring every cell of a grid, and ending in one table of effects."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from eval.benchmarks import find_benchmarks, methods_taken, require_methods
from eval.experiments import stages
from eval.experiments.ablation_results import Ablation
from eval.experiments.cells import Cell, Training, baseline_values, make_cells
from eval.experiments.corpus import check_corpus, check_parser, make_corpus, not_for_training
from eval.experiments.effects import Trial, effect_rows
from eval.experiments.experiment import Source, load_experiment, locating_errors
from eval.experiments.plan import make_plan
from eval.experiments.scores import held_out_likelihood, save_scores, score, stored_scores
from eval.outcome import Benchmark
from eval.provenance import benchmark_record
from eval.results import REPORT, RESULTS
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus
from funcsem.runtime.parallel import map_tasks
from funcsem.runtime.progress import notice
from funcsem.storage import MANIFEST, Folder, Work, output_folder, versions
from training.preset import Preset


@dataclass(frozen=True)
class _Task:
    """One model, with every method that any cell asks of it."""

    training: Training
    path: Path
    methods: list[str]
    corpus: Corpus | None = None
    replace: bool = False  # whether what is at `path` may be replaced


@dataclass(frozen=True)
class _Shared:
    """What every task shares."""

    benchmarks: list[Benchmark]
    described: list[Any]
    store: Path
    workers: int | None
    together: bool  # whether other models train at the same time

    def _trial(self, task: _Task) -> Trial:
        if isinstance(task.training.spec, Preset) and task.corpus:
            stages.train_if_changed(
                task.training.spec, task.corpus, task.path, self.workers, replace=task.replace
            )
        recipe = stages.scoring_recipe([task.path], self.described, task.methods)
        scores = stored_scores(self.store / task.training.key, recipe)
        stored = {line.benchmark for line in scores}
        if unscored := [b for b in self.benchmarks if b.name not in stored]:
            methods = methods_taken(unscored, task.methods)
            scores |= stages.isolated(partial(score, task.path, unscored, methods), task.corpus)
            save_scores(scores, self.store / task.training.key, recipe)
        order = [benchmark.name for benchmark in self.benchmarks]
        scores = dict(sorted(scores.items(), key=lambda item: order.index(item[0].benchmark)))
        return Trial(scores, held_out_likelihood(task.path))

    def attempt(self, task: _Task) -> Trial | str:
        """The scores, or why there are none. No failure of one model may stop the others."""
        try:
            # A Dask worker does not inherit the environment.
            with stages.sharing_gpus(self.together):
                return self._trial(task)
        except Exception as error:
            return str(error) if isinstance(error, FuncsemError) else repr(error)


def _tasks(cells: Sequence[Cell], out: Path) -> dict[str, _Task]:
    tasks: dict[str, _Task] = {}
    for cell in cells:
        for training in cell.trainings:
            task = tasks.setdefault(training.key, _Task(training, training.path(out), []))
            task.methods.extend([method for method in cell.methods if method not in task.methods])
    return tasks


def _with_corpora(
    tasks: Mapping[str, _Task], read: Callable[[dict[str, Any], str], Corpus], folder: Folder
) -> dict[str, _Task | str]:
    """Each task with its corpus, which is read once, or else why that could not be read."""
    corpora: dict[str, Corpus | str] = {}
    prepared: dict[str, _Task | str] = dict(tasks)
    for key, task in tasks.items():
        if isinstance(task.training.spec, Path):
            continue
        if (name := task.training.corpus_key) not in corpora:
            try:
                corpora[name] = read(task.training.reading, f"corpora/{name}")
            except FuncsemError as error:
                corpora[name] = str(error)
        if isinstance(corpus := corpora[name], str):
            prepared[key] = corpus
        else:
            own = folder.may_replace(task.path)
            prepared[key] = dataclasses.replace(task, corpus=corpus, replace=own)
    return prepared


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


def _measured(cells: Sequence[Cell], benchmarks: Sequence[Benchmark]) -> list[str]:
    """What the table will hold: each model with each of its methods, and each benchmark."""
    scored = {f"{t.key} {method}" for c in cells for t in c.trainings for method in c.methods}
    return [*sorted(scored), *(benchmark.name for benchmark in benchmarks)]


def _try_all(
    tasks: Mapping[str, _Task | str], shared: _Shared, at_once: int, scheduler: str | None
) -> dict[str, Trial | str]:
    ready = {key: task for key, task in tasks.items() if isinstance(task, _Task)}
    answers: dict[str, Trial | str] = {k: c for k, c in tasks.items() if isinstance(c, str)}
    attempts = map_tasks(shared.attempt, ready.values(), workers=at_once, scheduler=scheduler)
    for key, answer in zip(ready, attempts, strict=True):
        answers[key] = answer
        verdict = f"failed: {answer}" if isinstance(answer, str) else "is scored"
        notice(f"[{len(answers)}/{len(tasks)}] {key} {verdict}")
    return answers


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
    replace: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Ablation:
    """Measure the effect of each change in `grid`, and write its table and plot to `out`.

    `settings`, `corpus`, `models`, `on`, `methods`, `seeds`, `replace` and `scheduler` are as for
    `run`. `vary`, such as `{"fds.epochs": [1, 2]}`, replaces the grid's own changes. `dry_run` only
    checks the grid and lists its cells. `workers` models train at once; by default one does, on
    every core. A model that fails is listed in `failures`, and is tried again by the next call.
    """
    keys = {"corpus": corpus, "models": models, "benchmarks": on, "methods": methods}
    experiment = load_experiment(grid, settings, vary=vary, seeds=seeds, **keys)
    with locating_errors(grid):
        cells, plan = make_cells(experiment), make_plan(experiment)
        if plan.trains:
            check_corpus(experiment, out)
        if plan.trains and not dry_run:
            check_parser(experiment, cells[0].trainings[0].reading)
        benchmarks = find_benchmarks(experiment.benchmarks)
        require_methods(benchmarks, (method for cell in cells for method in cell.methods))
    if len({benchmark.name for benchmark in benchmarks}) < len(benchmarks):
        raise FuncsemError("Two benchmarks have the same name. Rename one of their files.")
    out = Path(out).absolute()
    tasks = _tasks(cells, out)
    about = f"on {experiment.corpus_title(plan.reading)}"
    title = experiment.title or f"Ablation {about}"
    ablation = Ablation(title, _outline(cells, out), baseline_values(experiment))
    if dry_run:
        return ablation

    inputs = stages.experiment_inputs("ablate", {}, experiment, out)
    work = Work(f"an ablation {about}", inputs, _measured(cells, benchmarks))
    with output_folder(out, work, replace) as folder:
        folder.check([RESULTS, REPORT])
        excluded = not_for_training(grid, experiment, benchmarks, out)
        read = partial(
            make_corpus, experiment, folder, exclude=excluded, workers=workers, scheduler=scheduler
        )
        described = stages.describe_benchmarks(experiment, benchmarks)
        together = bool(scheduler) or (workers or 1) > 1
        shared = _Shared(benchmarks, described, out / "scores", 1 if workers else None, together)
        prepared = _with_corpora(tasks, read, folder)
        trained = [t.path for t in tasks.values() if isinstance(t.training.spec, Preset)]
        with stages.sharing_gpus(together), folder.making(*trained):
            answers = _try_all(prepared, shared, workers or 1, scheduler)
        trials = {key: trial for key, trial in answers.items() if isinstance(trial, Trial)}
        if not trials:
            raise FuncsemError(f"Every cell failed. The first: {next(iter(answers.values()))}")
        ablation = dataclasses.replace(
            ablation,
            cells=_outline(cells, out),
            rows=effect_rows(cells, trials),
            failures=[
                {"cell": cell.title, "folder": training.key, "cause": answers[training.key]}
                for cell in cells
                for training in cell.trainings
                if training.key not in trials
            ],
            benchmarks={benchmark.name: benchmark_record(benchmark) for benchmark in benchmarks},
            versions=versions(),
        )
        folder.write_report(ablation.files(experiment.notice))
    return ablation
