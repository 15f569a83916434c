"""Two measures of truth values that `funcsem eval` does not give.

    python benchmarks/truth.py MODEL... [--dev] [--spacy-model NAME]

The first is whether a model puts BLESS's animals in their own class and in no other. The second is
the everyday statements, asked in English and not as formulae.
"""

import argparse

import numpy as np

import funcsem
from eval.benchmarks.bless import KIND, Bless
from eval.benchmarks.statements import read_statements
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


def english(model: Model, development: bool, spacy_model: str) -> str:
    statements = read_statements(development)
    sentences = [sentence for sentence, _, _ in statements]
    answers = ask(model, sentences, settings={"spacy_model": spacy_model}, skip_unread=True)
    labels = {sentence: is_true for sentence, _, is_true in statements}
    right = sum((answer.probability > 0.5) == labels[answer.statement] for answer in answers)
    return (
        f"{len(statements)} sentences: {len(answers)} read, and {right} of those answered rightly"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--dev", action="store_true", help="the development parts")
    parser.add_argument("--spacy-model", default="en_core_web_sm")
    options = parser.parse_args()
    for path in options.models:
        model = funcsem.load(path)
        print(path, classes(model, options.dev), sep="\n  ")
        print(" ", english(model, options.dev, options.spacy_model))
