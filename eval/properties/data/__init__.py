"""The data that ships with property inference. All of it is model-labelled."""

from pathlib import Path

_FOLDER = Path(__file__).parent
# Nouns, verbs and adjectives, with one-word features of three strengths.
MIXED_NORMS = _FOLDER / "mixed-norms.tsv"
# Plausible names in the style of McRae's, one a line, that are not among McRae's features.
DECOYS = _FOLDER / "decoys.txt"
