"""`report.html`, one file that works offline, with its tables and plots as files beside it."""

from collections.abc import Sequence
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from eval.outcome import BASELINES
from eval.output import writers
from eval.provenance import corpora
from eval.report import examples, figures, findings, grids, published
from eval.results import REPORT, Results, best_value, coverage, score_of
from funcsem.model import Model

TABLES, PLOTS = "tables", "plots"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("eval.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": writers.number, "plain": writers.plain}
    environment.filters |= {"thousands": "{:,}".format, "short": "{:z.2f}".format}
    environment.tests["score"] = lambda cell: isinstance(cell, writers.Score)
    return environment


def report_files(
    results: Results, models: Sequence[Model], words: Sequence[str], title: str, notice: str | None
) -> dict[str, str | bytes]:
    """The content of each file, by its name in the output folder."""
    tables, plots = grids.all_grids(results), figures.all_figures(results, models, words)
    files: dict[str, str | bytes] = {}
    for name, grid in tables.items():
        files |= writers.table_files(f"{TABLES}/{name}", grid)
    for name, plot in plots.items():
        files |= plot.files(f"{PLOTS}/{name}")
    page = templates().get_template("report.html")
    files[REPORT] = page.render(
        title=title,
        notice=notice,
        results=results,
        tables=tables,
        plots=plots,
        colours=figures.colours(results),
        headlines=results.headlines(),
        findings=findings.findings(results),
        leaders=partial(findings.leaders, results),
        baselines=BASELINES,
        low_coverage=findings.LOW_COVERAGE,
        coverage=coverage,
        corpora=corpora(results),
        published_coverage=published.MIN_COVERAGE,
        score_of=score_of,
        best_value=best_value,
        listed=[model.name for model in models],
        poster_pairs=examples.poster_pairs(models),
        statements=examples.statements(models),
        best_and_worst=examples.best_and_worst(results),
        properties=examples.properties(results),
    )
    return files
