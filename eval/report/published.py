"""Figures copied from papers, and which scores measured here may stand beside them."""

from typing import NamedTuple

from eval.outcome import DEFAULT
from eval.results import Line, Record, Results, shown_value

MIN_COVERAGE = 0.95


class Published(NamedTuple):
    system: str
    corpus: str
    source: str
    scores: dict[str, str]  # by benchmark, with the digits that were printed
    presets: tuple[str, ...]  # our models of the same kind
    metric: str = "spearman"
    method: str = DEFAULT


class Comparison(NamedTuple):
    """A row of the results, and a figure that was published under the same protocol."""

    row: Record
    system: str
    corpus: str
    source: str
    figure: str


_FDS = ("fds", "fds-large")
_BEST = ("folds", *_FDS)
_PIXIE = ("Pixie Autoencoder", "WikiWoods, 72M tokens", "Emerson 2020")
_AT_SCALE = ("FDS at scale", "WikiWoods, 254M tokens", "Lo et al. 2023")
_PATTERNS = ("8B words", "Schwartz et al. 2015")
_ALL_PATTERNS = ("Symmetric and antonym patterns, with skip-gram", *_PATTERNS)


def _poster(system: str, presets: tuple[str, ...], *scores: str) -> Published:
    figures = dict(zip(("simlex-nouns", "wordsim-sim", "wordsim-rel"), scores, strict=True))
    return Published(system, "WikiWoods", "Emerson & Copestake 2016", figures, presets)


PUBLISHED = (
    _poster("Semantic functions", ("fds-paper", *_FDS), "0.26", "0.34", "0.01"),
    _poster("Word2Vec, window 10", ("word2vec-10",), "0.28", "0.69", "0.46"),
    _poster("Word2Vec, window 2", ("word2vec-2",), "0.30", "0.65", "0.34"),
    _poster("SVO Word2Vec", ("word2vec-svo",), "0.44", "0.61", "0.24"),
    _poster("Sparse SVO Word2Vec", ("word2vec-svo-sparse",), "0.45", "0.63", "0.30"),
    Published(*_PIXIE, {"relpron-dev": "0.261", "relpron-test": "0.189"}, _FDS, "map"),
    Published(*_PIXIE, {"gs2011": "0.504"}, _FDS),
    Published(*_AT_SCALE, {"relpron-dev": "0.657", "relpron-test": "0.580"}, _FDS, "map"),
    Published(*_AT_SCALE, {"gs2011": "0.552", "gs2013": "0.601"}, _FDS),
    Published(
        "FDS with universals",
        "36M graphs",
        "Lo et al. 2024",
        {"wbless": "0.655", "leds": "0.735"},
        _FDS,
        "auc",
    ),
    Published(
        "Hearst patterns with SVD",
        "Wikipedia and Gigaword",
        "Roller et al. 2018",
        {"wbless": "0.96", "leds": "0.84"},
        ("hearst-svd", *_FDS),
        "average-precision",
    ),
    Published("Symmetric patterns", *_PATTERNS, {"simlex": "0.434"}, _BEST),
    Published(*_ALL_PATTERNS, {"simlex": "0.563"}, _BEST),
    Published(*_ALL_PATTERNS, {"simlex": "0.563"}, _BEST, method="contrast"),
)

# The poster's examples: two words, how they are related, and its model's similarity.
POSTER_PAIRS = (
    ("flood_v", "water_n", "related verb and noun", "0.06"),
    ("flood_n", "water_n", "related nouns", "0.43"),
    ("law_n", "lawyer_n", "related nouns", "0.44"),
    ("sadness_n", "joy_n", "near-antonyms", "0.77"),
    ("happiness_n", "joy_n", "near-synonyms", "0.78"),
    ("aunt_n", "uncle_n", "differ in one feature", "0.90"),
    ("cat_n", "dog_n", "differ in many features", "0.92"),
)


def _under_published_cuts(results: Results) -> list[Comparison]:
    """On McRae the cut decides the score, so only a row that kept its method's cut has a figure."""
    return [
        Comparison(
            row,
            "FoLDS" if row.get("inference") == "equation-2" else row.get("inference", ""),
            "24.5M words" if row.get("inference") == "equation-2" else "4.2B words",
            "Sullivan 2023",
            f"{row['published']:.3f}",
        )
        for row in results.rows
        if row["benchmark"] == "mcrae" and "published" in row
    ]


def comparisons_with_papers(results: Results) -> list[Comparison]:
    """Those with the same benchmark, metric and method, where ours covers nearly every item."""
    lines, found = results.lines(), _under_published_cuts(results)
    for paper in PUBLISHED:
        for benchmark, figure in paper.scores.items():
            for model, row in lines.get(Line(benchmark, paper.method, paper.metric), {}).items():
                if results.models.get(model, {}).get("preset") in paper.presets:
                    found.append(Comparison(row, paper.system, paper.corpus, paper.source, figure))
    order = list(dict.fromkeys(line.benchmark for line in lines))
    return sorted(
        (
            each
            for each in found
            if shown_value(each.row) is not None
            and each.row["covered"] >= MIN_COVERAGE * each.row["total"]
        ),
        key=lambda each: order.index(each.row["benchmark"]),
    )
