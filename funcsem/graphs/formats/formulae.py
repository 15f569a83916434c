"""Files of first-order formulae, one a line. A file is one world, and so one document."""

from collections.abc import Iterator
from itertools import islice

from funcsem.graphs.formats import fol
from funcsem.graphs.formats.record import LINE_END, Heading, Record, cut
from funcsem.graphs.formats.source import Source
from funcsem.graphs.graph import Sentence

_COMMENT = ("#", "%")
_LINES_TRIED = 20


def recognises(source: Source) -> bool:
    lines = (line.strip() for line in source.head.splitlines())
    tried = list(islice((s for s in lines if s and not s.startswith(_COMMENT)), _LINES_TRIED))
    return bool(tried) and 2 * sum(map(fol.looks_like_formula, tried)) >= len(tried)


def records(source: Source) -> Iterator[Record]:
    heading: Heading | None = Heading(source.name)
    for record in cut(source.text(), LINE_END):
        if not record.text.startswith(_COMMENT):
            yield record._replace(opens=heading)
            heading = None


def sentence(record: Record, repairs: list[str]) -> Sentence:
    formula = record.text.rstrip()
    return Sentence(fol.decode(formula), formula)
