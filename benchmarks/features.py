"""Time every feature through the command line and Python, beside gensim.

    python benchmarks/features.py {sample,redwoods,tenth,simplewiki,wikipedia} --out DIR
                                  [--parts ...] [OPTIONS OF funcsem run]

`stages` is one `funcsem run` into DIR, which is kept, timed stage by stage. `queries` uses the
models in DIR. `training` reads and trains again through Python, by default on the sample only.
The tables are printed, and written to DIR/timings-PART.md. Memory is that of all processes
together. The other scripts in this folder compare reading, logic and scoring with their peers.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from measuring import FUNCSEM, Cost, Watched, measure

from eval.datasets import corpus_inputs, fetch
from eval.experiments import sample
from eval.output.writers import Grid, to_markdown

EXPERIMENTS = {
    "sample": ["sample"],
    "redwoods": ["redwoods"],
    "tenth": ["simplewiki", "--set", "read.fraction=0.1"],
    "simplewiki": ["simplewiki"],
    "wikipedia": ["wikipedia"],
}
END_OF_STAGE = re.compile(r"(Reading|Trained \S+|Scoring|Writing the report): [\d.]+ s")
COSTS = ["seconds", "CPU seconds", "peak MB"]

# A feature's command line, the same in Python, and gensim's nearest equivalent.
QUERIES = {
    "--help": ("--help", None, None),
    "data": ("data", "from eval.inventory import inventory; inventory()", None),
    "show": (
        "show corpus -n 100",
        "from funcsem.graphs.output.show import *; list(show('corpus', list(VIEWS), limit=100))",
        None,
    ),
    "show --as svg": ("show corpus -n 1 --as svg", None, None),
    "export": (
        "export models/fds --out $scratch/fds.bin",
        "from funcsem.exporting import export; "
        "export(funcsem.load('models/fds'), '$scratch/a.bin')",
        "vectors().save_word2vec_format('$scratch/b.bin', binary=True)",
    ),
    "similar, folds": (
        "similar models/folds dog",
        "funcsem.load('models/folds').most_similar('dog')",
        None,
    ),
    "similar, fds": (
        "similar models/fds dog",
        "funcsem.load('models/fds').most_similar('dog')",
        "vectors().most_similar('dog')",
    ),
    "similar --opposites": ("similar models/folds large --opposites", None, None),
    "properties": (
        "properties models/folds dog --norms $norms",
        "from eval.properties import infer_properties as f; f('models/folds', 'dog', '$norms')",
        None,
    ),
    "explain": (
        "explain models/folds dog cat",
        "from folds.explain import Explainer; Explainer('models/folds').similarity('dog', 'cat')",
        None,
    ),
    "truth": (
        "truth models/fds dog animal",
        "from funcsem.fds.questions import truth; "
        "truth(funcsem.load('models/fds'), 'dog', ['animal'])",
        None,
    ),
    "ask, a formula": (
        "ask models/fds $formula",
        "from funcsem.truth import ask; ask(funcsem.load('models/fds'), '$formula')",
        None,
    ),
    "ask --why": (
        "ask models/folds $formula --why",
        "from funcsem.truth import ask; ask(funcsem.load('models/folds'), '$formula', why=3)",
        None,
    ),
    "eval, word pairs": (
        "eval models/fds --on $pairs",
        "from eval import evaluate; evaluate('models/fds', '$pairs')",
        "vectors().evaluate_word_pairs('$pairs')",
    ),
    "eval, folds and fds, with report": (
        "eval models/folds models/fds $options --out $scratch/scores",
        "from eval import evaluate; evaluate(['models/folds', 'models/fds'], $on, '$scratch/e')",
        None,
    ),
    "ablate, an inference setting": (
        "ablate sample --model models/folds --on $tuning --vary equation-2.n=5 --out $scratch/grid",
        "from eval import ablate; ablate('sample', mkdtemp(dir='$scratch'), models='models/folds',"
        " on='$tuning', vary={'equation-2.n': [5]})",
        None,
    ),
}
# The second call is what a notebook pays, once the libraries are loaded and compiled.
TWICE = """
import sys, time, funcsem
from tempfile import mkdtemp
for _ in range(2):
    started = time.perf_counter()
    exec(sys.argv[1])
