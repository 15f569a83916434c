"""MRX and DMRX, with or without a root element.

Each graph is parsed alone, so a broken one costs only itself, and no entity is ever expanded.
"""

import re
from collections.abc import Iterator

from delphin.codecs import dmrx, mrx

from funcsem.graphs.formats.record import Record, cut
from funcsem.graphs.formats.source import Source
from funcsem.graphs.formats.structures import decoded
from funcsem.graphs.graph import Sentence

_START = re.compile(r"<d?mrs[\s>]")
_END = re.compile(r"</d?mrs\s*>")


def recognises(source: Source) -> bool:
    return source.head.startswith("<") and bool(_START.search(source.head))


def records(source: Source) -> Iterator[Record]:
    for record in cut(source.text(), _START):
        ends = [end.end() for end in _END.finditer(record.text)]
        if record.fault or (not ends and _START.match(record.text)):
            yield record
        # A second closing tag belongs to a graph whose opening tag is damaged.
        for start, end in zip([0, *ends], ends, strict=False):
            yield Record(record.line, record.text[start:end])


def sentence(record: Record, repairs: list[str]) -> Sentence:
    codec = dmrx if record.text.startswith("<dmrs") else mrx
    return decoded(codec.decode, record.text, repairs)
