"""Whole experiments: `run`, `ablate` and `demo`."""

from importlib import import_module
from typing import Any

# Imported on first use: a stage in its own process starts from this package, and needs few of them.
_HOMES = {"run": "runner", "ablate": "ablation", "demo": "tour"}

__all__ = ["ablate", "demo", "run"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
