"""[incr tsdb()] profiles: a folder of tables, of which we take each item's preferred reading."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from delphin import tsdb
from delphin.exceptions import PyDelphinException

from funcsem.errors import BadRecord, FuncsemError
from funcsem.graphs.formats import markup, simplemrs
from funcsem.graphs.formats.record import LINE_END, UNPARSED, Record, cut
from funcsem.graphs.formats.source import opened

sentence = simplemrs.sentence

SCHEMA = "relations"
TABLES = {
    SCHEMA, "item", "parse", "result", "preference", "analysis", "daughter", "decision", "edge",
    "fold", "item-phenomenon", "item-set", "output", "parameter", "phenomenon", "rule", "run",
    "score", "set", "tree", "update",
}  # fmt: skip
_BAD_ROW = "damaged row"


class Profile(NamedTuple):
    name: str
    path: Path


def _unescape(value: str) -> str:
    if "\\" not in value:
        return value
    return "\\".join(p.replace("\\s", "@").replace("\\n", "\n") for p in value.split("\\\\"))


class _Tables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[Record] = []
        try:
            self.schema = tsdb.read_schema(folder)
        except (PyDelphinException, ValueError) as error:
            raise FuncsemError(f"its `{SCHEMA}` file is damaged ({error}).") from None

    def path(self, table: str) -> Path | None:
        """An empty table may lie beside its compressed self."""
        paths = (self.folder / table, self.folder / f"{table}.gz")
        return next((path for path in paths if path.is_file() and path.stat().st_size), None)

    def rows(self, table: str, *columns: str) -> Iterator[tuple[str, ...]]:
        """The named columns of each row, and then its line number."""
        if not (path := self.path(table)):
            return
        names = [field.name for field in self.schema.get(table, ())]
        if missing := [column for column in columns if column not in names]:
            raise FuncsemError(f"its `{SCHEMA}` file gives `{table}` no column {missing[0]}.")
        places = [names.index(column) for column in columns]
        pick, last = itemgetter(*places), max(places)
        with opened(path, table) as source:
            for row in cut(source.text(), LINE_END):
                values = row.text.split("@", last + 1)
                if len(values) > last:
                    yield (*pick(values), str(row.line))
                else:
                    fault = row.fault or BadRecord(_BAD_ROW, f"`{table}` has too few columns")
                    self.faults.append(Record(row.line, "", fault=fault))


def _preferences(tables: _Tables) -> dict[str, str]:
    """The result that the latest round of annotation chose for each parse."""
    rows = tables.rows("preference", "parse-id", "t-version", "result-id")
    ordered = sorted(rows, key=lambda row: (len(row[1]), row[1]))
    return {parse: result for parse, _, result, _ in ordered}


def _chosen_lines(tables: _Tables, preferred: dict[str, str]) -> dict[str, str]:
    """For each parse, the line of `result` with the preferred reading, or else the best ranked."""
    best: dict[str, tuple[bool, int, str, str]] = {}
    for parse, result, line in tables.rows("result", "parse-id", "result-id"):
        rank = (result != preferred.get(parse), len(result), result, line)
        best[parse] = min(rank, best.get(parse, rank))
    return {parse: rank[-1] for parse, rank in best.items()}


def records(profile: Profile) -> Iterator[Record]:
    """One record an item, in order. Its line is in `result`, or in `item` if it has no reading."""
    tables = _Tables(profile.path)
    if not tables.path("item"):
        raise FuncsemError("the profile has no `item` table. Copy the whole folder.")
    lines = _chosen_lines(tables, _preferences(tables))
    # An item that several runs parsed takes the last run that gave it a reading.
    parses = {
        item: lines[p] for p, item, _ in tables.rows("parse", "parse-id", "i-id") if p in lines
    }
    wanted = set(parses.values())
    results = (row for row in tables.rows("result", "parse-id", "mrs") if row[-1] in wanted)
    waiting: dict[str, str] = {}  # read ahead, where `result` is not in the order of `item`
    for item, escaped, item_line in tables.rows("item", "i-id", "i-input"):
        text, line = _unescape(escaped), parses.pop(item, "")
        while line and line not in waiting and (row := next(results, None)):
            waiting[row[-1]] = row[1]
        reading = _unescape(waiting.pop(line, ""))
        fault = None if reading else BadRecord(UNPARSED)
        heading = markup.heading(item, text)
        yield Record(int(line or item_line), reading, item, text, heading, fault)
    yield from tables.faults
