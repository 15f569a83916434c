"""Train FoLDS and FDS on the ERG's graphs and on spaCy's of the same sentences, and compare.

    python benchmarks/front_ends.py en_core_web_sm PARSES OUT [PROFILE...] [--on BENCHMARK...]

The default is all of Redwoods. spaCy's parses are kept in the folder PARSES, and the corpora,
models and report in OUT. Run again, it redoes only what changed.
"""

import argparse
from pathlib import Path

from redwoods_parses import parsed

import funcsem
from eval import evaluate
from eval.datasets import corpus_inputs
from training import train

BENCHMARKS = ["mcrae", "simlex", "simlex-nouns", "simlex-verbs", "wordsim-sim", "wordsim-rel"]


def main(spacy_model: str, parses: Path, out: Path, profiles: list[Path], on: list[str]) -> None:
    profiles = profiles or corpus_inputs("redwoods")
    inputs = {"erg": profiles, "spacy": [parsed(path, spacy_model, parses) for path in profiles]}
    corpora = {name: funcsem.read(paths, out / name, reuse=True) for name, paths in inputs.items()}
    models = {
        f"{preset} ({name})": train(preset, corpus, out / f"{preset}-{name}", reuse=True)
        for preset in ("folds", "fds")
        for name, corpus in corpora.items()
    }
    print(evaluate(models, on, out / "report", title="The ERG's graphs beside spaCy's"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spacy_model")
    parser.add_argument("parses", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("profiles", type=Path, nargs="*")
    parser.add_argument("--on", nargs="+", default=BENCHMARKS)
    main(**vars(parser.parse_args()))
