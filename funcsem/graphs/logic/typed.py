"""A typed formula as a graph, and back again. Its scope is in the links, so nothing is guessed.

The graph has the shape that the sentence would have: a variable is the node of the first noun
that is applied to it, a constant is `named`, and any other noun is joined to it by "be".
"""

import re

from funcsem.graphs.graph import NO_NODE, Graph, Link, Node
from funcsem.graphs.logic.formula import (
    AND,
    EQUALS,
    IFF,
    IMPLIES,
    MAX_NESTING,
    OR,
    UNEXPRESSED,
    Atom,
    Connective,
    Formula,
    Not,
    Quantified,
    Term,
    join,
)
from funcsem.graphs.logic.lexicon import LIST_COMMA

ROLES = ("ARG1", "ARG2", "ARG3", "ARG4")
MARK = "typed_formula"
COPULA = Node("be", "v", "id", sort="e")
_NEGATION = Node("neg", sort="e")
_COMMA = Node(LIST_COMMA, sort="e")
_EQUATION = Node("id", sort="e")
_UNEXPRESSED = Node("unexpressed", sort="x")
_QUOTED = "quoted"
_CONNECTIVES = {
    AND: Node("and", "c", sort="e"),
    OR: Node("or", "c", sort="e"),
    IMPLIES: Node("if", "x", "then", sort="e"),
    IFF: Node("iff", "x", sort="e"),
}
_SIGNS = {node[:2]: sign for sign, node in _CONNECTIVES.items()}
_TAGGED = re.compile(r"(.+)_([nvap])")


def _word(atom: Atom) -> Node:
    """A predicate of one term is a noun and any other a verb, unless it is tagged: `fly_v`."""
    lemma, pos = atom.predicate.lower(), "n" if len(atom.arguments) == 1 else "v"
    if tagged := _TAGGED.fullmatch(lemma):
        lemma, pos = tagged.groups()
    lemma = re.sub(r"[\s_]+", "+", lemma.strip('"'))
    sort = "x" if pos == "n" and len(atom.arguments) == 1 else "e"
    return Node(lemma, pos, constant="" if lemma == atom.predicate else atom.predicate, sort=sort)


class _GraphWriter:
    def __init__(self) -> None:
        self.graph = Graph([], [], 0, 0)
        self.terms: dict[Term, int] = {}

    def add(self, node: Node, *targets: int, post: str = "H") -> int:
        source = len(self.graph.nodes)
        self.graph.nodes.append(node)
        self.graph.links += [
            Link(source, target, role, post) for role, target in zip(ROLES, targets, strict=False)
        ]
        return source

    def write(self, formula: Formula) -> int:
        match formula:
            case Not(body):
                return self.add(_NEGATION, self.write(body))
            case Connective(sign, parts):
                *others, first, second = map(self.write, parts)
                pair = (second, first) if sign == IMPLIES else (first, second)
                joined = self.add(_CONNECTIVES[sign], *pair)
                for other in reversed(others):
                    joined = self.add(_COMMA, other, joined)
                return joined
            case Quantified(word, variable, body):
                outer = self.terms.get(variable, NO_NODE)
                quantifier = self.add(Node(word, "q", constant=variable.name))
                self.terms[variable] = entity = self.add(Node("thing", sort="x"))
                self.graph.links.append(Link(quantifier, entity, "RSTR", "H"))
                self.graph.links.append(Link(quantifier, self.write(body), "BODY", "H"))
                self.terms[variable] = outer
                return quantifier
        return self._atom(formula)

    def _atom(self, atom: Atom) -> int:
        targets = [self._term(term) for term in atom.arguments if isinstance(term, Term)]
        word = _EQUATION if atom.predicate == EQUALS else _word(atom)
        if word.sort != "x":
            return self.add(word, *targets, post="NEQ")
        [entity] = targets
        if self.graph.nodes[entity][:2] == ("thing", ""):
            self.graph.nodes[entity] = word
            return entity
        return self.add(COPULA, entity, self.add(word), post="NEQ")

    def _term(self, term: Term) -> int:
        if term == UNEXPRESSED:
            return self.add(_UNEXPRESSED)
        if term not in self.terms:
            name = term.name.strip('"')
            sense = "" if name == term.name else _QUOTED
            self.terms[term] = self.add(Node("named", "", sense, name, "x"))
        return self.terms[term]


