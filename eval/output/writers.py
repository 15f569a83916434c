"""One table, written as CSV, Markdown or LaTeX. Whatever a cell says, it stays text."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Score(NamedTuple):
    """A cell with a `value`, its interval from `low` to `high`, and whether it is the `best`."""

    value: float | None
    low: float | None = None
    high: float | None = None
    best: bool = False


class Probability(float):
    """A p-value, which is never shown as zero."""


Cell = str | int | float | Score | None

_LATEX_ROWS = 34
_LATEX_NUMBER_COLUMNS = 6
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
    """A table: the names of its `columns`, its `rows` of cells, and a `caption`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def is_numeric(self, column: int) -> bool:
        """Whether `column` holds no text."""
        return not any(isinstance(row[column], str) for row in self.rows)


def probability(value: float | None) -> Probability | None:
    """`value` as a cell that holds a p-value."""
    return None if value is None else Probability(value)


def is_number(value: float | None) -> bool:
    """Whether `value` is defined and finite."""
    return value is not None and math.isfinite(value)


def number(value: float | None) -> str:
    """`value` to three decimals, or a dash for what is not defined."""
    if isinstance(value, Probability) and value < 0.001:
        return "<0.001"
    return f"{value:z.3f}" if is_number(value) else "–"


def bounds(score: Score) -> str:
    """The interval of `score` in brackets, or nothing if it has none."""
    return f"[{number(score.low)}, {number(score.high)}]" if is_number(score.low) else ""


def plain(cell: Cell) -> str:
    """`cell` as one line of text."""
    if isinstance(cell, Score):
        return f"{number(cell.value)} {bounds(cell)}".strip()
    if isinstance(cell, str | int):
        return " ".join(str(cell).split())
    return number(cell)


def to_csv(grid: Grid) -> str:
    """`grid` with numbers in full. A column of scores becomes three: value, `low` and `high`."""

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
    """`grid` as a Markdown table, with the best scores in bold."""

    def text(cell: Cell) -> str:
        if isinstance(cell, Score):
            value = f"**{number(cell.value)}**" if cell.best else number(cell.value)
            return f"{value} {bounds(cell)}".strip()
        return _MARKDOWN.sub(r"\\\g<0>", plain(cell)).translate(_HTML)

    rule = ["--:" if grid.is_numeric(i) else "---" for i in range(len(grid.columns))]
    lines = [map(text, grid.columns), rule, *(map(text, row) for row in grid.rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{table}\n{text(grid.caption)}\n" if grid.caption else table


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, float):
        cell = Score(cell)
    if not isinstance(cell, Score):
        return plain(cell).translate(_LATEX)
    if not is_number(cell.value):
        return "--"
    value = rf"\mathbf{{{number(cell.value)}}}" if cell.best else number(cell.value)
    limits = f"_{{{number(cell.low)}}}^{{{number(cell.high)}}}" if is_number(cell.low) else ""
    return f"${value}{limits}$"


def _even_parts(count: int, most: int) -> list[slice]:
    size = math.ceil(count / math.ceil(count / most)) if count else 1
    return [slice(start, start + size) for start in range(0, max(count, 1), size)]


def _pages(grid: Grid) -> Iterator[Grid]:
    """Parts that fit a page. Each has every column of text, and some of those of numbers."""
    numeric = [i for i in range(len(grid.columns)) if grid.is_numeric(i)]
    for part in _even_parts(len(numeric), _LATEX_NUMBER_COLUMNS):
        shown = [i for i in range(len(grid.columns)) if i not in numeric or i in numeric[part]]
        for rows in _even_parts(len(grid.rows), _LATEX_ROWS):
            cells = [[row[i] for i in shown] for row in grid.rows[rows]]
            yield Grid([grid.columns[i] for i in shown], cells)


def _latex_table(grid: Grid, caption: str, label: str) -> list[str]:
    alignment = "".join("r" if grid.is_numeric(i) else "l" for i in range(len(grid.columns)))
    header, *body = (" & ".join(map(_latex_cell, r)) + r" \\" for r in [grid.columns, *grid.rows])
    return [
        r"\begin{table}[htbp]",
        r"\centering\small\setlength{\tabcolsep}{4pt}\renewcommand{\arraystretch}{1.15}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        *(rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule", header, r"\midrule"),
        *body,
        *(r"\bottomrule", r"\end{tabular}}"),
        rf"\caption{{{_latex_cell(caption)}}}\label{{{label}}}",
        r"\end{table}",
    ]


def to_latex(grid: Grid, name: str = "table") -> str:
    """`grid` as `table`s that fit an `article` page, labelled `tab:NAME`, `tab:NAME-2` and so on.

    A long or wide grid is split, and what is still too wide is scaled down. An interval is set as
    a subscript and a superscript.
    """
    label = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", name)
    caption, pages = grid.caption or name, list(_pages(grid))
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for place, page in enumerate(pages, 1):
        part = f" ({place} of {len(pages)})" if len(pages) > 1 else ""
        lines += _latex_table(page, caption + part, f"{label}-{place}" if place > 1 else label)
        if len(grid.rows) > _LATEX_ROWS:  # LaTeX can hold back only so many floats
            lines.append(r"\clearpage")
    return "\n".join([*lines, ""])


def to_text(grid: Grid) -> str:
    """`grid` in aligned columns for a terminal, with control characters taken out."""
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
    """`grid` in each format, under the file names `NAME.csv`, `NAME.md` and `NAME.tex`."""
    latex = to_latex(grid, name.rpartition("/")[2])
    return {f"{name}.csv": to_csv(grid), f"{name}.md": to_markdown(grid), f"{name}.tex": latex}
