"""What `run` and `ablate` share: doing a stage only if what it depends on has changed."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from eval.experiments.experiment import BUILT_IN, CORPUS_NAMES, Experiment, Source
from eval.outcome import Benchmark
from eval.provenance import benchmark_record
from funcsem.graphs.corpus import Corpus
from funcsem.runtime.parallel import in_subprocess
from funcsem.runtime.progress import notice
from funcsem.storage import Stored, file_sha256, fingerprint, is_current, versions
from funcsem.storage.code import code_digest, own_code_digest
from training.preset import Preset, preset_names
from training.trainer import describe_training, train

Result = TypeVar("Result")

_SMALL_CORPUS = 20_000  # sentences, on which a stage takes seconds
_PREALLOCATE = "XLA_PYTHON_CLIENT_PREALLOCATE"


@contextmanager
def sharing_gpus(shared: bool) -> Iterator[None]:
    """JAX that starts within takes GPU memory as it needs it, and not 75% of it at once."""
    ours = shared and _PREALLOCATE not in os.environ
    if ours:
        os.environ[_PREALLOCATE] = "false"
    try:
        yield
    finally:
        # A Dask worker's other threads may still be about to start their stages.
        if ours and threading.current_thread() is threading.main_thread():
            del os.environ[_PREALLOCATE]


def isolated(stage: Callable[[], Result], corpus: Corpus | None) -> Result:
    """In a process of its own, unless the corpus is so small that starting one costs the most."""
    small = corpus is None or len(corpus) < _SMALL_CORPUS
    # A Dask worker calls from a thread, where training could not catch signals.
    here = small and threading.current_thread() is threading.main_thread()
    return stage() if here else in_subprocess(stage)


def experiment_inputs(
    command: str, source: Source, experiment: Experiment, out: str | Path
) -> list[list[str]]:
    """What stays the same while a user edits an experiment and runs it again into `out`."""

    def names(*entries: Any) -> list[str]:
        """By their paths, and by their places from `out`, which outlast a move of both."""
        paths = [Path(entry).expanduser().resolve() for entry in entries]
        spellings = [list(map(str, paths))]
        with suppress(ValueError):  # on Windows, two drives have no path between them
            spellings.append([os.path.relpath(path, Path(out).resolve()) for path in paths])
        return [" + ".join(spelling) for spelling in spellings]

    is_file = not isinstance(source, Mapping) and Path(source).suffix.lower() == ".toml"
    named = [entry for entry in experiment.corpus if entry in CORPUS_NAMES]
    paths = [entry for entry in experiment.corpus if entry not in CORPUS_NAMES]
    built_in = source if isinstance(source, str) and source in BUILT_IN else ""
    return [
        [f"funcsem {versions()['funcsem']} {command} {built_in}"],
        [f"file {name}" for name in (names(source) if is_file else names())],
        [f"corpus {named} {name}" for name in names(*paths)],
    ]


def _train(*arguments: Any, **options: Any) -> None:
    """The model stays on disk, and is not sent back."""
    train(*arguments, **options)


def train_if_changed(
    preset: Preset,
    corpus: Corpus,
    path: Path,
    workers: int | None,
    scheduler: str | None = None,
    *,
    replace: bool,
) -> None:
    """A preset made in a script or a notebook is always trained: it may read anything."""
    recipe = fingerprint(describe_training(preset, corpus))
    if not (preset.name in preset_names() and is_current(path, "model", recipe)):
        notice(f"Training {path.name}")
        started = perf_counter()
        options = {"workers": workers, "scheduler": scheduler, "replace": replace}
        isolated(partial(_train, preset, corpus, path, **options), corpus)
        notice(f"Trained {path.name}: {perf_counter() - started:.1f} s")


def _identity(model: Path) -> Any:
    if model.is_file():
        return file_sha256(model)
    stored = Stored.open(model, "model")
    return [stored.checksum, stored.manifest["recipe"], code_digest([stored.manifest["model"]])]


def describe_benchmarks(experiment: Experiment, benchmarks: Sequence[Benchmark]) -> list[Any]:
    """What decides their scores. Empty if one is the caller's own object, which may be edited."""
    if not all(isinstance(entry, str | Path) for entry in experiment.benchmarks):
        return []
    return [
        [b.name, type(b).__name__, benchmark_record(b), code_digest([b.name])] for b in benchmarks
    ]


def scoring_recipe(models: Iterable[Path], described: list[Any], *others: Any) -> str:
    """The digest of all that decides the scores; empty if that cannot be known."""
    identities, code = [_identity(model) for model in models], [versions(), own_code_digest()]
    return fingerprint([identities, described, code, *others]) if described else ""
