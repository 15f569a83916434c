"""Every relative link in the manual leads to a file, and to a heading in it."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

README = Path(__file__).parents[2] / "README.md"


def anchors(tokens):
    """The headings' anchors as GitHub makes them. A repeated one is numbered."""
    earlier = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            title = "".join(child.content for child in inline.children)
            anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            yield f"{anchor}-{earlier[anchor]}" if earlier[anchor] else anchor
            earlier[anchor] += 1


def relative_links(page, tokens):
    """The file and the anchor of each link and picture."""
    for child in (child for token in tokens for child in token.children or ()):
        if address := child.attrGet("href") or child.attrGet("src"):
            parts = urlsplit(address)
            if not parts.scheme:
                target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
                yield target, unquote(parts.fragment)


def broken_links(pages):
    return [
        f"{page.name}: {target.name}#{anchor}"
        for page, tokens in pages.items()
        for target, anchor in relative_links(page, tokens)
        if not target.exists() or (anchor and anchor not in anchors(pages.get(target, [])))
    ]


def test_every_link_resolves(pages):
    assert broken_links(pages) == []


def test_the_readme_links_to_every_page(pages):
    linked = {target for target, _ in relative_links(README, pages[README])}
    assert [p.name for p in pages if p.parent.name == "docs" and p not in linked] == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    text = "# `x.json`, too\n# B\n# B\n[1](#xjson-too) [2](a.md#b-1) [3](#b-2) ![4](lost.svg)"
    page.write_text(text)
    assert broken_links({page: MarkdownIt().parse(text)}) == ["a.md: a.md#b-2", "a.md: lost.svg#"]
