"""Reading a table as people save it: CSV, TSV, spaced text or xlsx, in any usual encoding."""

import codecs
import csv
import io
import math
import re
import warnings
import zipfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

from funcsem.errors import FuncsemError
from funcsem.progress import notice

MAX_BYTES = 50_000_000  # of text, or of a workbook once unpacked
MAX_LINES = 500_000
MAX_CELLS = 10_000_000
_SAMPLE_LINES = 200
_NOT_TABLES = {
    b"{\\rtf": "an RTF (rich text) document",
    b"%PDF": "a PDF document",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file (.xls or .doc)",
    b"\x1f\x8b": "a gzip archive",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
    b"version https://git-lfs": "a Git LFS pointer",
}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# A comma between two digits may be a decimal one, so it is no sign of a separator.
_SEPARATOR_SIGNS = {"\t": r"\S.*\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, without the empty ones at the end


@dataclass(frozen=True)
class Table:
    """The rows and columns that hold anything, with any title and header, less `# comments`."""

    path: Path
    rows: list[Row]

    def error(self, row: Row, message: str) -> FuncsemError:
        return FuncsemError(f"{self.path}, line {row.line}: {message}")


def parse_number(cell: str) -> float | None:
    """The finite number in a cell, with a decimal point or a decimal comma; otherwise None."""
    cell = cell.replace("−", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    number = float(cell.replace(",", "."))
    return number if math.isfinite(number) else None


def read_table(path: str | Path) -> Table:
    """Read a file by its content, whatever its name ends in."""
    path = Path(path)
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise FuncsemError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise _too_large(path)
    return _parse(path, content)


@lru_cache(maxsize=1)  # a user's file is opened to see what it holds, and again to be read
def _parse(path: Path, content: bytes) -> Table:
    is_workbook = content.startswith(b"PK\x03\x04")
    rows = _tidy(path, _workbook_rows(path, content) if is_workbook else _text_rows(path, content))
    if not rows:
        raise FuncsemError(f"{path} is empty.")
    return Table(path, rows)


def _too_large(path: Path) -> FuncsemError:
    return FuncsemError(
        f"{path} is past the limit for a table ({MAX_BYTES // 10**6} MB unpacked, "
        f"{MAX_LINES:,} lines, {MAX_CELLS:,} cells). Is it the right file?"
    )


def _tidy(path: Path, raw: Iterable[Row]) -> list[Row]:
    rows, size, filled = [], 0, set[int]()
    for line, cells in raw:
        if (size := size + len(cells) + 1) > MAX_CELLS:
            raise _too_large(path)
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("# "):
            rows.append(Row(line, cells))
            filled.update(compress(count(), cells))
    used = sorted(filled)
    if not used or len(used) == used[-1] + 1:
        return rows
    return [
        Row(line, [cells[i] for i in used[: bisect_left(used, len(cells))]]) for line, cells in rows
    ]


def _decode(path: Path, content: bytes) -> str:
    for signature, description in _NOT_TABLES.items():
        if content[:64].removeprefix(codecs.BOM_UTF8).lower().startswith(signature.lower()):
            raise FuncsemError(f"{path} is {description}. Save it as plain text, CSV or xlsx.")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8")
        except UnicodeDecodeError:
            notice(f"{path} is not UTF-8, so it is read as Windows-1252.")
            text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise FuncsemError(f"{path} is not text. Save it as UTF-8 text, CSV or xlsx.")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _separator(text: str) -> str | None:
    """The first separator that most lines have; None for runs of spaces."""
    lines = text.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    sample = [line[:1000] for line in lines if line.strip() and not line.startswith("# ")]
    for separator, sign in _SEPARATOR_SIGNS.items():
        if 2 * sum(bool(re.search(sign, line.rstrip())) for line in sample) > len(sample):
            return separator
    return None


def _text_rows(path: Path, content: bytes) -> Iterator[Row]:
    text = _decode(path, content)
    if hint := _EXCEL_HINT.fullmatch(first := text.partition("\n")[0]):
        text = text.removeprefix(first)
    separator = hint[1] if hint else _separator(text)
    if text.count("\n") > MAX_LINES or text.count(separator or " ") > MAX_CELLS:
        raise _too_large(path)
    lines = ("\n" if line.startswith("# ") else line for line in io.StringIO(text))
    if separator is None:
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator or " ", skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise FuncsemError(
            f"{path}, line {line}: cannot split the line into cells ({error}). "
            "Look for a stray quotation mark."
        ) from None


def _workbook_rows(path: Path, content: bytes) -> list[Row]:
    """The first sheet that holds anything."""
    import openpyxl

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            > MAX_BYTES
        ):
            raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size
                cells = (["" if v is None else str(v) for v in row] for row in sheet.values)
                if rows := _tidy(path, map(Row._make, enumerate(cells, 1))):
                    if len(book.worksheets) > 1:
                        notice(f"{path} has several sheets. Reading {sheet.title!r}.")
                    return rows
    except FuncsemError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise FuncsemError(
            f"{path} is a zip archive, but not a whole xlsx workbook. Save it as xlsx or CSV."
        ) from None
    return []
