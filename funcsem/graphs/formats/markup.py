"""The markup that Redwoods and WikiWoods leave in their sentences."""

import re
from bisect import bisect_right
from itertools import accumulate

from funcsem.graphs.formats.record import Heading
from funcsem.graphs.graph import Node, Sentence

_TAGS = "a|b|i|u|p|em|strong|title|h[1-6]|li|[ou]l|code|pre|tt|span|div|blockquote|img|br|su[bp]"
# `⌊>link>⌋`, `⌊=heading¦2=⌋` and `⌊λshown¦argument¦Templateλ⌋`.
_BRACKETS = re.compile(r"¦.{0,300}?[λ=]⌋|⌊[^\sA-Za-z0-9⌊]|[^\sA-Za-z0-9⌋]⌋")
_MARKUP = re.compile(rf"{_BRACKETS.pattern}|</?(?:{_TAGS}) ?/?>")  # the blogs have bare HTML tags
_CONTROL = re.compile("[\0-\x1f\x85\u2028\u2029\ufffe\uffff]")
TITLE_MARKS = ("⌊δ", "<title>")


def strip(text: str) -> str:
    return _MARKUP.sub("", text)


def strip_brackets(text: str) -> str:
    return _BRACKETS.sub("", text)


def printable(text: str) -> str:
    """`text` for one line of a file that we write. XML forbids most control characters."""
    return _CONTROL.sub(" ", text)


def heading(item: str, text: str) -> Heading | None:
    """The document that this sentence opens, if it is marked as an article's title."""
    return Heading(item, strip(text).strip()) if text.startswith(TITLE_MARKS) else None


def unmarked(sentence: Sentence) -> Sentence:
    """Take the markup out of the text and the names, and move the nodes' spans to match."""
    text = sentence.text
    marked = "⌊" in text or "⌋" in text or "<" in text
    spans = [found.span() for found in _MARKUP.finditer(text)] if marked else []
    if not spans:
        return sentence
    starts = [start for start, _ in spans]
    removed = list(accumulate(end - start for start, end in spans))

    def moved(offset: int) -> int:
        last = bisect_right(starts, offset) - 1
        return offset if last < 0 else max(offset, spans[last][1]) - removed[last]

    nodes = sentence.graph.nodes
    for at, (lemma, pos, sense, constant, sort, features, start, end) in enumerate(nodes):
        name = constant and (strip(constant) or constant)
        nodes[at] = Node(lemma, pos, sense, name, sort, features, moved(start), moved(end))
    sentence.text = strip(text)
    return sentence
