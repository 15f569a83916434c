"""What `funcsem data` does: list what can be had, and fetch it ahead of time."""

from pathlib import Path

from eval.benchmarks import BENCHMARKS, find_benchmark
from eval.datasets import corpus_inputs, fetch, whereabouts
from eval.datasets.catalogue import CORPORA, DATASETS
from eval.datasets.download import data_folder
from eval.output.writers import Grid, to_text
from funcsem.errors import unknown_name
from funcsem.storage import cache_folder


def inventory() -> str:
    """The benchmarks, and each data set with its place, credit and terms."""
    benchmarks = [[name, entry.description] for name, entry in BENCHMARKS.items()]
    data = [
        [name, whereabouts(name), d.credit, d.terms] for name, d in (CORPORA | DATASETS).items()
    ]
    return "\n\n".join(
        [
            to_text(Grid(["benchmark", "what it tests"], benchmarks)),
            to_text(Grid(["data set", "where", "credit", "terms"], data)),
            f"FUNCSEM_DATA: {data_folder() or 'not set'}\ncache: {cache_folder()}",
        ]
    )


def obtain(name: str) -> list[Path]:
    """The files of a corpus, a data set or a benchmark, downloaded if need be."""
    if name in CORPORA:
        return corpus_inputs(name)
    if name in DATASETS:
        return [fetch(name)]
    if name in BENCHMARKS:
        return getattr(find_benchmark(name), "files", [])
    raise unknown_name("data set", name, {*CORPORA, *DATASETS, *BENCHMARKS})
