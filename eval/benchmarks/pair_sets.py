"""The published sets of word pairs."""

from eval.benchmarks.pair_files import read_pairs
from eval.benchmarks.pairs import Antonymy, Entailment, Similarity
from eval.datasets import fetch

_SIMLEX_PARTS = {"simlex-nouns": "n", "simlex-verbs": "v", "simlex-adjectives": "a"}
_ANTSYN_PARTS = {"antsyn-adjectives": "a", "antsyn-nouns": "n", "antsyn-verbs": "v"}


def similarity(name: str) -> Similarity:
    path = fetch(name)
    return Similarity(name, read_pairs(path), [path])


def simlex_part(name: str) -> Similarity:
    path = fetch("simlex")
    pairs = [pair for pair in read_pairs(path) if pair.left_pos == _SIMLEX_PARTS[name]]
    return Similarity(name, pairs, [path])


def hyperlex(name: str) -> Entailment:
    path = fetch(name)
    return Entailment(name, read_pairs(path), [path])


def hypernyms(name: str) -> Entailment:
    """WBLESS or LEDS, whose last column marks each pair of nouns as `val` or `test`."""
    path = fetch(name.removesuffix("-dev"))
    fold = "val" if name.endswith("-dev") else "test"
    pairs = [pair for pair in read_pairs(path) if pair.cells[-1].lower() == fold]
    return Entailment(name, [pair._replace(left_pos="n", right_pos="n") for pair in pairs], [path])


def antsyn(name: str) -> Antonymy:
    paths = {fetch(part): pos for part, pos in _ANTSYN_PARTS.items()}
    pairs = [
        pair._replace(left_pos=pos, right_pos=pos)
        for path, pos in paths.items()
        for pair in read_pairs(path)
    ]
    return Antonymy(name, pairs, list(paths))
