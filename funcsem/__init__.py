"""Learn word meanings from logical forms: `read` a corpus, `load` a model, and `ask` it."""

from importlib import import_module
from typing import Any

from funcsem.errors import FuncsemError

# Imported on first use, so that `funcsem --help` loads no numerical library.
_HOMES = {
    "read": "funcsem.graphs.reading",
    "Corpus": "funcsem.graphs.corpus",
    "load": "funcsem.loading",
    "Model": "funcsem.model",
    "ask": "funcsem.truth.asking",
}

__all__ = ["Corpus", "FuncsemError", "Model", "ask", "load", "read"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'funcsem' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
