"""What is needed to repeat a run: settings, versions and checksums."""

import hashlib
import json
from pathlib import Path

from eval.benchmarks import describe
from eval.outcome import Benchmark
from eval.results import Record, Results
from funcsem.errors import FuncsemError
from funcsem.model import Model
from funcsem.storage import Stored

_LOG = "log.jsonl"
_MODEL_KEYS = ("preset", "settings", "corpus", "corpus_path", "tokens", "seconds", "versions")


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _corpus_record(model: Stored) -> Record:
    """How the corpus was read, if it is still where the model was trained from."""
    try:
        corpus = Stored.open(model.manifest.get("corpus_path", ""), "corpus")
    except FuncsemError:
        return {}
    if corpus.checksum != model.manifest.get("corpus"):
        return {}
    manifest = corpus.manifest
    return {"corpus_counts": manifest.get("counts"), "corpus_settings": manifest.get("settings")}


def model_record(model: Model, source: Path | None) -> Record:
    record: Record = {"kind": model.kind, "words": len(model.vocabulary)}
    if stored := model.stored:
        record |= {"path": str(stored.path), "checksum": stored.checksum}
        record |= {key: stored.manifest[key] for key in _MODEL_KEYS if key in stored.manifest}
        record |= _corpus_record(stored)
    elif source:
        record |= {"path": str(source), "checksum": _sha256(source)}
    return record


def training_log(model: Stored | None) -> list[Record]:
    """Empty for a model that keeps none."""
    if model is None or _LOG not in model:
        return []
    return [json.loads(line) for line in model.file(_LOG).read_bytes().splitlines()]


def benchmark_record(benchmark: Benchmark) -> Record:
    files = {path.name: _sha256(path) for path in getattr(benchmark, "files", ())}
    return {"description": describe(benchmark), "files": files}


def corpora(results: Results) -> list[Record]:
    """Each corpus that a model was trained on, once, with the names of those models."""
    found: dict[str, Record] = {}
    for name, model in results.models.items():
        if "corpus" in model:
            corpus = found.setdefault(model["corpus"], {"models": [], "checksum": model["corpus"]})
            corpus |= {k.removeprefix("corpus_"): v for k, v in model.items() if "corpus_" in k}
            corpus["models"].append(name)
    return list(found.values())
