"""What `run` and `ablate` share: doing a stage only if what it depends on has changed."""

import threading
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from eval.experiments.experiment import Experiment
from eval.experiments.isolation import apart
from eval.folder import Folder
from eval.outcome import Benchmark
from eval.provenance import benchmark_record
from funcsem.graphs.corpus import Corpus
from funcsem.progress import notice
from funcsem.storage import Stored, fingerprint, is_current, versions
from training.preset import Preset, preset_names
from training.trainer import describe_training, train

Result = TypeVar("Result")

_RECEIPT = ".funcsem-scored"
_OUTPUTS = ("results.json", "report.html", "tables/*.*", "plots/*.*")
_SMALL_CORPUS = 20_000  # sentences


def contained(stage: Callable[[], Result], corpus: Corpus | None) -> Result:
    """In a process of its own, unless the corpus is so small that starting one costs the most."""
    small = corpus is None or len(corpus) < _SMALL_CORPUS
    # A Dask worker calls from a thread, where training could not catch signals.
    here = small and threading.current_thread() is threading.main_thread()
    return stage() if here else apart(stage)


def is_trained(preset: Preset, corpus: Corpus, path: Path) -> bool:
    """Never for a preset made in a script or a notebook, whose code may have been edited."""
    recipe = fingerprint(describe_training(preset, corpus))
    return preset.name in preset_names() and is_current(path, "model", recipe)


def train_if_needed(
    preset: Preset, corpus: Corpus, path: Path, workers: int | None, scheduler: str | None = None
) -> None:
    if not is_trained(preset, corpus, path):
        notice(f"Training {path.name}")
        train(preset, corpus, path, workers=workers, scheduler=scheduler)


def model_identity(path: Path) -> Any:
    if path.is_file():
        return [str(path), path.stat().st_size, path.stat().st_mtime_ns]
    stored = Stored.open(path, "model")
    return [stored.checksum, stored.manifest["recipe"]]


def scoring_recipe(experiment: Experiment, benchmarks: Sequence[Benchmark], *parts: Any) -> str:
    """The digest of all that decides the results; empty if a benchmark is the caller's own code."""
    if not all(isinstance(entry, str | Path) for entry in experiment.benchmarks):
        return ""
    described = [[b.name, type(b).__name__, benchmark_record(b)] for b in benchmarks]
    shown = [experiment.title, experiment.notice, experiment.words]
    return fingerprint([described, shown, versions(), *parts])


def _receipt(folder: Folder, recipe: str) -> str:
    """Ties the recipe to the files beside it, which may since have been replaced or deleted."""
    kept = [path for pattern in _OUTPUTS for path in sorted(folder.path.glob(pattern))]
    return fingerprint([recipe, {path.name: zlib.crc32(path.read_bytes()) for path in kept}])


def is_scored(folder: Folder, recipe: str) -> bool:
    if not (recipe and folder.is_ours(_RECEIPT)):
        return False
    return (folder.path / _RECEIPT).read_text(encoding="utf-8") == _receipt(folder, recipe)


def record_scoring(folder: Folder, recipe: str) -> None:
    folder.write(_RECEIPT, _receipt(folder, recipe))
