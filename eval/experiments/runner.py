"""Read, train, evaluate and report, redoing only what has changed."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from eval.evaluation import evaluate
from eval.experiments import stages
from eval.experiments.experiment import Source, blaming, load_experiment
from eval.experiments.plan import check_corpus, find_benchmarks, make_corpus, make_plan, over_seeds
from eval.folder import Folder, output_folder
from eval.results import REPORT, RESULTS, Results
from funcsem.errors import FuncsemError
from funcsem.loading import load
from funcsem.progress import notice
from funcsem.storage import fingerprint
from training.preset import Preset

_RECEIPT = ".funcsem-reported"
_OUTPUTS = (RESULTS, REPORT, "tables/*.*", "plots/*.*")


def _receipt(folder: Folder, recipe: str) -> str:
    """Ties the recipe to the files beside it, which may since have been replaced or deleted."""
    kept = [path for pattern in _OUTPUTS for path in sorted(folder.path.glob(pattern))]
    return fingerprint([recipe, {path.name: zlib.crc32(path.read_bytes()) for path in kept}])


def _is_reported(folder: Folder, recipe: str) -> bool:
    path = folder.path / _RECEIPT
    return path.is_file() and path.read_bytes() == _receipt(folder, recipe).encode()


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
    with blaming(experiment):
        plan = make_plan(chosen)
        benchmarks = find_benchmarks(chosen, plan.methods)
    entrants = {
        f"{name}-seed{seed}" if place else name: copy
        for name, entrant in plan.models.items()
        for place, (seed, copy) in enumerate(over_seeds(entrant, chosen.seeds).items())
    }
    presets = {name: entrant for name, entrant in entrants.items() if isinstance(entrant, Preset)}
    if presets:
        check_corpus(chosen, out)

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
                stages.train_if_changed(preset, read, paths[name], workers, scheduler)
            except FuncsemError as error:
                raise FuncsemError(f"{name}: {error}") from None

        title = chosen.title or f"Models trained on {chosen.corpus_name}"
        shown: dict[str, Any] = {"words": chosen.words, "title": title, "notice": chosen.notice}
        described = stages.describe_benchmarks(chosen, benchmarks)
        recipe = stages.scoring_recipe(paths.values(), described, [*paths], plan.methods, shown)
        if recipe and _is_reported(folder, recipe):
            notice("Nothing has changed since the last run.")
            return Results.load(folder.path / RESULTS)
        results = evaluate(paths, benchmarks, folder, methods=plan.methods, **shown)
        (folder.path / _RECEIPT).write_bytes(_receipt(folder, recipe).encode())
    return results
