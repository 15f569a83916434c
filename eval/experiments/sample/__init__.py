"""The built-in sample: a small encyclopedia, with model-labelled norms and word pairs."""

from pathlib import Path

NAME = "sample"
FOLDER = Path(__file__).parent
TEXT = FOLDER / "encyclopedia.txt"
PARSED = FOLDER / "encyclopedia.conllu.xz"
NORMS = FOLDER / "sample-norms.tsv"
PAIRS = FOLDER / "sample-pairs.tsv"
