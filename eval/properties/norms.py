"""Feature norms, and reading them from a long or a wide table."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eval.tables import Row, Table, parse_number
from funcsem.errors import FuncsemError
from funcsem.progress import notice

MIN_CONCEPTS = 5
MAX_CONCEPTS = 5_000
MAX_VALUES = 30_000_000  # concepts times features
_HEADER_SEARCH = 20  # rows
_CONCEPT = ("concept", "concepts", "cue", "word", "words", "noun", "item", "object")
_FEATURE = ("feature", "features", "property", "properties", "attribute")
_VALUE = (
    *("value", "prodfreq", "productionfrequency", "pf", "frequency", "frequencyfeature"),
    *("freq", "count", "weight", "strength", "score", "rating", "probability", "proportion"),
)
_ABSENT = ("", "na", "n/a", "nan")
_LAYOUTS = (
    "Give columns named concept, feature and value, or a row for each concept "
    "under a header of feature names."
)


@dataclass(frozen=True)
class Norms:
    """Concepts and features are sorted, so that the order of a file's rows does not matter."""

    concepts: tuple[str, ...]
    features: tuple[str, ...]
    values: np.ndarray  # concepts by features, from 0 (absent) to 1


class _Entry(NamedTuple):
    concept: str
    feature: str
    value: float


def is_norms(table: Table) -> bool:
    """Whether a table holds feature norms, and not word pairs."""
    return _entries(table) is not None


def read_norms(table: Table) -> Norms:
    """Values above 1 are counts or ratings, and are divided by the largest."""
    found = _entries(table)
    if found is None:
        raise FuncsemError(f"{table.path} does not look like feature norms. {_LAYOUTS}")
    entries = list(map(_composed, _within_limits(table, found)))
    present = [entry for entry in entries if entry.value > 0]
    concepts = _spellings(entry.concept for entry in present)
    features = _spellings(entry.feature for entry in entries)
    if len(concepts) < MIN_CONCEPTS:
        raise FuncsemError(
            f"{table.path} gives features for {len(concepts)} concepts. "
            f"Property inference needs at least {MIN_CONCEPTS}."
        )
    if bare := sorted(c for c in {entry.concept for entry in entries} if c.lower() not in concepts):
        notice(f"{table.path}: left out for having no feature: {', '.join(bare[:10])}.")
    rows, columns = ({key: i for i, key in enumerate(keys)} for keys in (concepts, features))
    values = np.zeros((len(rows), len(columns)))
    for concept, feature, value in present:
        cell = rows[concept.lower()], columns[feature.lower()]
        values[cell] = max(values[cell], value)  # of a pair listed twice, the larger counts
    return Norms(tuple(concepts.values()), tuple(features.values()), values / max(1, values.max()))


def _composed(entry: _Entry) -> _Entry:
    """An accent typed in two ways must not make two concepts of one."""
    concept, feature = (unicodedata.normalize("NFC", name) for name in entry[:2])
    return _Entry(concept, feature, entry.value)


def _within_limits(table: Table, entries: Iterable[_Entry]) -> Iterator[_Entry]:
    """Stops at the first entry past a limit, so that the refusal is quick."""
    concepts, features = set(), set()
    for entry in entries:
        concepts.add(entry.concept.lower())
        features.add(entry.feature.lower())
        if len(concepts) > MAX_CONCEPTS or len(concepts) * len(features) > MAX_VALUES:
            raise FuncsemError(
                f"{table.path} has too many concepts or features. The limits are "
                f"{MAX_CONCEPTS:,} concepts, and {MAX_VALUES:,} for concepts times features."
            )
        yield entry


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name's first spelling under its lower case, in sorted order."""
    first: dict[str, str] = {}
    for name in dict.fromkeys(names):
        first.setdefault(name.lower(), name)
    return dict(sorted(first.items()))


def _entries(table: Table) -> Iterator[_Entry] | None:
    """The table's entries, unread so far, or None if it has no layout of norms."""
    for start, header in enumerate(table.rows[:_HEADER_SEARCH]):
        concept, feature = _column(header, _CONCEPT), _column(header, _FEATURE)
        if concept is not None and feature is not None:
            return _long_with_header(table, header, table.rows[start + 1 :], concept, feature)
    for start, header in enumerate(table.rows[:_HEADER_SEARCH]):
        if _heads_wide(header, table.rows[start + 1 :]):
            return _wide(table, header, table.rows[start + 1 :])
    rows = [row for row in table.rows if len(row.cells) > 1]
    if _lists_phrases(rows):
        valued = any(len(row.cells) > 2 for row in rows)
        headed = valued and parse_number(_cell(rows[0], 2)) is None
        return _long(table, rows[headed:], 3, 0, 1, 2 if valued else None)
    return None


