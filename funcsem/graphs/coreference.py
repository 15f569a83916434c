"""Which mentions in a document are of the same thing."""

from funcsem.graphs.graph import (
    FEMININE,
    FIRST_PERSON,
    MASCULINE,
    PLURAL,
    SECOND_PERSON,
    Document,
)


def resolve(document: Document) -> dict[int, int]:
    """Each later mention to the first of its chain. Nodes are counted through the document."""
    antecedents: dict[int, int] = {}
    firsts: dict[str, int] = {}
    subjects: dict[tuple[bool, bool], int] = {}
    marked = any(sentence.chains for sentence in document.sentences)
    offset = 0
    for sentence in document.sentences:
        graph = sentence.graph
        for node, label in sorted(sentence.chains.items()):
            if firsts.setdefault(label, offset + node) != offset + node:
                antecedents[offset + node] = firsts[label]
        for source, target, role, _ in () if marked else graph.links:
            node_ = graph.nodes[target]
            plural = bool(node_.features & PLURAL)
            if node_.lemma == "pron":
                key = (plural, bool(node_.features & (MASCULINE | FEMININE)))
                if key in subjects and not node_.features & (FIRST_PERSON | SECOND_PERSON):
                    antecedents[offset + target] = subjects[key]
            elif source == graph.index and role == "ARG1" and node_.sort == "x":
                subjects[plural, False] = offset + target
                if node_.lemma == "named":
                    subjects[plural, True] = offset + target
        offset += len(graph.nodes)
    return antecedents
