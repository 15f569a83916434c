"""CoNLL-U, with the relations of Universal Dependencies or of spaCy."""

import re
from collections.abc import Iterator

from funcsem.graphs.dependencies import from_conllu
from funcsem.graphs.formats.record import BLANK_LINE, Heading, Record, cut
from funcsem.graphs.formats.source import Source
from funcsem.graphs.graph import Sentence

# Spaces for tabs are recognised too, so that the message names the real fault.
_TOKEN = re.compile(r"^1(?:\t[^\t\n]*){7}|^1(?: +\S+){5} +\d+ +\S+ +\S+ +\S+ *$", re.MULTILINE)
_NEW_DOCUMENT = re.compile(r"^# *newdoc(?:[ _]id *=(.*)|\b)", re.MULTILINE | re.IGNORECASE)
_TITLE = re.compile(r"^# *(?:meta::)?title *=(.*)", re.MULTILINE | re.IGNORECASE)
_NOT_COMMENT = re.compile(r"^[^#\n]", re.MULTILINE)


def recognises(source: Source) -> bool:
    return bool(_TOKEN.search(source.head))


def records(source: Source) -> Iterator[Record]:
    heading = None
    for record in cut(source.text(), BLANK_LINE):
        if record.text.startswith("#"):
            tokens = _NOT_COMMENT.search(record.text)
            comments = record.text[: tokens.start()] if tokens else record.text
            if new := _NEW_DOCUMENT.search(comments):
                title = _TITLE.search(comments)
                heading = Heading((new[1] or "").strip(), title[1].strip() if title else "")
            if not tokens:
                continue
        yield record._replace(opens=heading) if heading else record
        heading = None


def sentence(record: Record, repairs: list[str]) -> Sentence:
    return from_conllu(record.text)
