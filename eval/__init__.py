"""Benchmarks, experiments, ablations and the report: `evaluate`, `run`, `ablate` and `demo`."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a command loads only the libraries that it needs.
_HOMES = {
    "evaluate": "eval.evaluation",
    "Results": "eval.results",
    "run": "eval.experiments",
    "ablate": "eval.experiments",
    "demo": "eval.experiments",
}

__all__ = ["Results", "ablate", "demo", "evaluate", "run"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eval' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
