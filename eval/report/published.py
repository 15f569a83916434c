"""Figures copied from the two papers. None of them is measured here."""

from typing import NamedTuple


class Published(NamedTuple):
    system: str
    corpus: str
    source: str
    scores: dict[str, str]  # Spearman's ρ by benchmark, with the digits that were printed


_POSTER = "Emerson & Copestake 2016, poster"
_TABLE_2 = "Sullivan 2023, Table 2"
_WIKIWOODS = "WikiWoods, ~900M words"
_LARGE = "4.2B words"


def _poster(system: str, *scores: str) -> Published:
    benchmarks = ("simlex-nouns", "wordsim-sim", "wordsim-rel")
    return Published(system, _WIKIWOODS, _POSTER, dict(zip(benchmarks, scores, strict=True)))


# The papers' own models come first.
PUBLISHED = (
    Published("FoLDS", "24.5M words", _TABLE_2, {"mcrae": "0.253"}),
    _poster("Semantic functions", "0.26", "0.34", "0.01"),
    Published("ModAds NN shifted", _LARGE, _TABLE_2, {"mcrae": "0.281"}),
    Published("Johns & Jones", _LARGE, _TABLE_2, {"mcrae": "0.114"}),
    Published("Property frequency", "none", _TABLE_2, {"mcrae": "0.049"}),
    _poster("Word2Vec, window 10", "0.28", "0.69", "0.46"),
    _poster("Word2Vec, window 2", "0.30", "0.65", "0.34"),
    _poster("SVO Word2Vec", "0.44", "0.61", "0.24"),
    _poster("Sparse SVO Word2Vec", "0.45", "0.63", "0.30"),
)
PAPERS = {"folds": PUBLISHED[0], "fds": PUBLISHED[1]}  # by kind of model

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


def highlights(benchmark: str) -> list[Published]:
    """The paper's own model on this benchmark, and the best other that it reports."""
    systems = [system for system in PUBLISHED if benchmark in system.scores]
    best_other = sorted(systems[1:], key=lambda system: -float(system.scores[benchmark]))
    return systems[:1] + best_other[:1]