def _converse(formula: Formula, is_general: bool = False) -> Formula | None:
    """What a formula's universal biconditionals say when they are read from right to left."""
    match formula:
        case Quantified("all", variable, body) if inner := _converse(body, is_general=True):
            return Quantified("all", variable, inner)
        case Connective(sign, (left, right)) if sign == IFF and is_general:
            return Connective(IMPLIES, (right, left))
        case Connective(sign, (given, then)) if sign == IMPLIES and is_general:
            inner = _converse(then, is_general)
            return inner and Connective(IMPLIES, (given, inner))
        case Connective(sign, parts) if sign == AND:
            converses = [inner for part in parts if (inner := _converse(part, is_general))]
            return join(AND, converses) if converses else None
    return None


def to_graph(formula: Formula) -> Graph:
    """The top node's ARG1 is the formula. Its ARG2, if any, is the converse of each "iff" rule."""
    writer = _GraphWriter()
    top = writer.add(Node(MARK))
    writer.graph.links.append(Link(top, writer.write(formula), "ARG1", "H"))
    if converse := _converse(formula):
        writer.graph.links.append(Link(top, writer.write(converse), "ARG2", "H"))
    return writer.graph


def is_typed(graph: Graph) -> bool:
    return graph.top != NO_NODE and graph.nodes[graph.top].lemma == MARK


class _GraphReader:
    def __init__(self, graph: Graph) -> None:
        self.nodes = graph.nodes
        self.unread = set(range(len(graph.nodes)))
        self.targets = {(link.source, link.role): link.target for link in graph.links}
        self.variables: dict[int, Term] = {}

    def read(self, at: int, depth: int) -> Formula:
        self.unread.remove(at)
        if depth > MAX_NESTING:
            raise KeyError(at)
        node, targets = self.nodes[at], self.targets
        if node.pos == "q":
            entity = targets[at, "RSTR"]
            self.variables[entity] = variable = Term(node.constant, node=entity)
            return Quantified(node.lemma, variable, self.read(targets[at, "BODY"], depth + 1))
        if node[:2] == _NEGATION[:2]:
            return Not(self.read(targets[at, "ARG1"], depth + 1))
        if node[:2] in _SIGNS or node[:2] == _COMMA[:2]:
            members = []
            while self.nodes[at][:2] == _COMMA[:2]:
                members.append(targets[at, "ARG1"])
                at = targets[at, "ARG2"]
                self.unread.remove(at)
            members += [targets[at, "ARG1"], targets[at, "ARG2"]]
            sign = _SIGNS[self.nodes[at][:2]]
            parts = members[::-1] if sign == IMPLIES else members
            if sign in (IMPLIES, IFF) and len(parts) > 2:
                raise KeyError(at)
            return Connective(sign, tuple([self.read(part, depth + 1) for part in parts]))
        return self._atom(at)

    def _atom(self, at: int) -> Atom:
        node = self.nodes[at]
        arguments = [self.targets.get((at, role), NO_NODE) for role in ROLES]
        if node.sort == "x":
            arguments = [at]
        elif node[:3] == COPULA[:3]:
            node, arguments = self.nodes[self.targets[at, "ARG2"]], arguments[:1]
        else:
            while arguments and arguments[-1] == NO_NODE:
                arguments.pop()
        predicate = EQUALS if node[:2] == _EQUATION[:2] else node.constant or node.lemma
        return Atom(predicate, tuple(map(self._term, arguments)), at)

    def _term(self, at: int) -> Term:
        if at == NO_NODE:
            raise KeyError(at)
        node = self.nodes[at]
        if node[:2] == _UNEXPRESSED[:2]:
            return Term(UNEXPRESSED.name, False, at)
        if node[:2] == ("named", ""):
            return Term(f'"{node.constant}"' if node.sense else node.constant, False, at)
        return self.variables[at]


def from_graph(graph: Graph, role: str = "ARG1") -> Formula | None:
    """The formula at a role of the top node, or None if it has none or has since been damaged."""
    reader = _GraphReader(graph)
    try:
        return reader.read(reader.targets[graph.top, role], 0)
    except KeyError:
        return None
