"""The layouts of feature norms: long (a row for each entry) and wide (a row for each concept)."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eval.datasets.tables import Row, Table, column_name, parse_number
from funcsem.progress import notice

_HEADER_SEARCH = 20  # rows
_CONCEPT = ("concept", "concepts", "cue", "word", "words", "noun", "item", "object")
_FEATURE = ("feature", "features", "property", "properties", "attribute")
_VALUE = (
    *("value", "prodfreq", "productionfrequency", "pf", "frequency", "frequencyfeature"),
    *("freq", "count", "weight", "strength", "score", "rating", "probability", "proportion"),
)
_ABSENT = ("", "na", "n/a", "nan")
_INDEX = re.compile(r"|no|nr|(unique|word|concept|item)?id|index|row|unnamed0")
# What tables of ratings say about the word or its raters, rather than about its meaning.
_NOT_A_FEATURE = re.compile(
    rf"{_INDEX.pattern}|wc|pos|wordclass|partofspeech|type|domain|\w*category|n|meanr|img|"
    r"len|(word)?length|n?(letters|syllables|phonemes)|(l10|log\d*|word)?freq(uency)?|zipf|"
    r"orthf?|n[123]f|(n|percent)known\w*|listn?\w*(perceptual|action)|meanage\w*"
)
_SPREAD = re.compile(r"(^|[\W_])(sd|std|se)($|[\W_])", re.IGNORECASE)
# A table with more columns has listed features, among which "length" or "type" may well be one.
_RATED_COLUMNS = 200


class Entry(NamedTuple):
    """The `value` of one `feature` for one `concept`."""

    concept: str
    feature: str
    value: float


def entries(table: Table) -> Iterator[Entry] | None:
    """The entries of `table`, unread so far, or None if it has no layout of norms."""
    headings = [(row, table.rows[i + 1 :]) for i, row in enumerate(table.rows[:_HEADER_SEARCH])]
    for header, rows in headings:
        concept, feature = _column(header, _CONCEPT), _column(header, _FEATURE)
        if concept is not None and feature is not None:
            return _long_with_header(table, header, rows, concept, feature)
    for header, rows in headings:
        # R's write.table gives the column of row names no heading.
        cornerless = all(len(row.cells) == len(header.cells) + 1 for row in rows)
        if cornerless and _column(Row(0, header.cells[:1]), _CONCEPT) is None:
            header = Row(header.line, ["", *header.cells], header.width + 1)
        if (label := _label_column(header, rows[:_HEADER_SEARCH])) is not None:
            return _wide(table, header, rows, label)
    rows = [row for row in table.rows if len(row.cells) > 1]
    if _lists_phrases(rows):
        valued = any(len(row.cells) > 2 for row in rows)
        headed = valued and parse_number(rows[0].cell(2)) is None
        return _long(table, Row(0, [""] * 3, 3), rows[headed:], 0, 1, 2 if valued else None)
    return None


def _column(header: Row, names: Iterable[str]) -> int | None:
    keys = [column_name(cell).removesuffix("name") for cell in header.cells]
    return next((keys.index(name) for name in names if name in keys), None)


def _value(table: Table, row: Row, cell: str) -> float:
    value = parse_number(cell)
    if value is None or value < 0:
        raise table.error(row, f"a feature's value must be a number of 0 or more, not {cell!r}.")
    return value


def _long_with_header(
    table: Table, header: Row, rows: list[Row], concept: int, feature: int
) -> Iterator[Entry]:
    value = _column(header, _VALUE)
    if chosen := table.chosen(header.cells):
        if len(chosen) > 3:
            raise table.error(header, "choose #VALUE, #FEATURE,VALUE or #CONCEPT,FEATURE,VALUE.")
        concept, feature, value = [concept, feature][: 3 - len(chosen)] + chosen
    elif value is None:
        numeric = [
            column
            for column in range(max(concept, feature) + 1, len(header.cells))
            if any(re.match(r"\W?\d", row.cell(column)) for row in rows[:_HEADER_SEARCH])
        ]
        if len(numeric) > 1:
            names = ", ".join(header.cells[column] for column in numeric[:10])
            raise table.error(
                header,
                f"which of {names} holds the values? Rename it 'value', or name it after the "
                f"file, as in '{table.path.name}#{header.cells[numeric[0]]}'.",
            )
        value = numeric[0] if numeric else None
    body = [row for row in rows if row.cells != header.cells]  # files joined end to end
    yield from _long(table, header, body, concept, feature, value)


def _long(
    table: Table, header: Row, rows: list[Row], concept: int, feature: int, value: int | None
) -> Iterator[Entry]:
    for row in rows:
        if row.overflows(header):
            raise table.error(row, "more cells than there are columns. Quote any with a comma.")
        if not (row.cell(concept) and row.cell(feature)):
            raise table.error(row, "a row needs both a concept and a feature.")
        amount = 1 if value is None else _value(table, row, row.cell(value))
        yield Entry(row.cells[concept], row.cells[feature], amount)


def _lists_phrases(rows: list[Row]) -> bool:
    """Without a header, only phrases such as `has_wings` tell features from paired words."""
    pairs = [row.cells for row in rows if len(row.cells) <= 3]
    phrases = [sum(bool(re.search(r"\w[_ ]\w", cells[i])) for cells in pairs) for i in (0, 1)]
    return 2 * (phrases[1] - phrases[0]) > len(rows)


def _is_value(cell: str) -> bool:
    return cell.lower() in _ABSENT or parse_number(cell) is not None


def _describes_the_word(header: Row, column: int) -> bool:
    name = header.cells[column]
    is_listed = _NOT_A_FEATURE.fullmatch(column_name(name)) or _SPREAD.search(name)
    if not name or len(header.cells) > _RATED_COLUMNS:
        return column == 0 and bool(_INDEX.fullmatch(column_name(name)))
    return bool(is_listed)


def _label_column(header: Row, rows: list[Row]) -> int | None:
    """The column of words, if `header` has names over rows that are a word and then numbers."""
    if len(sample := [row for row in rows if len(row.cells) > 1]) < 2:
        return None
    texts = [i for i, cell in enumerate(sample[0].cells) if not _is_value(cell)]
    named = [i for i in texts if _column(Row(0, [header.cell(i)]), _CONCEPT) is not None]
    is_numbered = _INDEX.fullmatch(column_name(header.cells[0])) and 0 not in texts
    label = named[0] if named else int(bool(is_numbered))
    others = [i for i in range(len(header.cells)) if i != label]
    others = [i for i in others if header.cells[i] and not _describes_the_word(header, i)]
    if sum(parse_number(header.cells[i]) is None for i in others) < max(2, 0.8 * len(others)):
        return None
    numeric = [
        parse_number(row.cell(label)) is None and all(_is_value(row.cell(i)) for i in others[:2])
        for row in sample
    ]
    return label if numeric[0] and 2 * sum(numeric) > len(numeric) else None


def _listed(header: Row, columns: Iterable[int]) -> str:
    names = [header.cell(i) or f"column {i + 1}" for i in columns]
    more = f" and {len(names) - _RATED_COLUMNS:,} more" if len(names) > _RATED_COLUMNS else ""
    return ", ".join(names[:_RATED_COLUMNS]) + more


def _feature_columns(table: Table, header: Row, rows: list[Row], label: int) -> list[int]:
    """The user's choice, or else the numeric columns that do not just describe the word."""

    def is_text(column: int) -> bool:
        cells = (cell for row in rows if (cell := row.cell(column)).lower() not in _ABSENT)
        return not _is_value(next(cells, "")) and not any(map(_is_value, cells))

    if chosen := [i for i in table.chosen(header.cells) if i != label]:
        return chosen
    others = [i for i in range(len(header.cells)) if i != label]
    kept = [i for i in others if not (_describes_the_word(header, i) or is_text(i))]
    if left_out := sorted({*others} - {*kept}):
        example = "..".join(header.cells[i] for i in kept[:1] + kept[-1:])
        notice(
            f"{table.path}: the features are {_listed(header, kept)}. "
            f"Left out: {_listed(header, left_out)}. To choose others, add their names or a "
            f"range to the file's name, as in '{table.path.name}#{example}'."
        )
    return kept


def _wide(table: Table, header: Row, rows: list[Row], label: int) -> Iterator[Entry]:
    transposed = _column(Row(0, [header.cells[label]]), _FEATURE) is not None
    rows = [row for row in rows if row.cells != header.cells]
    columns = _feature_columns(table, header, rows, label)
    if nameless := [i for i in columns if not header.cell(i)]:
        raise table.error(header, f"column {nameless[0] + 1} has no name.")
    for number, row in enumerate(rows):
        if not row.cell(label) or row.overflows(header):
            raise table.error(row, f"expected a name and at most {len(columns)} numbers.")
        cells = row.cells + [""] * (len(header.cells) - len(row.cells))
        for column in columns:
            absent = (cell := cells[column]) == "0" or cell.lower() in _ABSENT
            # The first row and column are given whole, so that every name is seen.
            if not absent or number == 0 or column == columns[0]:
                names = (cells[label], header.cells[column])[:: -1 if transposed else 1]
                yield Entry(names[0], names[1], 0 if absent else _value(table, row, cell))
