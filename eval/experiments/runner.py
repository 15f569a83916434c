"""Read, train, evaluate and report, redoing only what has changed."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from eval.evaluation import evaluate
from eval.experiments import stages
from eval.experiments.corpus import check_corpus, check_parser, make_corpus, not_for_training
from eval.experiments.experiment import Experiment, Source, blaming, load_experiment
from eval.experiments.ownership import Ownership
from eval.experiments.plan import find_benchmarks, make_plan, over_seeds
from eval.output.folder import Folder, output_folder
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


def _ownership(folder: Folder, source: Source, chosen: Experiment, replace: bool) -> Ownership:
    # A run in stored format 1 kept no record of its stages.
    unrecorded = (folder.path / _RECEIPT).exists() and not Ownership(folder.path, False)
    ownership = Ownership(folder.path, replace or unrecorded)
    name = "" if isinstance(source, Mapping) else Path(source).absolute().name
    ownership.claim(name, [Path(entry).absolute().name for entry in chosen.corpus])
    return ownership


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
    replace: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Leave `corpus/`, `models/NAME/`, `results.json` and `report.html` in `out`.

    Called again, it redoes only the stages whose inputs, settings or code have changed.

    Args:
        experiment: A built-in name, a TOML file, a mapping with a file's keys, or the path of
            text or graphs to train on.
        out: The run's folder.
        settings: Changes such as `{"fds.epochs": 2}`.
        corpus: The inputs, in place of the experiment's own.
        models: The presets, model folders or vector files, likewise.
        on: The benchmarks, likewise.
        methods: The methods to score beside each model's default, likewise.
        seeds: How many seeds, or which, likewise.
        replace: Also replace a corpus or models in `out` that this experiment did not make.
        workers: Local processes. The default is one a core.
        scheduler: The address of a Dask scheduler, to work on its cluster.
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
        if plan.trains:
            check_corpus(chosen, out)
            check_parser(chosen, plan.reading)
        benchmarks = find_benchmarks(chosen, plan.methods)
    entrants = {
        f"{name}-seed{seed}" if place else name: copy
        for name, entrant in plan.models.items()
        for place, (seed, copy) in enumerate(over_seeds(entrant, chosen.seeds).items())
    }
    presets = {name: entrant for name, entrant in entrants.items() if isinstance(entrant, Preset)}

    with output_folder(out) as folder:
        folder.check([RESULTS, REPORT])
        paths = {
            name: entrant if isinstance(entrant, Path) else folder.path / "models" / name
            for name, entrant in entrants.items()
        }
        if presets:
            if not folder.is_ours(RESULTS):
                for name in entrants.keys() - presets.keys():
                    load(paths[name])  # a bad vector file is found now, not after the training
            ownership = _ownership(folder, experiment, chosen, replace)
            held_out = not_for_training(experiment, chosen, benchmarks, folder.path)
            with ownership.making(folder.path / "corpus", "corpus") as owned:
                read = make_corpus(
                    chosen,
                    plan.reading,
                    folder.path / "corpus",
                    exclude=held_out,
                    replace=owned,
                    workers=workers,
                    scheduler=scheduler,
                )
        for name, preset in presets.items():
            try:
                with ownership.making(paths[name], "model") as owned:
                    stages.train_if_changed(
                        preset, read, paths[name], workers, scheduler, replace=owned
                    )
            except FuncsemError as error:
                raise FuncsemError(f"{name}: {error}") from None

        title = chosen.title or f"Models trained on {chosen.corpus_title(plan.reading)}"
        shown: dict[str, Any] = {"words": chosen.words, "title": title, "notice": chosen.notice}
        described = stages.describe_benchmarks(chosen, benchmarks)
        recipe = stages.scoring_recipe(paths.values(), described, [*paths], plan.methods, shown)
        if recipe and _is_reported(folder, recipe):
            notice("Nothing has changed since the last run.")
            return Results.load(folder.path / RESULTS)
        results = evaluate(paths, benchmarks, folder, methods=plan.methods, **shown)
        (folder.path / _RECEIPT).write_bytes(_receipt(folder, recipe).encode())
    return results
