"""Records: the undecoded pieces that a file is cut into, and the limits on their size."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from funcsem.errors import BadRecord, FuncsemError

MAX_RECORD = 4_000_000  # characters
MAX_NODES = 2_000
_MAX_SEARCH = 16 * MAX_RECORD  # how far we look for the end of a record that is too long
_BLOCK = 1 << 20
_OVERLAP = 1 << 12

TOO_LONG = "record too long"
SYNTAX = "syntax error"
UNPARSED = "unparsed"

BLANK_LINE = re.compile(r"\n[ \t]*+\n")
LINE_END = re.compile(r"\n")


class Heading(NamedTuple):
    id: str = ""
    title: str = ""


class Record(NamedTuple):
    """One sentence's analysis, or one paragraph of plain text. Cheap to cut and to send."""

    line: int
    text: str
    id: str = ""
    surface: str = ""  # the sentence, where the file keeps it apart from the analysis
    opens: Heading | None = None  # set on the first record of a document
    fault: BadRecord | None = None  # set if the record is already known to be unusable


def check_size(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise BadRecord("graph too large", f"the limit is {MAX_NODES:,} predicates")
    if not nodes:
        raise BadRecord("empty graph")


def _too_long(line: int) -> Record:
    return Record(line, "", fault=BadRecord(TOO_LONG, f"the limit is {MAX_RECORD:,} characters"))


def cut(stream: TextIO, boundary: re.Pattern[str]) -> Iterator[Record]:
    """The pieces of `stream` that begin where `boundary` matches, leaving out blank ones."""
    line, rest = 1, ""
    dropped, dropped_from = 0, 0  # the length and line of a record that is being passed over
    while True:
        block = stream.read(_BLOCK)
        text, start = rest + block, 0
        ends = [match.start() for match in boundary.finditer(text)]
        for end in ends if block else [*ends, len(text)]:
            piece = text[start:end].lstrip()
            line += text.count("\n", start, end - len(piece))
            if dropped or len(piece) > MAX_RECORD:
                yield _too_long(dropped_from if dropped else line)
                dropped = 0
            elif piece:
                yield Record(line, piece)
            line += piece.count("\n")
            start = end
        if not block:
            return
        rest = text[start:]
        if dropped or len(rest) > MAX_RECORD + _OVERLAP:
            if not dropped:
                dropped_from = line + rest.count("\n", 0, len(rest) - len(rest.lstrip()))
            dropped += len(rest)
            line += rest.count("\n", 0, -_OVERLAP)
            rest = rest[-_OVERLAP:]
        if dropped > _MAX_SEARCH:
            raise FuncsemError(
                f"the record at line {dropped_from} is far past the limit of {MAX_RECORD:,} "
                "characters. Check the file's format, or split the record."
            )
