"""One table, written as CSV, Markdown or LaTeX. Whatever a cell says, it stays text."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Score(NamedTuple):
    """A cell that holds a value with its interval."""

    value: float | None
    low: float | None = None
    high: float | None = None
    best: bool = False


class Probability(float):
    """A p-value, which is never shown as zero."""


Cell = str | int | float | Score | None

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MARKDOWN = re.compile(r"[\\`*_\[\]|~$]")
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "→": r"$\to$", "−": "$-$", "ρ": r"$\rho$", "–": "--"}
)


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)


def probability(value: float | None) -> Probability | None:
    return None if value is None else Probability(value)


def is_number(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def number(value: float | None) -> str:
    """Three decimals, or a dash for what is not defined."""
    if isinstance(value, Probability) and value < 0.001:
        return "<0.001"
    return f"{value:z.3f}" if is_number(value) else "–"


def bounds(score: Score) -> str:
    return f"[{number(score.low)}, {number(score.high)}]" if is_number(score.low) else ""


def plain(cell: Cell) -> str:
    if isinstance(cell, Score):
        return f"{number(cell.value)} {bounds(cell)}".strip()
    if isinstance(cell, str | int):
        return " ".join(str(cell).split())
    return number(cell)


def to_csv(grid: Grid) -> str:
    """Numbers in full. A column of scores becomes three: the value, `low` and `high`."""

    def safe(cell: str | float | None) -> str | float:
        if isinstance(cell, str):
            return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
        return cell if cell is not None and is_number(cell) else ""

    scored = {i for row in grid.rows for i, cell in enumerate(row) if isinstance(cell, Score)}
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(
        safe(name + suffix)
        for i, name in enumerate(grid.columns)
        for suffix in (("", " low", " high") if i in scored else ("",))
    )
    for row in grid.rows:
        writer.writerow(
            safe(part)
            for i, cell in enumerate(row)
            for part in (
                cell[:3] if isinstance(cell, Score) else (cell, None, None)[: 1 + 2 * (i in scored)]
            )
        )
    return stream.getvalue()


def to_markdown(grid: Grid) -> str:
    def text(cell: Cell) -> str:
        if isinstance(cell, Score):
            value = f"**{number(cell.value)}**" if cell.best else number(cell.value)
            return f"{value} {bounds(cell)}".strip()
        return _MARKDOWN.sub(r"\\\g<0>", plain(cell)).translate(_HTML)

    rule = ["--:" if grid.is_numeric(i) else "---" for i in range(len(grid.columns))]
    lines = [map(text, grid.columns), rule, *(map(text, row) for row in grid.rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{table}\n{text(grid.caption)}\n" if grid.caption else table


def to_latex(grid: Grid) -> str:
    """A `table` for the booktabs package. An interval is set as a subscript and a superscript."""

    def text(cell: Cell) -> str:
        if isinstance(cell, float):
            cell = Score(cell)
        if not isinstance(cell, Score):
            return plain(cell).translate(_LATEX)
        if not is_number(cell.value):
            return "--"
        value = rf"\mathbf{{{number(cell.value)}}}" if cell.best else number(cell.value)
        limits = f"_{{{number(cell.low)}}}^{{{number(cell.high)}}}" if is_number(cell.low) else ""
        return f"${value}{limits}$"

    alignment = "".join("r" if grid.is_numeric(i) else "l" for i in range(len(grid.columns)))
    header, *body = (" & ".join(map(text, row)) + r" \\" for row in [grid.columns, *grid.rows])
    lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering\small"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body]
    lines += [r"\bottomrule", r"\end{tabular}"]
    lines += [rf"\caption{{{text(grid.caption)}}}"] if grid.caption else []
    return "\n".join([*lines, r"\end{table}", ""])


def to_text(grid: Grid) -> str:
    """Aligned columns for a terminal, with control characters taken out."""
    lines = [
        ["".join(filter(str.isprintable, plain(cell))) for cell in row]
        for row in [grid.columns, *grid.rows]
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if grid.is_numeric(i) else str.ljust for i in range(len(widths))]
    return "\n".join(
        "  ".join(pad(c, w) for pad, c, w in zip(pads, line, widths, strict=True)).rstrip()
        for line in lines
    )


def table_files(name: str, grid: Grid) -> dict[str, str]:
    """The table in each format, under the file names `NAME.csv`, `NAME.md` and `NAME.tex`."""
    writers = {"csv": to_csv, "md": to_markdown, "tex": to_latex}
    return {f"{name}.{suffix}": write(grid) for suffix, write in writers.items()}
