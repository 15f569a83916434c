"""The markup that Redwoods and WikiWoods leave in their sentences."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from funcsem.graphs.formats.record import Heading
from funcsem.graphs.graph import Node, Sentence

_TAGS = "a|b|i|u|p|em|strong|title|h[1-6]|li|[ou]l|code|pre|tt|span|div|blockquote|img|br|su[bp]"
# `⌊>link>⌋`, `⌊=heading¦2=⌋`, `⌊λshown¦argument¦Templateλ⌋`, and the blogs' bare HTML tags.
_MARKUP = re.compile(rf"¦.{{0,300}}?[λ=]⌋|⌊[^\sA-Za-z0-9⌊]|[^\sA-Za-z0-9⌋]⌋|</?(?:{_TAGS}) ?/?>")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\0\xad\u200b\ufeff]")  # colours, and invisible characters
_TITLE = ("⌊δ", "<title>")


def strip(text: str) -> str:
    return _MARKUP.sub("", text)


def plain(text: str) -> str:
    """A paragraph as a parser expects it: without markup, and with composed accents."""
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", strip(text))).split())


def heading(item: str, text: str) -> Heading | None:
    """The document that this sentence opens, if it is marked as an article's title."""
    return Heading(item, strip(text).strip()) if text.startswith(_TITLE) else None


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
