"""Read, train, evaluate and report, redoing only what has changed."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from eval.evaluation import evaluate
from eval.experiments import stages
from eval.experiments.experiment import Source, load_experiment
from eval.experiments.plan import check_corpus, find_benchmarks, make_corpus, make_plan, over_seeds
from eval.folder import output_folder
from eval.results import REPORT, RESULTS, Results
from funcsem.errors import FuncsemError
from funcsem.loading import load
from funcsem.progress import notice
from training.preset import Preset


def run(
    experiment: Source,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    corpus: Any = None,
    models: Any = None,
    on: Any = None,
    methods: str | Sequence[str] | None = None,
    seeds: int | Sequence[int] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Leave `corpus/`, `models/NAME/`, `results.json` and `report.html` in `out`.

    `experiment` is a built-in name, a TOML file, a mapping with a file's keys, or the path of
    text or graphs to train on. `settings` are such as `{"fds.epochs": 2}`. `corpus`, `models`,
    `on` (the benchmarks), `methods` and `seeds` replace the experiment's own.
    """
    chosen = load_experiment(
        experiment,
        settings,
        corpus=corpus,
        models=models,
        benchmarks=on,
        methods=methods,
        seeds=seeds,
    )
    if chosen.vary or chosen.variants or chosen.across:
        raise FuncsemError("This experiment varies settings. Run it with `funcsem ablate`.")
    plan = make_plan(chosen)
    entrants = {
        f"{name}-seed{seed}" if place else name: copy
        for name, entrant in plan.models.items()
        for place, (seed, copy) in enumerate(over_seeds(entrant, chosen.seeds).items())
    }
    presets = {name: entrant for name, entrant in entrants.items() if isinstance(entrant, Preset)}
    if presets:
        check_corpus(chosen, out)
    benchmarks = find_benchmarks(chosen, plan.methods)

    with output_folder(out) as folder:
        folder.check([RESULTS, REPORT])
        paths = {
            name: entrant if isinstance(entrant, Path) else folder.path / "models" / name
            for name, entrant in entrants.items()
        }
        if presets and not folder.is_ours(RESULTS):
            for name in entrants.keys() - presets.keys():
                load(paths[name])  # a bad vector file is found now, not after the training
        if presets:
            read = make_corpus(chosen, plan.reading, folder.path / "corpus", workers, scheduler)
        for name, preset in presets.items():
            try:
                if not stages.is_trained(preset, read, paths[name]):
                    job = (preset, read, paths[name], workers, scheduler)
                    stages.contained(partial(stages.train_if_needed, *job), read)
            except FuncsemError as error:
                raise FuncsemError(f"{name}: {error}") from None

        identities = [[name, stages.model_identity(path)] for name, path in paths.items()]
        recipe = stages.scoring_recipe(chosen, benchmarks, identities, plan.methods)
        if stages.is_scored(folder, recipe):
            notice("Nothing has changed since the last run.")
            return Results.load(folder.path / RESULTS)
        results = evaluate(
            paths,
            benchmarks,
            folder,
            methods=plan.methods,
            words=chosen.words,
            title=chosen.title,
            notice=chosen.notice or None,
        )
        stages.record_scoring(folder, recipe)
    return results
