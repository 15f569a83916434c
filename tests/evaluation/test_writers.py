import csv
import io
import re

from eval.output.writers import Grid, Score, probability, to_csv, to_latex, to_markdown, to_text
from eval.results import best_value

GRID = Grid(
    ["word", "=model"],
    [
        ["<script>", Score(0.5, 0.25, 0.75, best=True)],
        ["=1+1", Score(-0.125, -0.5, 0.0)],
        ["a_b&c", Score(None)],
        ["[x]|\\input{y} 5%\n\x1b", None],
    ],
)


def test_csv_keeps_numbers_and_disarms_formulae():
    assert list(csv.reader(io.StringIO(to_csv(GRID))))[:4] == [
        ["word", "'=model", "'=model low", "'=model high"],
        ["<script>", "0.5", "0.25", "0.75"],
        ["'=1+1", "-0.125", "-0.5", "0.0"],
        ["a_b&c", "", "", ""],
    ]


def test_latex_escapes_everything_that_it_would_read():
    latex = to_latex(GRID)
    assert r"\textless{}script\textgreater{} & $\mathbf{0.500}_{0.250}^{0.750}$ \\" in latex
    assert r"a\_b\&c & -- \\" in latex
    assert r"{[}x{]}\textbar{}\textbackslash{}input\{y\} 5\%" in latex


def test_a_large_latex_table_is_split_with_every_cell_once_and_each_part_labelled():
    rows = [[f"line{r}", *range(1000 + 10 * r, 1010 + 10 * r)] for r in range(40)]
    latex = to_latex(Grid(["name", *"abcdefghij"], rows), "my_table")
    assert re.findall(r"label{(.*?)}", latex) == [f"tab:my-table{n}" for n in ("", -2, -3, -4)]
    assert sorted(map(int, re.findall(r"\b\d{4}\b", latex))) == list(range(1000, 1400))
    assert latex.count("line39") == 2


def test_markdown_keeps_one_line_a_row():
    lines = to_markdown(GRID).splitlines()
    assert lines[2] == "| &lt;script&gt; | **0.500** [0.250, 0.750] |"
    assert lines[4] == r"| a\_b&amp;c | – |"
    assert len(lines) == 6 and r"\|" in lines[5]


def test_text_is_aligned_and_has_no_control_characters():
    lines = to_text(GRID).splitlines()
    assert len({len(line) for line in lines}) == 1
    assert all(line.isprintable() for line in lines)


def test_a_small_p_is_never_shown_as_zero():
    grid = Grid(["p"], [[probability(2e-5)], [probability(0.0312)], [probability(None)]])
    assert to_text(grid).split()[2:] == ["<0.001", "0.031", "–"]
    assert "$<0.001$" in to_latex(grid) and "2e-05" in to_csv(grid)


def test_the_best_error_is_the_lowest():
    for metric, best in (("auc", 0.3), ("brier", 0.1)):
        rows = {name: {"metric": metric, "value": v} for name, v in (("a", 0.1), ("b", 0.3))}
        assert best_value(rows) == best
