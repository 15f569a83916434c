"""What the table shows, in sentences that claim no more than the paired tests allow."""

from collections.abc import Iterable

from eval.outcome import DEFAULT
from eval.output.writers import number
from eval.report.published import Comparison, comparisons_with_papers
from eval.results import Key, Line, Record, Results
from eval.scoring.statistics import MIN_ITEMS

SIGNIFICANCE = 0.05
LOW_COVERAGE = 0.9
_ENOUGH_ITEMS = 100
_OUR_KINDS = ("folds", "fds")
# Methods that use no meaning, and what each goes by.
BASELINES = {"frequency": "word frequency", "property-frequency": "how common each feature is"}


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def clear_wins(results: Results, line: Line) -> set[tuple[tuple[str, str], tuple[str, str]]]:
    """Each (model, method) that beats another on the line's benchmark and metric, with it."""
    wins = set()
    for test in results.comparisons:
        here = (test["benchmark"], test["metric"]) == (line.benchmark, line.metric)
        if here and test["p_holm"] is not None and test["p_holm"] < SIGNIFICANCE:
            one, other = (
                (test["model"], test["method"]),
                (test["other_model"], test["other_method"]),
            )
            wins.add((one, other) if test["value"] > 0 else (other, one))
    return wins


def _shares_too_few(rows: dict[str, Record]) -> bool:
    """One small vocabulary can leave a few odd items, on which any model may come first."""
    shared = max(row["shared"]["items"] for row in rows.values())
    covered = max(row["covered"] for row in rows.values())
    return shared < max(MIN_ITEMS, min(covered / 2, _ENOUGH_ITEMS))


def leaders(results: Results, line: Line, rows: dict[str, Record]) -> list[str]:
    """The best model on the shared items, then those that it does not clearly beat.

    It is empty if there is nothing to test: one model, or too few items.
    """
    values = {
        model: shared["value"]
        for model, row in rows.items()
        if (shared := row["shared"])["value"] is not None and shared["items"] >= MIN_ITEMS
    }
    if len(values) < 2 or _shares_too_few(rows):
        return []
    ranked, wins = sorted(values, key=lambda model: -values[model]), clear_wins(results, line)
    return [m for m in ranked if ((ranked[0], line.method), (m, line.method)) not in wins]


def _standings(results: Results) -> list[str]:
    ahead: dict[str, list[str]] = {}
    close: dict[str, list[str]] = {}
    for line, rows in results.headlines().items():
        if top := leaders(results, line, rows):
            (ahead if len(top) == 1 else close).setdefault(top[0], []).append(line.benchmark)
    standings = [f"{m} is clearly ahead of the rest on {_listed(b)}." for m, b in ahead.items()]
    if close:
        leads = "; ".join(f"{model} on {_listed(led)}" for model, led in close.items())
        standings.append(f"In the lead, but not clearly ahead of all the rest: {leads}.")
    return standings


def _beside_the_papers(results: Results) -> list[str]:
    """FoLDS and FDS as they score themselves, beside the best comparable figure of a benchmark."""
    best: dict[str, dict[str, Comparison]] = {}
    for each in sorted(comparisons_with_papers(results), key=lambda each: float(each.figure)):
        model, benchmark, method, metric = (each.row[name] for name in Key._fields)
        is_main = Line(benchmark, method, metric) in results.headlines()
        if is_main and results.models[model]["kind"] in _OUR_KINDS:
            best.setdefault(model, {})[benchmark] = each

    def beside(each: Comparison) -> str:
        ours = f"{number(each.row['value'])} on {each.row['benchmark']}"
        return f"{ours} ({each.source}: {each.figure})"

    sentences = []
    for model in filter(best.__contains__, results.models):
        figures = (beside(best[model][name]) for name in results.benchmarks if name in best[model])
        sentences.append(f"{model} scores {_listed(figures)}.")
    return sentences


def _cautions(results: Results) -> list[str]:
    lines, cautions, thin = results.lines(), [], []
    for line, rows in results.headlines().items():
        for baseline, guide in BASELINES.items():
            counted, wins = lines.get(line._replace(method=baseline), {}), clear_wins(results, line)
            worse = [m for m in counted if ((m, DEFAULT), (m, baseline)) not in wins]
            if worse:
                who = "any model" if len(worse) == len(counted) else _listed(worse)
                cautions.append(
                    f"On {line.benchmark}, ranking by {guide} is not clearly beaten by {who}."
                )
        if _shares_too_few(rows):
            cautions.append(f"{line.benchmark} has too few items covered by all for a test.")
        elif any(row["covered"] < LOW_COVERAGE * row["total"] for row in rows.values()):
            thin.append(line.benchmark)
    if thin:
        cautions.append(
            f"On {_listed(thin)}, a model covers under {LOW_COVERAGE:.0%} of the items, and its "
            "score is over those alone. See “Coverage”."
        )
    return cautions


def _remarks(results: Results) -> list[str]:
    tokenless = [name for name, model in results.models.items() if model.get("tokens") == "graph"]
    if not tokenless:
        return []
    return [
        f"Some or all of the corpus has no tokens, so {_listed(tokenless)} read the graphs' lemmas "
        "in text order there, which leave out many function words."
    ]


def _joint_scores(results: Results) -> list[str]:
    teams = {(row["method"], *row.get("draws-on", ())): None for row in results.rows}
    return [
        f"The method {method} draws on {_listed(team)} together, so its score is not either's own."
        for method, *team in teams
        if len(team) > 1
    ]


def _absent_baselines(results: Results) -> list[str]:
    """A symmetric cosine is no fair baseline for a model that reads "X is a Y"."""
    kinds = {model["kind"] for model in results.models.values()}
    directed = {row["benchmark"]: None for row in results.rows if row.get("using") == "entailment"}
    if "hearst" in kinds or not directed or len(results.models) < 2:
        return []
    return [
        f"On {_listed(directed)}, the fair baselines are missing: the presets hearst and "
        "hearst-svd, which count what the corpus says is a kind of what."
    ]


def findings(results: Results) -> list[str]:
    kinds = (_standings, _beside_the_papers, _cautions, _joint_scores, _absent_baselines, _remarks)
    return [sentence for kind in kinds for sentence in kind(results)]
