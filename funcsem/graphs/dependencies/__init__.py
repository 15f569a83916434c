"""Dependency parses, with spaCy's relations or UD's, as graphs of the ERG's shape."""

from typing import Any

from funcsem.graphs.dependencies import conllu, mentions, surface
from funcsem.graphs.dependencies.builder import Builder
from funcsem.graphs.dependencies.clauses import utterance
from funcsem.graphs.dependencies.tree import Tree
from funcsem.graphs.graph import Sentence

__all__ = ["from_conllu", "from_spacy"]


def from_conllu(block: str) -> Sentence:
    """One sentence's lines, with or without comments. Raises `BadRecord`."""
    return _sentence(conllu.decode(block))


def from_spacy(span: Any) -> Sentence:
    """One sentence of a parsed spaCy `Doc`. Raises `BadRecord`."""
    tokens = list(span)
    first = tokens[0].i if tokens else 0
    heads = [token.head.i - first + 1 if token.head != token else 0 for token in tokens]
    forms = ["", *(token.text for token in tokens)]
    tree = Tree(
        forms=forms,
        lemmas=["", *(token.lemma_.lower() or token.lower_ for token in tokens)],
        tags=["", *(token.tag_ for token in tokens)],
        heads=[0, *(head if 0 <= head <= len(tokens) else 0 for head in heads)],
        relations=["", *(token.dep_ for token in tokens)],
        text=span.text,
        starts=surface.locate(forms, span.text),
    )
    return _sentence(tree)


def _sentence(tree: Tree) -> Sentence:
    tree.check()
    marked = mentions.marked(tree) if tree.marks else ()
    builder = Builder(tree)
    graph = utterance(builder)
    return Sentence(graph, tree.text, tree.id, tree.words(), mentions.chains(marked, builder))
