from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def pages():
    """The Markdown tokens of each page at the top and in docs/, by path."""
    parser = MarkdownIt("commonmark").enable("table")
    paths = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    return {path: parser.parse(path.read_text(encoding="utf-8")) for path in sorted(paths)}
