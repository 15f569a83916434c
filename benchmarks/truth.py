"""Two measures of truth values that `funcsem eval` does not give.

    python benchmarks/truth.py MODEL [--dev]

The first is whether a model puts BLESS's animals in their own class and in no other. The second is
how many English sentences `ask` judges in a second of processor time, with the parser's start.
"""

import argparse
import csv
import time

import numpy as np

import funcsem
from eval.benchmarks.truth.bless import KIND, Bless
from eval.datasets import fetch
from funcsem.model import Model
from funcsem.truth import ask, is_true_of

# For measuring only: no model is told that these exclude each other.
CLASSES = ("bird", "mammal", "fish", "insect", "reptile")


def classes(model: Model, development: bool) -> str:
    kinds = Bless("bless-dev" if development else "bless").relations[KIND]
    right = {(pair.left, pair.right) for pair in kinds if pair.right in CLASSES}
    animals = sorted({animal for animal, _ in right if f"{animal}_n" in model})
    accepted = np.array([is_true_of(model, animals, f"{name}_n") > 0.5 for name in CLASSES])
    is_right = np.array([[(animal, name) in right for animal in animals] for name in CLASSES])
    return (
        f"{len(animals)} animals: {accepted[is_right].mean():.3f} of right classes accepted, and "
        f"{accepted[~is_right].mean():.3f} of wrong ones; "
        f"{(accepted & ~is_right).any(axis=0).mean():.3f} of the animals get a wrong one"
    )


def speed(model: Model) -> str:
    rows = csv.DictReader(fetch("judgements-dev").read_text(encoding="utf-8").splitlines())
    sentences = [row["sentence"] for row in rows]
    start = time.process_time()
    answers = ask(model, sentences, keep_refused=True)
    seconds = time.process_time() - start
    answered = np.mean([not answer.refused for answer in answers])
    return f"{len(answers) / seconds:.0f} sentences a second, {answered:.3f} of them answered"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--dev", action="store_true", help="the development part of BLESS")
    options = parser.parse_args()
    model = funcsem.load(options.model)
    print(classes(model, options.dev), speed(model), sep="\n")
