"""Fitting a preset to a corpus and storing the result."""

import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from funcsem.graphs.corpus import Corpus
from funcsem.loading import load
from funcsem.model import Model
from funcsem.storage import Draft, drafting, fingerprint, is_current, versions
from training.preset import Job, Preset, find_preset


def describe_training(preset: Preset, corpus: Corpus) -> dict[str, Any]:
    """Everything that decides the trained model. Its fingerprint is the model's recipe."""
    return {
        "preset": preset.name,
        "settings": preset.settings.model_dump(mode="json"),
        "corpus": corpus.stored.checksum,
        "funcsem": versions()["funcsem"],
    }


def _is_assisting() -> bool:
    """Whether this is a process of a `jax.distributed` job other than its first."""
    jax = sys.modules.get("jax")
    return jax is not None and jax.distributed.is_initialized() and jax.process_index() > 0


def train(
    model: str | Path | Preset,
    corpus: str | Path | Corpus,
    out: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    tensorboard: str | Path | None = None,
    reuse: bool = False,
) -> Model:
    """Train `model` (a preset's name, or a TOML file) with `settings` changed, into `out`.

    An interrupted run resumes when called again. With `reuse`, a whole model in `out` that was
    made from the same corpus and settings is opened instead. After `jax.distributed.initialize`,
    every process calls this and gets the model, and the first stores it.
    """
    preset = find_preset(model).changed(settings or {})
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    description = describe_training(preset, corpus)
    recipe = fingerprint(description)
    if reuse and is_current(out, "model", recipe):
        return load(out)
    if _is_assisting():
        with TemporaryDirectory(prefix="funcsem-") as folder:
            return preset.fit(corpus, preset.settings, Job(Draft(Path(folder)), workers, scheduler))
    started = perf_counter()
    with drafting(out, "model", recipe) as draft:
        job = Job(draft, workers, scheduler, Path(tensorboard) if tensorboard else None)
        fitted = preset.fit(corpus, preset.settings, job)
        fitted.save(draft)
        draft.details |= description | {
            "model": fitted.kind,
            "corpus_path": str(corpus.path),
            "seconds": round(perf_counter() - started, 1),
        }
    return load(out)
