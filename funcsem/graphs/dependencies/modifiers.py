"""Adjectives, adverbs, numbers and prepositions: the predicates of one entity or event."""

from funcsem.graphs.dependencies import clauses, lexicon, nominals
from funcsem.graphs.dependencies.builder import Builder
from funcsem.graphs.graph import NO_NODE


def attribute(b: Builder, token: int, head: int) -> None:
    """Modify a node by a word, or by a list of them."""
    if token not in b.conjuncts:
        _attribute(b, token, head)
        return
    members = b.members(token)
    b.conjoin(token, members, [_attribute(b, member, head) for member in members])


def _attribute(b: Builder, token: int, head: int) -> int:
    tag = b.tags[token]
    if tag == "CD":
        return cardinal(b, token, head)
    if tag == "VBN" or tag == "VBG" or tag == "VBD":
        node = b.node(token, b.lemmas[token], "v")
        b.link(node, head, "ARG1" if tag == "VBG" else "ARG2", "EQ")
        complete(b, token, node, head)
        return node
    if tag.startswith("N"):
        node = b.node(token, "compound")
        b.link(node, head, "ARG1", "EQ")
        b.link(node, nominals.single(b, token), "ARG2", "NEQ")
        return node
    return adjective(b, token, head, "EQ")


def cardinal(b: Builder, token: int, head: int) -> int:
    lemma = b.lemmas[token]
    node = b.node(token, "card", constant=lexicon.CARDINALS.get(lemma, lemma))
    b.link(node, head, "ARG1", "EQ")
    return node


def quality(b: Builder, token: int, features: int = 0) -> int:
    """The node of an adjective or adverb."""
    lemma, tag = b.lemmas[token], b.tags[token]
    if lemma not in _SPECIAL:
        return b.node(
            token, lexicon.adjective_of(lemma) if tag == "RB" else lemma, "a", "", "e", features
        )
    if lemma in lexicon.ORDINALS:
        return b.node(token, "ord", "", "", "e", features, lexicon.ORDINALS[lemma])
    if lemma in lexicon.DEGREE_ADVERBS and not tag.startswith("J"):
        return b.node(token, lemma, "x", "deg", "e", features)
    if lemma in lexicon.AMOUNTS:
        return b.node(token, lexicon.AMOUNTS[lemma], "", "", "e", features)
    return b.node(token, lemma, "a", "", "e", features)


_SPECIAL = frozenset((*lexicon.ORDINALS, *lexicon.DEGREE_ADVERBS, *lexicon.AMOUNTS))


def adjective(b: Builder, token: int, subject: int, post: str, features: int = 0) -> int:
    node = quality(b, token, features)
    b.link(node, subject, "ARG1", post)
    if b.children[token]:
        complete(b, token, node, subject)
    return node


def complete(b: Builder, token: int, node: int, subject: int) -> None:
    """Attach the dependents of an adjective, adverb or participle."""
    for child in b.children[token]:
        relation = b.relations[child]
        if relation == "advmod" or relation == "amod":
            attribute(b, child, node)
        elif relation == "prep" or relation == "agent":
            prepositions(b, child, node, "EQ")
        elif relation in ("npadvmod", "compound", "nmod", "dobj"):
            b.relate(child, "compound", node, nominals.nominal(b, child))
        elif relation in ("xcomp", "ccomp", "advcl"):
            b.link(node, clauses.clause(b, child, subject), "ARG2", "H")


def prepositions(b: Builder, token: int, head: int, post: str) -> int:
    """A prepositional phrase, or a list of them."""
    if token not in b.conjuncts:
        return preposition(b, token, head, post)
    members = b.members(token)
    return b.conjoin(token, members, [clauses.predicate(b, m, head, post) for m in members])


def preposition(b: Builder, token: int, head: int, post: str, features: int = 0) -> int:
    lemmas, relations = b.lemmas, b.relations
    lemma = lemmas[token] if b.tags[token] == "IN" else b.forms[token].lower()
    complement = 0
    others = []
    for child in b.children[token]:
        relation = relations[child]
        first, second = (lemmas[child], lemma) if child < token else (lemma, lemmas[child])
        if relation == "pobj" and not complement:
            complement = child
        elif abs(child - token) == 1 and f"{first}+{second}" in lexicon.PHRASAL_PREPOSITIONS:
            lemma = f"{first}+{second}"
            complement = complement or b.child(child, "pobj") or b.child(child, "pcomp")
        elif relation == "pcomp" and not complement and b.tags[child] != "IN":
            complement = child
        else:
            others.append(child)
    node = b.node(token, lemma, "p", "", "e", features)
    b.link(node, head, "ARG1", post)
    if complement:
        b.link(node, nominals.nominal(b, complement), "ARG2", "NEQ")
    elif b.antecedent != NO_NODE and not others:  # "the town Kim lives in"
        b.link(node, b.antecedent, "ARG2", "NEQ")
        b.antecedent = NO_NODE
    for child in others:
        if relations[child] == "prep" or relations[child] == "pcomp":
            prepositions(b, child, head if head != NO_NODE else node, post)
        elif relations[child] == "advmod":
            attribute(b, child, node)
    return node
