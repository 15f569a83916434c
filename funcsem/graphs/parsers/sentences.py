"""Cutting a paragraph into sentences by rule, and what a parser makes of each."""

import re
from collections.abc import Callable, Iterator

from funcsem.graphs.formats.record import Record
from funcsem.graphs.graph import Sentence

Decoder = Callable[[Record, list[str]], Sentence]  # it adds its repairs to the list
Attempt = tuple[Record, Decoder]

_END = re.compile(r"[.!?…][\"'”’)\]]{0,3} (?=[\"'“‘(\[]?[^\W_a-z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|No|Fig|vs|cf|ca?)|\.[a-z])\. $"
)


def split_sentences(paragraph: str) -> Iterator[str]:
    """`paragraph` has single spaces between its words."""
    start = 0
    for found in _END.finditer(paragraph):
        if not _ABBREVIATION.search(paragraph, max(0, found.start() - 4), found.end()):
            yield paragraph[start : found.end() - 1]
            start = found.end()
    if paragraph:
        yield paragraph[start:]
