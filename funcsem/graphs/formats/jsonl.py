"""JSON lines: one document a line, with its text, and perhaps an `id` and a `title`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from funcsem.errors import BadRecord
from funcsem.graphs.formats import wikiextractor
from funcsem.graphs.formats.record import LINE_END, SYNTAX, Heading, Record, cut
from funcsem.graphs.formats.source import Source
from funcsem.graphs.formats.text import article

# After any comments or Markdown fence, which are counted as bad records.
_START = re.compile(r'(?:(?:```|//|#).*\s+)*+\{[ \t]*"')


def recognises(source: Source) -> bool:
    return bool(_START.match(source.head))


def row_records(line: int, row: Mapping[str, Any], field: str) -> Iterator[Record]:
    named = {name.lower(): value for name, value in row.items()}
    text = row.get(field, named.get(field.lower()))
    if not isinstance(text, str):
        cure = f"Set text_field to one of: {', '.join(row)[:200]}"
        yield Record(line, "", fault=BadRecord("no text", f"{field!r} holds no text. {cure}"))
        return
    name, title = ("" if named.get(key) is None else str(named[key]) for key in ("id", "title"))
    if "curid=" in str(named.get("url")):
        text, title = wikiextractor.unescape(text), wikiextractor.unescape(title)
    yield from article(line, Heading(name, title), text)


def records(source: Source, field: str) -> Iterator[Record]:
    for record in cut(source.text(), LINE_END):
        try:
            row = json.loads(record.text, strict=False)
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            yield from row_records(record.line, row, field)
        else:
            fault = record.fault or BadRecord(SYNTAX, "the line is not a JSON object")
            yield Record(record.line, "", fault=fault)
