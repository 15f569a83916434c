"""Plain text. A file is a document, and a record is a paragraph or less."""

import re
from collections.abc import Iterator

from funcsem.graphs.formats.record import Heading, Record, cut
from funcsem.graphs.formats.source import Source

# A line break ends a record unless it only wraps a sentence. A wrapped line is long or is followed
# by a small letter, where a heading or an item of a list is neither.
_BREAK = re.compile(
    r"\n(?:[ \t]*+\n|(?<=[.!?…]\n)(?![a-z])|(?<=[.!?…][\"'”’)]\n)(?![a-z])|(?=[ \t]*+[-*•#] ))"
)
_WRAPPED_LENGTH = 45
_WIDEST_WRAP = 120
_SHARE_OF_LETTERS = 0.6


def recognises(source: Source) -> bool:
    head = source.head
    letters = sum(character.isalpha() or character.isspace() for character in head)
    is_table = head.count("\t") > 2 * head.count("\n") + 2
    return letters >= _SHARE_OF_LETTERS * len(head) and not is_table


def _unwrapped(record: Record) -> Iterator[Record]:
    lines, first = record.text.rstrip().split("\n"), 0
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        wraps = _WRAPPED_LENGTH <= len(line) <= _WIDEST_WRAP or following.lstrip()[:1].islower()
        if number == len(lines) or not wraps:
            yield record._replace(line=record.line + first, text=" ".join(lines[first:number]))
            first = number


def records(source: Source, field: str) -> Iterator[Record]:
    heading: Heading | None = Heading(source.name)
    for block in cut(source.text(), _BREAK):
        for record in _unwrapped(block):
            yield record._replace(opens=heading)
            heading = None


def article(line: int, heading: Heading, text: str) -> Iterator[Record]:
    """A document that comes as one string, with a paragraph a line and perhaps its title first."""
    paragraphs = [paragraph for paragraph in text.splitlines() if paragraph.strip()]
    if paragraphs and paragraphs[0].strip() == heading.title:
        del paragraphs[0]
    for number, paragraph in enumerate(paragraphs):
        yield Record(line, paragraph, opens=None if number else heading)
