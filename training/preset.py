"""A preset is a way to fit a model, with its settings. Entry points give each one its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from funcsem.errors import FuncsemError, unknown_name
from funcsem.graphs.corpus import Corpus
from funcsem.model import Model
from funcsem.settings import Settings, read_toml
from funcsem.storage import Draft

# Subsampling spares words seen this often or less, so that it cannot empty a small corpus.
NEVER_THINNED = 100


@dataclass(frozen=True)
class Job:
    """Where and how to train. Nothing here changes the model that comes out."""

    draft: Draft
    workers: int | None = None
    scheduler: str | None = None
    tensorboard: Path | None = None


@dataclass(frozen=True)
class Preset:
    fit: Callable[[Corpus, Any, Job], Model]
    settings: Settings
    name: str = "custom"

    def changed(self, changes: Mapping[str, Any]) -> "Preset":
        return replace(self, settings=self.settings.changed(changes))


def preset_names() -> list[str]:
    return sorted(entry_points(group="funcsem.presets").names)


def _named(name: str) -> Preset:
    if name not in preset_names():
        raise unknown_name("model", name, preset_names())
    return replace(entry_points(group="funcsem.presets")[name].load(), name=name)


def find_preset(model: str | Path | Preset) -> Preset:
    """A preset by name, or from a TOML file that has `preset = NAME` and the settings to change."""
    if isinstance(model, Preset):
        return model
    if Path(model).suffix.lower() != ".toml":
        return _named(str(model))
    changes = read_toml(Path(model))
    if "preset" not in changes:
        raise FuncsemError(f'{model} names no preset. Add a line such as: preset = "fds"')
    try:
        return _named(str(changes.pop("preset"))).changed(changes)
    except FuncsemError as error:
        raise FuncsemError(f"{model}: {error}") from None
