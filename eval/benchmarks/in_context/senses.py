"""Whether two uses of a word have one sense, for choosing how to compare them."""

from itertools import combinations
from pathlib import Path

from eval.benchmarks.in_context.tokens import TokenPair, TokenRelatedness
from funcsem.in_context import Token

_FILE = Path(__file__).with_suffix(".tsv")


def sense_pairs(name: str) -> TokenRelatedness:
    """Every two sentences of each word, under this `name`."""
    lines, pairs = _FILE.read_text(encoding="utf-8").splitlines(), []
    for lemma, pos, senses, *sentences in (line.split("\t") for line in lines if line[0] != "#"):
        tokens = (Token.marked(sentence)._replace(lemma=lemma, pos=pos) for sentence in sentences)
        for (left, sense), (right, other) in combinations(zip(tokens, senses, strict=True), 2):
            pairs.append(TokenPair(left, right, float(sense == other)))
    return TokenRelatedness(name, pairs, [_FILE])
