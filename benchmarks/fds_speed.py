"""Time FDS's training step on a corpus, on whatever devices JAX finds.

    python benchmarks/fds_speed.py CORPUS [--models fds-paper fds] [--set KEY=VALUE]...

Each model is timed on the same batches with the corpus's vocabulary, and with one ten times as
large. The time includes preparing the batches, and leaves out compiling.
"""

import argparse
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import jax
import numpy as np

from eval.writers import Grid, to_markdown
from funcsem.graphs.corpus import Corpus
from funcsem.graphs.encoding import encode_corpus
from funcsem.settings import parse_assignments
from funcsem.vocabulary import Vocabulary
from training.fds.checkpoints import Checkpoints
from training.fds.log import TrainingLog
from training.fds.loop import Run
from training.preset import find_preset

LAPS, NODES_A_LAP = 5, 150_000


def with_unseen_words(encoded, times):
    words, extra = encoded.vocabulary, (times - 1) * len(encoded.vocabulary)
    lemmas, tags = [*words.lemmas, *map(str, range(extra))], [*words.tags, *[""] * extra]
    counts = np.concatenate([words.counts, np.ones(extra, int)])
    return replace(encoded, vocabulary=Vocabulary(lemmas, tags, counts))


def rates(encoded, settings, folder):
    """Graphs a second in each lap."""
    run = Run(encoded, settings, TrainingLog(folder / "log", None), Checkpoints(folder / "saved"))
    steps, lap = run.steps(run.start()), max(NODES_A_LAP // run.plan.layout.nodes, 1)

    def seconds():
        started = perf_counter()
        jax.block_until_ready([diagnostics for *_, diagnostics in islice(steps, lap)])
        return perf_counter() - started

    seconds()
    return [lap * run.stream.graphs_a_step / seconds() for _ in range(LAPS)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Corpus)
    parser.add_argument("--models", nargs="+", default=["fds-paper", "fds"])
    parser.add_argument("--set", action="append", default=[])
    given, rows = parser.parse_args(), []
    # The start does not change a step's work, and the laps must not run out of steps.
    changes = {"initialisation": "random", "epochs": 10**4} | parse_assignments(given.set)
    for name in given.models:
        settings = find_preset(name).changed(changes).settings
        with TemporaryDirectory() as scratch:
            options = {"min_count": settings.min_count, "max_labels": settings.labels}
            encoded = encode_corpus(given.corpus, Path(scratch), graphs=settings.graphs, **options)
            for padded in (encoded, with_unseen_words(encoded, 10)):
                laps = rates(padded, settings, Path(scratch))
                figures = (round(f(laps)) for f in (median, min, max))
                rows.append([name, len(padded.vocabulary), *figures])
    columns = ["model", "words", "graphs a second", "slowest lap", "fastest lap"]
    print(to_markdown(Grid(columns, rows, f"On {jax.devices()}.")))


if __name__ == "__main__":
    main()