print(time.perf_counter() - started)
"""
GENSIM = (
    "from gensim.models import KeyedVectors as K; "
    "vectors = lambda: K.load_word2vec_format('$scratch/fds.bin', binary=True); "
)


def cells(cost):
    return [f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}", cost.megabytes]


def stages(size, out, scratch):
    if (out / "corpus").exists():
        sys.exit(f"{out} has a run already, whose stages would be skipped. Choose a new folder.")
    command = [FUNCSEM, "run", *EXPERIMENTS[size], "--out", out]
    watched, costs = Watched(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE), {}
    for line in watched.process.stderr:
        print(line, end="", file=sys.stderr)
        if ended := END_OF_STAGE.match(line):
            costs[ended[1].replace("Trained", "Training")] = cost = watched.lap()
            print(cost, file=sys.stderr)
    if watched.process.wait():
        sys.exit("The run failed.")
    seconds, cpu_seconds, megabytes = zip(*costs.values(), strict=True)
    costs["The whole run"] = Cost(sum(seconds), sum(cpu_seconds), max(megabytes))
    costs["The run again"] = measure(command)[0]
    caption = "word2vec-2 is gensim's own training, and the peer of the other models."
    return Grid(["stage", *COSTS], [[name, *cells(c)] for name, c in costs.items()], caption)


def queries(size, out, scratch):
    small = size == "sample"
    on = ["sample-norms", "sample-pairs"] if small else ["mcrae", "simlex", "wordsim"]
    names = {
        "scratch": scratch,
        "norms": sample.NORMS if small else "mcrae",
        "pairs": sample.PAIRS if small else fetch("wordsim"),
        "tuning": "sample-norms" if small else "mcrae-dev",
        "on": on,
        "formula": "most x.(cow(x) -> exists y.(grass(y) & eat(x,y)))",
    }

    def again(code):
        command = [sys.executable, "-P", "-c", TWICE, Template(code).substitute(names)]
        return f"{float(measure(command, cwd=out)[1]):.3f}"

    rows = []
    for feature, (line, python, peer) in QUERIES.items():
        words = line.replace("$options", " ".join(f"--on={name}" for name in on)).split()
        cost, _ = measure([FUNCSEM, *(Template(w).substitute(names) for w in words)], cwd=out)
        row = [feature, *cells(cost), again(python) if python else "–"]
        if peer:
            script = Template(GENSIM + peer).substitute(names)
            row += [f"{measure([sys.executable, '-c', script])[0].seconds:.2f}", again(script)]
        rows.append(row + ([] if peer else ["–", "–"]))
    columns = ["command", *COSTS, "Python, again", "gensim script", "gensim, again"]
    caption = "Each time includes opening the model. “Again” is a second call in one process."
    return Grid(columns, rows, caption)


def training(size, out, scratch):
    """The run's corpus and models once more, each in a new Python, with the same settings."""

    def settings(folder):
        return json.loads((folder / "manifest.json").read_bytes())["settings"]

    inputs = [sample.PARSED] if size == "sample" else corpus_inputs(EXPERIMENTS[size][0])
    reading = [str(path) for path in inputs], f"{scratch}/corpus", settings(out / "corpus")
    scripts = {"funcsem.read": f"import funcsem; funcsem.read{reading!r}"}
    for model in sorted((out / "models").iterdir()):
        given = model.name, f"{scratch}/corpus", f"{scratch}/{model.name}", settings(model)
        scripts[f"train {model.name}"] = f"from training import train; train{given!r}"
    further = f"{scratch}/fds", f"{scratch}/corpus", f"{scratch}/further", {"epochs": 1}
    scripts["train fds, one more epoch"] = f"from training import train; train{further!r}"
    costs = {name: measure([sys.executable, "-P", "-c", code])[0] for name, code in scripts.items()}
    return Grid(["Python script", *COSTS], [[name, *cells(c)] for name, c in costs.items()])


def main():
    parts = {part.__name__: part for part in (stages, queries, training)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("size", choices=EXPERIMENTS)
    parser.add_argument("--out", type=Path, required=True, help="the run's folder")
    parser.add_argument("--parts", nargs="+", choices=parts)
    given, options = parser.parse_known_args()
    EXPERIMENTS[given.size] += options
    print(f"{given.size}: {platform.machine()}, {os.cpu_count()} cores, {platform.system()}\n")
    for name in given.parts or list(parts)[: 3 if given.size == "sample" else 2]:
        with tempfile.TemporaryDirectory() as scratch:
            table = to_markdown(parts[name](given.size, given.out.absolute(), scratch))
        (given.out / f"timings-{name}.md").write_text(table, encoding="utf-8")
        print(table, flush=True)


if __name__ == "__main__":
    main()
