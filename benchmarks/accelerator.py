"""Check that an accelerator agrees with the CPU, and time every FDS preset on it.

    python benchmarks/accelerator.py [--sentences 200000] [--models fds fds-large fds-paper]

It needs no data: it writes a corpus of formulae with Zipf-distributed words in planted classes,
and reads that. Without an accelerator, it compares and times the CPU.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import funcsem
from eval.output.writers import Grid, to_markdown
from training.fds.loop import HELD_OUT

CLASSES, NOUNS, VERBS = 50, 40_000, 5_000
# Few enough steps that rounding has not yet changed many samples.
BRIEFLY = {"epochs": 0.25, "batch_size": 6144, "truth": False}


def write_formulae(path, sentences):
    """Each verb takes its subject, its object and their adjectives from classes of its own."""
    random = np.random.default_rng(0)

    def drawn(size, classes):
        ranks = np.exp(random.uniform(0, np.log(size // CLASSES), sentences)).astype(int) - 1
        return ranks * CLASSES + classes % CLASSES

    kind = random.integers(CLASSES, size=sentences)
    words = drawn(VERBS, kind), drawn(NOUNS, 3 * kind), drawn(NOUNS, 7 * kind), drawn(VERBS, kind)
    with path.open("w", encoding="utf-8") as stream:
        for verb, subject, object_, adjective in zip(*words, strict=True):
            stream.write(
                f"exists x.exists y.(noun{subject}_n(x) & adjective{adjective}_a(x) & "
                f"noun{object_}_n(y) & verb{verb}_v(x,y))\n"
            )


def trained(name, corpus, out, settings, **environment):
    """The model, its log and its seconds, from a new process as a user would start one."""
    command = [sys.executable, "-P", "-c", "import funcsem_cli; funcsem_cli.main()", "train", name]
    command += [str(corpus), "--out", str(out)]
    command += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    started = perf_counter()
    subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.DEVNULL)
    seconds = perf_counter() - started
    log = [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]
    return funcsem.load(out), log, seconds


def distance(first, second):
    one, other = first.parameters["weights"], second.parameters["weights"]
    return float(np.linalg.norm(one - other) / np.linalg.norm(one))


def agreement(name, corpus, folder):
    runs = [("cpu", BRIEFLY, {"JAX_PLATFORMS": "cpu"})]
    runs += [(f"fixed-{n}", BRIEFLY | {"deterministic": True}, {}) for n in range(2)]
    (cpu, cpu_log, _), (first, log, _), (second, _, _) = (
        trained(name, corpus, folder / f"{name}-{label}", settings, **environment)
        for label, settings, environment in runs
    )
    gap = abs(log[-1][HELD_OUT] - cpu_log[-1][HELD_OUT])
    return [name, gap, distance(cpu, first), distance(first, second), "yes" if gap < 0.1 else "NO"]


def timing(name, corpus, folder, deterministic):
    out, settings = folder / f"{name}-{deterministic}", {"deterministic": deterministic}
    settings |= {"epochs": 2} if deterministic else {}  # it is many times as slow
    _, log, seconds = trained(name, corpus, out, settings)
    laps = log[2:] or log[1:]  # the first includes compiling
    rates = (median(lap[f"{unit}_per_second"] for lap in laps) for unit in ("nodes", "graphs"))
    return [name, str(deterministic), seconds, *map(round, rates)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=200_000)
    parser.add_argument("--models", nargs="+", default=["fds", "fds-large", "fds-paper"])
    given = parser.parse_args()
    asking = [sys.executable, "-c", "import jax; print(jax.devices())"]  # claims nothing here
    devices = subprocess.run(asking, capture_output=True, text=True, check=True).stdout.strip()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_formulae(folder / "world.fol", given.sentences)
        corpus = funcsem.read(folder / "world.fol", folder / "corpus").path
        agreed = [agreement(name, corpus, folder) for name in given.models]
        columns = ["model", "held-out gap", "weights from the CPU's", "from a rerun's", "agrees"]
        print(to_markdown(Grid(columns, agreed, f"On {devices}, with deterministic = true.")))
        rows = [timing(m, corpus, folder, fixed) for m in given.models for fixed in (False, True)]
        columns = ["model", "deterministic", "seconds", "nodes a second", "graphs a second"]
        print(to_markdown(Grid(columns, rows, f"{given.sentences:,} sentences, on {devices}.")))
    sys.exit(any(row[-1] != "yes" for row in agreed))


if __name__ == "__main__":
    main()
