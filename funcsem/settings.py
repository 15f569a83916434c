"""Typed settings, and changing them by name."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from funcsem.errors import FuncsemError, unknown_name


class Settings(BaseModel):
    """A flat, frozen set of named choices. Each one can be set with `--set` and ablated."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with `changes` made, refusing a misspelt name or a bad value."""
        changes = {name.replace("-", "_"): value for name, value in changes.items()}
        for name in changes:
            if name not in type(self).model_fields:
                raise unknown_name("setting", name, type(self).model_fields)
        try:
            return self.model_validate(self.model_dump() | changes)
        except ValidationError as error:
            raise FuncsemError(describe(error)) from None


def describe(error: ValidationError) -> str:
    """Pydantic's first complaint, as one sentence."""
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return f"{message}."
    return f"Setting {'.'.join(map(str, first['loc']))} = {first['input']!r}: {message}."


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` strings as a mapping. A value is TOML, or else a bare word."""
    changes = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise FuncsemError(f"{assignment!r} is not a setting. Write it as KEY=VALUE.")
        try:
            changes[name.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[name.strip()] = value.strip()
    return changes


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise FuncsemError(f"{path} is not valid TOML: {error}.") from None
    except OSError as error:
        raise FuncsemError(f"Cannot read {path}: {error.strerror}.") from None
