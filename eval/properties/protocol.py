"""Which concepts are held out together, and which of them choose the settings for the others."""

import hashlib
from dataclasses import dataclass
from functools import cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eval.datasets import fetch
from eval.properties.norms import Norms, read_norms
from eval.tables import read_table
from funcsem.errors import FuncsemError

FOLDS = 10
_TUNING_CONCEPTS = 40  # a user's small folds are pooled until there are this many
_MCRAE_CONCEPTS = "69403fd66671c90a8a8800e800e8a2a40307d920d62c2d298a6a80e706516f7a"

Folds = list[np.ndarray]  # each holds rows of the norms


class Round(NamedTuple):
    tuning: Folds
    scored: Folds


@dataclass(frozen=True)
class Protocol:
    norms: Norms
    rounds: list[Round]


def protocol_for(source: str | Path) -> Protocol:
    """For `mcrae` or a file of norms. Any copy of McRae's norms gets McRae's folds."""
    return _mcrae() if str(source).lower() == "mcrae" else _from_file(Path(source))


@cache
def _read_mcrae(path: Path) -> Protocol:
    return _fixed_folds(read_norms(read_table(path)))


def _mcrae() -> Protocol:
    return _read_mcrae(fetch("mcrae-norms"))


def _from_file(path: Path) -> Protocol:
    norms = read_norms(read_table(path))
    digest = hashlib.sha256("\n".join(norms.concepts).lower().encode()).hexdigest()
    return _fixed_folds(norms) if digest == _MCRAE_CONCEPTS else random_folds(norms)


def _fixed_folds(norms: Norms) -> Protocol:
    """Sullivan's folds: the first tunes, and the others are scored."""
    table = read_table(fetch("mcrae-folds"))
    rows = {concept.lower(): row for row, concept in enumerate(norms.concepts)}
    folds: list[list[int]] = []
    for line in table.rows:
        concept = line.cells[-1].removesuffix("-n")
        if line.cells[0] == "Fold":
            folds.append([])
        elif folds and concept in rows:
            folds[-1].append(rows[concept])
        else:
            raise table.error(line, f"{concept!r} is not a concept of the norms in a fold.")
    if len(folds) < 2 or not all(folds):
        raise FuncsemError(f"{table.path} is incomplete. Delete it, and download it again.")
    tuning, *scored = map(np.array, folds)
    return Protocol(norms, [Round([tuning], scored)])


def random_folds(norms: Norms) -> Protocol:
    """Seeded folds. Every concept is scored, with settings that other folds chose."""
    order = np.random.default_rng(0).permutation(len(norms.concepts))
    folds = [np.sort(order[start::FOLDS]) for start in range(min(FOLDS, len(order)))]
    pooled = min(ceil(_TUNING_CONCEPTS / len(folds[0])), len(folds) // 2)
    first, rest = folds[:pooled], folds[pooled:]
    return Protocol(norms, [Round(first, rest), Round(rest[:pooled], first)])
