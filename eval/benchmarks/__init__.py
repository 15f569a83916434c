"""Benchmarks by name. A new one is a file here and a line in BENCHMARKS, or an entry point."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from eval.outcome import ALL, DEFAULT, Benchmark, method_name
from funcsem.errors import FuncsemError, unknown_name
from funcsem.runtime.plugins import installed

ENTRY_POINTS = "funcsem.benchmarks"


class Entry(NamedTuple):
    maker: str  # `module:callable` under `eval`. It is called with the benchmark's name.
    description: str


_MIXED = "properties:MixedNorms"
_SIMILARITY = "benchmarks.pairs.published:similarity"
_SIMLEX_PART = "benchmarks.pairs.published:simlex_part"
_HYPERLEX = "benchmarks.pairs.published:hyperlex"
_HYPERNYMS = "benchmarks.pairs.published:hypernyms"
_RELPRON = "benchmarks.clauses.relpron:Relpron"
_VERB_SENSES = "benchmarks.clauses.gs2011:Gs2011"
_ANTSYN = "benchmarks.pairs.published:antsyn"
_BLESS = "benchmarks.truth.bless:Bless"
_STATEMENTS = "benchmarks.truth.everyday:EverydayStatements"
_ANIMALS = "benchmarks.truth.animals:Animals"
_COINCO = "benchmarks.in_context.coinco:substitution"
_SP10K = "benchmarks.in_context.slots:sp10k"
_JUDGEMENTS = "benchmarks.in_context.files:published_judgements"

BENCHMARKS = {
    "mcrae": Entry("properties:McRae", "Properties of unseen concepts, folds 1-9"),
    "mcrae-dev": Entry("properties:McRae", "Properties of unseen concepts, fold 0"),
    "mixed-norms": Entry(_MIXED, "Model-labelled features of all parts of speech, test folds"),
    "mixed-norms-dev": Entry(_MIXED, "The same features, development folds"),
    "similarity-dev": Entry(
        "benchmarks.pairs.similarity_dev:SimilarityDev", "Similarity of verbs and nouns, for tuning"
    ),
    "simlex": Entry(_SIMILARITY, "Similarity, as opposed to relatedness"),
    "simlex-nouns": Entry(_SIMLEX_PART, "Similarity of nouns"),
    "simlex-verbs": Entry(_SIMLEX_PART, "Similarity of verbs"),
    "simlex-adjectives": Entry(_SIMLEX_PART, "Similarity of adjectives"),
    "wordsim": Entry(_SIMILARITY, "Similarity and relatedness together"),
    "wordsim-sim": Entry(_SIMILARITY, "WordSim's similarity subset"),
    "wordsim-rel": Entry(_SIMILARITY, "WordSim's relatedness subset"),
    "men-dev": Entry(_SIMILARITY, "Relatedness, development split"),
    "men-test": Entry(_SIMILARITY, "Relatedness, test split"),
    "simverb-dev": Entry(_SIMILARITY, "Similarity of verbs, development split"),
    "simverb-test": Entry(_SIMILARITY, "Similarity of verbs, test split"),
    "relpron-dev": Entry(_RELPRON, "Relative clauses that define a term, development split"),
    "relpron-test": Entry(_RELPRON, "Relative clauses that define a term, test split"),
    "gs2011": Entry(_VERB_SENSES, "A verb's sense, given its subject and object"),
    "gs2013": Entry(_VERB_SENSES, "GS2011's items, rated again"),
    "coinco-dev": Entry(_COINCO, "Substitutes for a word in a sentence, development split"),
    "coinco": Entry(_COINCO, "Substitutes for a word in a sentence, test split"),
    "coinco-pairs-dev": Entry(
        "benchmarks.in_context.coinco:token_pairs", "Two uses of a word, for tuning"
    ),
    "senses-dev": Entry(
        "benchmarks.in_context.senses:sense_pairs", "One sense or two (model-labelled), for tuning"
    ),
    "rawc": Entry("benchmarks.in_context.files:rawc", "How related two uses of a word are"),
    "sp10k-dev": Entry(_SP10K, "Plausible subjects, objects and adjectives, development heads"),
    "sp10k": Entry(_SP10K, "Plausible subjects, objects and adjectives, test heads"),
    "hyperlex-dev": Entry(_HYPERLEX, "Graded entailment, development split"),
    "hyperlex-test": Entry(_HYPERLEX, "Graded entailment, test split"),
    "wbless-dev": Entry(_HYPERNYMS, "Hypernyms against other pairs, development rows"),
    "wbless": Entry(_HYPERNYMS, "Hypernyms against other pairs, test rows"),
    "leds": Entry(_HYPERNYMS, "Hypernyms against other pairs, test rows"),
    "antsyn-dev": Entry(_ANTSYN, "Antonyms against synonyms, development split"),
    "antsyn-test": Entry(_ANTSYN, "Antonyms against synonyms, test split"),
    "bless-dev": Entry(_BLESS, "Whether a thing is of a kind, development concepts"),
    "bless": Entry(_BLESS, "Whether a thing is of a kind, test concepts"),
    "animals-dev": Entry(_ANIMALS, "How many of a kind have a feature, development animals"),
    "animals": Entry(_ANIMALS, "How many of a kind have a feature, test animals"),
    "judgements-dev": Entry(_JUDGEMENTS, "Properties that people gave things, development split"),
    "judgements": Entry(_JUDGEMENTS, "Properties that people gave things, test split"),
    "statements-dev": Entry(_STATEMENTS, "Everyday statements (model-labelled), development half"),
    "statements": Entry(_STATEMENTS, "Everyday statements (model-labelled), test half"),
    "sample-norms": Entry("benchmarks.own_files:sample_norms", "Model-labelled properties"),
    "sample-pairs": Entry("benchmarks.own_files:sample_pairs", "Model-labelled similarity"),
}


def find_benchmark(wanted: str | Path | Benchmark) -> Benchmark:
    """A benchmark with its data read, from a name, a file, or `KIND:FILE`."""
    if not isinstance(wanted, str | Path):
        if not hasattr(wanted, "score"):
            raise FuncsemError(f"{wanted!r} is not a benchmark. Give a name or a file.")
        return wanted
    if isinstance(wanted, str):
        if wanted in BENCHMARKS:
            return resolve_name(f"eval.{BENCHMARKS[wanted].maker}")(wanted)
        added = installed(ENTRY_POINTS)
        if wanted in added.names:
            return added[wanted].load()(wanted)
        if not (re.search(r"[./\\:]", wanted) or Path(wanted).is_file()):
            raise unknown_name("benchmark", wanted, [*BENCHMARKS, *added.names])
    from eval.benchmarks.own_files import file_benchmark

    return file_benchmark(str(wanted))


def find_benchmarks(wanted: Sequence[str | Path | Benchmark]) -> list[Benchmark]:
    """`find_benchmark` for each of `wanted`, less any repeats."""
    return [find_benchmark(each) for i, each in enumerate(wanted) if each not in wanted[:i]]


def methods_of(benchmark: Benchmark, methods: Iterable[str]) -> list[str]:
    """Those of `methods` that `benchmark` takes. One that lists none of its own takes any."""
    if not hasattr(benchmark, "methods"):
        return list(methods)
    return [
        method for method in methods if method_name(method) in (DEFAULT, ALL, *benchmark.methods)
    ]


def methods_taken(benchmarks: Sequence[Benchmark], methods: Iterable[str]) -> list[str]:
    """Those of `methods` that at least one of the `benchmarks` takes."""
    return [method for method in methods if any(methods_of(each, [method]) for each in benchmarks)]


def require_methods(benchmarks: Sequence[Benchmark], methods: Iterable[str]) -> None:
    """Raise unless each of `methods` is taken by one of the `benchmarks`."""
    for method in methods:
        if not methods_taken(benchmarks, [method]):
            known = {DEFAULT, ALL}.union(*(getattr(each, "methods", ()) for each in benchmarks))
            raise unknown_name("method of these benchmarks", method_name(method), known)


def describe(benchmark: Benchmark) -> str:
    entry = BENCHMARKS.get(benchmark.name)
    return getattr(benchmark, "description", "") or (entry.description if entry else "")
