"""Time FDS's training steps on a corpus, on whatever devices JAX finds.

    python benchmarks/fds_speed.py CORPUS [--models fds-paper fds] [--set KEY=VALUE]...
                                   [--vocabularies 1 10] [--release CHECKOUT]

Each model is timed on the same batches with the corpus's vocabulary, and with one ten times as
large. The time includes preparing the batches, and leaves out compiling. With a checkout of 0.1.0,
its presets of the same names are timed on the same graphs, in another process.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from types import SimpleNamespace

import jax
import numpy as np

# Only what 0.1.0 has too, as its process runs this file.
from funcsem.vocabulary import Vocabulary
from training.fds import presets
from training.fds.checkpoints import Checkpoints
from training.fds.log import TrainingLog
from training.fds.loop import Run

LAPS, NODES_A_LAP = 5, 150_000
# The start does not change a step's work, and the laps must not run out of steps.
CHANGES = {"initialisation": "random", "epochs": 1000}
AS_RELEASE = "--as-release"


def new_run(encoded, settings, folder):
    return Run(encoded, settings, TrainingLog(folder / "log", None), Checkpoints(folder / "saved"))


def rates(run, progress, steps_an_item):
    """Graphs a second, and a CPU second, in each lap. `progress` yields (step, state, arrays)."""
    items = max(round(NODES_A_LAP / run.stream.layout.nodes / steps_an_item), 1)
    graphs, laps = items * steps_an_item * run.stream.graphs_a_step, []
    for _ in range(1 + LAPS):
        wall, cpu = perf_counter(), process_time()
        jax.block_until_ready([arrays for *_, arrays in islice(progress, items)])
        laps.append((graphs / (perf_counter() - wall), graphs / (process_time() - cpu)))
    return laps[1:]


def with_unseen_words(encoded, times):
    words, extra = encoded.vocabulary, (times - 1) * len(encoded.vocabulary)
    lemmas, tags = [*words.lemmas, *map(str, range(extra))], [*words.tags, *[""] * extra]
    counts = np.concatenate([words.counts, np.ones(extra, int)])
    return replace(encoded, vocabulary=Vocabulary(lemmas, tags, counts))


def release_rates(checkout, name, encoded, folder):
    """As `rates`, for the preset `name` of 0.1.0, which reads shards from files."""
    for number, graphs in enumerate(encoded):
        arrays = {key: array for key, array in graphs._asdict().items() if key != "document"}
        np.savez(folder / f"shard-{number:06}", **arrays)
    np.savez(folder / "words", counts=encoded.vocabulary.counts, labels=encoded.labels)
    command = [sys.executable, __file__, AS_RELEASE, name, folder]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return json.loads(subprocess.check_output(command, env=environment))


def as_release(name, folder):
    from funcsem.graphs.encoding import EncodedCorpus  # where 0.1.0 has it

    stored = np.load(folder / "words.npz")
    words = len(stored["counts"])
    vocabulary = Vocabulary(list(map(str, range(words))), ["n"] * words, stored["counts"])
    encoded = EncodedCorpus(vocabulary, stored["labels"].tolist(), sorted(folder.glob("shard-*")))
    preset = getattr(presets, name.upper().replace("-", "_"))
    run = new_run(encoded, preset.changed(CHANGES).settings, folder)
    print(json.dumps(rates(run, run.steps(run.start()), 1)))


def row(name, words, laps):
    wall, cpu = zip(*laps, strict=True)
    return [name, words, *map(round, (median(wall), min(wall), max(wall), median(cpu)))]


def model_rows(name, given, folder):
    from funcsem.linking.encoding import encode_corpus
    from funcsem.settings import parse_assignments
    from training.fds.loop import STEPS_A_DISPATCH
    from training.fds.sizes import with_sizes
    from training.preset import find_preset

    settings = find_preset(name).changed(CHANGES | parse_assignments(given.set)).settings
    settings = with_sizes(settings, len(given.corpus), SimpleNamespace(details={}))
    options = {"min_count": settings.min_count, "max_labels": settings.labels}
    encoded = encode_corpus(given.corpus, folder, graphs=settings.graphs, **options)
    for times in given.vocabularies:
        run = new_run(with_unseen_words(encoded, times), settings, folder)
        laps = rates(run, run.dispatches(*run.start()), STEPS_A_DISPATCH)
        yield row(name, len(run.counts), laps)
    if given.release:
        laps = release_rates(given.release, name, encoded, folder)
        yield row(f"{name} of 0.1.0", len(encoded.vocabulary), laps)


def main():
    from eval.output.writers import Grid, to_markdown
    from funcsem.graphs.corpus import Corpus

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Corpus)
    parser.add_argument("--models", nargs="+", default=["fds-paper", "fds"])
    parser.add_argument("--set", action="append", default=[], help="not applied to 0.1.0")
    parser.add_argument("--vocabularies", nargs="+", type=int, default=[1, 10], metavar="TIMES")
    parser.add_argument("--release", type=Path, metavar="CHECKOUT")
    given, rows = parser.parse_args(), []
    if given.release and not (given.release / "training/fds/four_term.py").exists():
        parser.error(f"{given.release} is not a checkout of funcsem 0.1.0")
    for name in given.models:
        with TemporaryDirectory() as scratch:
            rows += model_rows(name, given, Path(scratch))
    columns = ["model", "words", "graphs a second", "slowest lap", "fastest lap", "a CPU second"]
    print(to_markdown(Grid(columns, rows, f"On {jax.devices()}.")))


if __name__ == "__main__":
    if sys.argv[1:2] == [AS_RELEASE]:
        as_release(sys.argv[2], Path(sys.argv[3]))
    else:
        main()
