"""A user's own file as a benchmark: word pairs, or feature norms."""

import re
from pathlib import Path

from eval.benchmarks.pair_files import column_name, pairs_of
from eval.benchmarks.pairs import Antonymy, Entailment, Similarity
from eval.outcome import Benchmark
from eval.tables import Table, parse_number, read_table
from funcsem.errors import FuncsemError
from funcsem.progress import notice

_PAIR_KINDS = {"pairs": Similarity, "entailment": Entailment, "antonymy": Antonymy}
KINDS = (*_PAIR_KINDS, "norms")
_FEATURE_NAME = re.compile(r"(feature|propert(y|ie)|attribute)(s|name)?")
_PAIR_NAME = re.compile(r"(word|w|term|lemma|concept)2")


def looks_like_norms(table: Table) -> bool:
    """By the header, or else by the rows: one word with many numbers, or features as phrases."""
    names = [column_name(cell) for row in table.rows[:5] for cell in row.cells[:10]]
    if any(map(_PAIR_NAME.fullmatch, names)):
        return False
    if any(map(_FEATURE_NAME.fullmatch, names)):
        return True
    rows = table.rows[:1000]
    texts = [[cell for cell in row.cells if cell and parse_number(cell) is None] for row in rows]
    wide = sum(len(t) == 1 and len(row.cells) > 2 for t, row in zip(texts, rows, strict=True))
    phrased = [[bool(re.search("[ _]", cell)) for cell in t[:2]] for t in texts if len(t) > 1]
    return 2 * max(wide, phrased.count([False, True])) > len(rows)


def file_benchmark(path: Path, kind: str | None = None) -> Benchmark:
    """The benchmark is named after the file. Without `kind`, the content decides."""
    table = read_table(path)
    if kind == "norms" or (kind is None and looks_like_norms(table)):
        from eval.properties import norms_benchmark

        if kind is None:
            notice(f"Reading {path} as feature norms. If it is word pairs, write pairs:FILE.")
        return norms_benchmark(path)
    pairs = pairs_of(table)
    if len({pair.gold for pair in pairs}) < 2:
        raise FuncsemError(f"{path} needs at least two pairs with different scores.")
    if heading := len(table.rows) - len(pairs):
        notice(f"{path}: {len(pairs):,} pairs, and {heading} line(s) taken as title or header.")
    return _PAIR_KINDS[kind or "pairs"](path.name, pairs, [path], "Your own word pairs")
