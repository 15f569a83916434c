"""What is needed to repeat a run: settings, versions and checksums."""

import json
from collections.abc import Mapping
from pathlib import Path

from eval.benchmarks import describe
from eval.outcome import Benchmark
from eval.results import Record, Results
from funcsem.model import Model
from funcsem.storage import Stored, Work, corpus_of, file_sha256, fingerprint

_LOG = "log.jsonl"
_MODEL_KEYS = ("preset", "settings", "auto", "start", "corpus", "tokens", "seconds", "versions")
_CORPUS_KEYS = ("corpus_path", "corpus_counts", "corpus_settings")


def _corpus_record(model: Stored) -> Record:
    """Where the corpus is now, and how it was read."""
    record = {key: value for key, value in model.manifest.items() if key in _CORPUS_KEYS}
    if corpus := corpus_of(model):
        found = (str(corpus.path), corpus.manifest.get("counts"), corpus.manifest.get("settings"))
        record |= zip(_CORPUS_KEYS, found, strict=True)
    return record


def model_record(model: Model, source: Path | None) -> Record:
    record: Record = {"kind": model.kind, "words": len(model.vocabulary)}
    if stored := model.stored:
        record |= {"path": str(stored.path), "checksum": stored.checksum}
        record |= {key: stored.manifest[key] for key in _MODEL_KEYS if key in stored.manifest}
        record |= _corpus_record(stored)
    elif source:
        record |= {"path": str(source), "checksum": file_sha256(source)}
    return record


def training_log(model: Stored | None) -> list[Record]:
    """Empty for a model that keeps none."""
    if model is None or _LOG not in model:
        return []
    return [json.loads(line) for line in model.file(_LOG).read_bytes().splitlines()]


def benchmark_record(benchmark: Benchmark) -> Record:
    files = {path.name: file_sha256(path) for path in getattr(benchmark, "files", ())}
    return {"description": describe(benchmark), "files": files}


def evaluation_work(
    models: Mapping[str, Record], benchmarks: Mapping[str, Record], methods: Mapping[str, list[str]]
) -> Work:
    """From the records of the `models` and `benchmarks`, and the `methods` asked of each benchmark.

    A model that has neither a folder nor a file is known only by its name.
    """
    scored = [
        fingerprint([model.get("checksum", name), benchmark, record["files"], method])[:16]
        for name, model in models.items()
        for benchmark, record in benchmarks.items()
        for method in methods[benchmark]
    ]
    return Work.of("a report of `funcsem eval`", "eval", scored)


def corpora(results: Results) -> list[Record]:
    """Each corpus that a model was trained on, once, with the names of those models."""
    found: dict[str, Record] = {}
    for name, model in results.models.items():
        if "corpus" in model:
            corpus = found.setdefault(model["corpus"], {"models": [], "checksum": model["corpus"]})
            corpus |= {k.removeprefix("corpus_"): v for k, v in model.items() if "corpus_" in k}
            corpus["models"].append(name)
    return list(found.values())
