"""CoNLL-U and CoNLL-U Plus, with the relations of Universal Dependencies or of spaCy."""

import re
from collections.abc import Iterator

from funcsem.graphs.dependencies import from_conllu
from funcsem.graphs.formats.record import Heading, Record, cut
from funcsem.graphs.formats.source import Source
from funcsem.graphs.graph import Sentence

# A blank line, unless it is within a row: spaCy's writers copy a token that is a line end.
BOUNDARY = re.compile(r"\n[ \t]*+\n(?=[ \n]{0,20}+[^\t \n])")
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_DECLARED = re.compile(r"# *global\.columns *=(.*)", re.IGNORECASE)
# Spaces for tabs are recognised too, so that the message names the real fault.
_TOKEN = re.compile(r"^1(?:\t[^\t\n]*){7}|^1(?: +\S+){5} +\d+ +\S+ +\S+ +\S+ *$", re.MULTILINE)
_NEW_DOCUMENT = re.compile(r"^# *newdoc(?:[ _]id *=(.*)|\b)", re.MULTILINE | re.IGNORECASE)
_TITLE = re.compile(r"^# *(?:meta::)?title *=(.*)", re.MULTILINE | re.IGNORECASE)
_NOT_COMMENT = re.compile(r"^[^#\n]", re.MULTILINE)


def recognises(source: Source) -> bool:
    return bool(_DECLARED.match(source.head) or _TOKEN.search(source.head))


def _standard(text: str, columns: list[str]) -> str:
    """The rows of CoNLL-U Plus, with the usual ten columns."""
    lines = text.split("\n")
    for at, line in enumerate(lines):
        cells = line.split("\t")
        if len(cells) >= len(columns) and not line.startswith("#"):
            named = dict(zip(columns, cells, strict=False))
            lines[at] = "\t".join(named.get(name, "_") for name in _COLUMNS)
    return "\n".join(lines)


def records(source: Source) -> Iterator[Record]:
    declared = _DECLARED.match(source.head)
    columns = declared[1].upper().split() if declared else _COLUMNS
    heading, held = None, None
    for record in cut(source.text(), BOUNDARY):
        if record.text.startswith("#"):
            tokens = _NOT_COMMENT.search(record.text)
            comments = record.text[: tokens.start()] if tokens else record.text
            if new := _NEW_DOCUMENT.search(comments):
                title = _TITLE.search(comments)
                heading = Heading((new[1] or "").strip(), title[1].strip() if title else "")
            if not tokens:
                held = record
                continue
        elif held and not record.fault:  # a blank line parted the words from their comments
            record = record._replace(text=f"{held.text.rstrip()}\n{record.text}")
        if columns != _COLUMNS:
            record = record._replace(text=_standard(record.text, columns))
        yield record._replace(opens=heading) if heading else record
        heading, held = None, None


def sentence(record: Record, repairs: list[str]) -> Sentence:
    return from_conllu(record.text)
