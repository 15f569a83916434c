"""The errors that a user can cause and cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class FuncsemError(Exception):
    """A mistake in the input, whose message names the cause and the cure."""


class UnknownWord(FuncsemError, LookupError):
    """A word that the model has not learned."""


class BadRecord(FuncsemError):
    """One unusable record. A reader counts it under `reason`, notes the `detail`, and goes on."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


def unknown_name(what: str, name: str, known: Iterable[str]) -> FuncsemError:
    """The error for a `name` that is no `what` (such as "model"), with the nearest `known` one."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    cure = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names)}."
    return FuncsemError(f"There is no {what} called {name!r}. {cure}")
