"""Which corpus and models in a run's folder are its own, to be redone without asking."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from funcsem.errors import FuncsemError
from funcsem.storage import REPLACE_CURE, Stored, replacing

_RECORD = ".funcsem-run.json"
_BEGUN = "begun"


def _recipe(path: Path, kind: str) -> str | None:
    try:
        return Stored.open(path, kind).manifest["recipe"]
    except FuncsemError:
        return None


class Ownership:
    """What `funcsem read` or `funcsem train` put in the folder belongs to the user.

    Args:
        folder: The run's folder, which the caller has locked.
        everything: Take all that the folder holds for the run's own.
    """

    def __init__(self, folder: Path, everything: bool) -> None:
        self._folder, self._everything = folder, everything
        try:
            record = json.loads((folder / _RECORD).read_bytes())
            self._run, self._stages = dict(record["run"]), dict(record["stages"])
        except (OSError, ValueError, KeyError, TypeError):
            self._run, self._stages = {}, {}

    def __bool__(self) -> bool:
        """Whether a run has left a record here."""
        return bool(self._run)

    def claim(self, experiment: str, corpus: list[str]) -> None:
        """Refuse the folder of another experiment on another corpus. Either alone may change."""
        run: dict[str, Any] = {"experiment": experiment, "corpus": corpus}
        made = any((self._folder / name).exists() for name in self._stages)
        if made and not self._everything and all(run[key] != self._run.get(key) for key in run):
            raise FuncsemError(
                f"{self._folder} holds the models of another experiment, trained on "
                f"{', '.join(self._run['corpus'])}, which would be lost. {REPLACE_CURE}"
            )
        self._run = run

    @contextmanager
    def making(self, path: Path, kind: str) -> Iterator[bool]:
        """Around the stage that makes `path`. Yields whether it may replace what is there."""
        name = path.relative_to(self._folder).as_posix()
        before = self._stages.get(name, "")
        owned = self._everything or before in (_BEGUN, _recipe(path, kind))
        self._record(name, _BEGUN)
        try:
            yield owned
        except FuncsemError:
            self._record(name, before)
            raise
        self._record(name, _recipe(path, kind))

    def _record(self, name: str, state: str | None) -> None:
        self._stages[name] = state
        self._stages = {name: state for name, state in self._stages.items() if state}
        with replacing(self._folder / _RECORD) as temporary:
            temporary.write_text(json.dumps({"run": self._run, "stages": self._stages}), "utf-8")
