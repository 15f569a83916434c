"""CorefUD's `Entity=` marks, moved from spans of tokens to nodes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from funcsem.graphs.dependencies.builder import Builder
from funcsem.graphs.dependencies.tree import PUNCTUATION, Tree

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"(\(?)([^()\-]+)[^()]*(\)?)")


class Mention(NamedTuple):
    label: str
    head: int
    last: int


def marked(tree: Tree) -> list[Mention]:
    found = []
    opened: dict[str, list[int]] = {}
    for token, cell in enumerate(tree.marks):
        entity = _ENTITY.search(cell)
        for opens, label, closes in _BRACKET.findall(entity[1]) if entity else ():
            if opens:
                opened.setdefault(label, []).append(token)
            if closes and opened.get(label):
                span = range(opened[label].pop(), token + 1)
                words = [t for t in span if tree.tags[t] not in PUNCTUATION]
                head = next((t for t in words if tree.heads[t] not in span), token)
                # A part of a discontinuous mention is labelled like `e5[1/2]`.
                found.append(Mention(label.partition("[")[0], head, token))
    return found


def chains(mentions: Iterable[Mention], builder: Builder) -> dict[int, str]:
    """Each mention's label, by the node of its head, or of the list that it spans."""
    labels: dict[int, str] = {}
    for label, head, last in mentions:
        others = builder.conjuncts.get(head)
        table = builder.phrases if others and others[0] <= last else builder.entities
        if head in table:
            labels.setdefault(table[head], label)
    return labels