def _column(header: Row, names: Iterable[str]) -> int | None:
    keys = [re.sub(r"[\W_]+|name$", "", cell.lower()) for cell in header.cells]
    return next((keys.index(name) for name in names if name in keys), None)


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _value(table: Table, row: Row, cell: str) -> float:
    value = parse_number(cell)
    if value is None or value < 0:
        raise table.error(row, f"a feature's value must be a number of 0 or more, not {cell!r}.")
    return value


def _long_with_header(
    table: Table, header: Row, rows: list[Row], concept: int, feature: int
) -> Iterator[_Entry]:
    value = _column(header, _VALUE)
    if value is None:
        numeric = [
            column
            for column in range(max(concept, feature) + 1, len(header.cells))
            if any(re.match(r"\W?\d", _cell(row, column)) for row in rows[:_HEADER_SEARCH])
        ]
        if len(numeric) > 1:
            names = ", ".join(header.cells[column] for column in numeric[:10])
            raise table.error(header, f"which of {names} holds the values? Rename it 'value'.")
        value = numeric[0] if numeric else None
    yield from _long(table, rows, len(header.cells), concept, feature, value)


def _long(
    table: Table, rows: list[Row], width: int, concept: int, feature: int, value: int | None
) -> Iterator[_Entry]:
    for row in rows:
        if len(row.cells) > width:
            raise table.error(row, "more cells than there are columns. Quote any with a comma.")
        if not (_cell(row, concept) and _cell(row, feature)):
            raise table.error(row, "a row needs both a concept and a feature.")
        amount = 1 if value is None else _value(table, row, _cell(row, value))
        yield _Entry(row.cells[concept], row.cells[feature], amount)


def _lists_phrases(rows: list[Row]) -> bool:
    """Without a header, only phrases such as `has_wings` tell features from paired words."""
    pairs = [row.cells for row in rows if len(row.cells) <= 3]
    phrases = [sum(bool(re.search(r"\w[_ ]\w", cells[i])) for cells in pairs) for i in (0, 1)]
    return 2 * (phrases[1] - phrases[0]) > len(rows)


def _heads_wide(header: Row, rows: list[Row]) -> bool:
    """Whether names stand over rows that are each a word followed by numbers."""
    names = [cell for cell in header.cells[1:] if cell and parse_number(cell) is None]
    if len(names) < 2 or not rows:
        return False
    sample = [row.cells for row in rows[:_HEADER_SEARCH] if len(row.cells) > 1]
    numeric = [
        parse_number(cells[0]) is None
        and all(cell.lower() in _ABSENT or parse_number(cell) is not None for cell in cells[1:4])
        for cells in sample
    ]
    return bool(numeric) and numeric[0] and 2 * sum(numeric) > len(numeric)


def _wide(table: Table, header: Row, rows: list[Row]) -> Iterator[_Entry]:
    corner = Row(header.line, header.cells[:1])
    transposed = _column(corner, _FEATURE) is not None
    # R's write.table gives the column of row names no heading.
    cornerless = all(len(row.cells) == len(header.cells) + 1 for row in rows)
    names = header.cells if cornerless and _column(corner, _CONCEPT) is None else header.cells[1:]
    if "" in names:
        raise table.error(header, f"column {names.index('') + 2} has no name.")
    for number, row in enumerate(rows):
        label, *cells = row.cells
        if not label or len(cells) > len(names):
            raise table.error(row, f"expected a name and at most {len(names)} numbers.")
        cells += [""] * (len(names) - len(cells))
        for position, (name, cell) in enumerate(zip(names, cells, strict=True)):
            absent = cell == "0" or cell.lower() in _ABSENT
            # The first row and column are given whole, so that every name is seen.
            if not absent or number == 0 or position == 0:
                pair = (name, label) if transposed else (label, name)
                yield _Entry(*pair, 0 if absent else _value(table, row, cell))
