"""The one graph type (DMRS), and the sentence that carries it."""

from dataclasses import dataclass, field
from typing import NamedTuple

# Bits of `Node.features`. Plain integers, because `enum.Flag` is too slow for every node.
SINGULAR = 1
PLURAL = 2
MASS = 4
FIRST_PERSON = 8
SECOND_PERSON = 16
MASCULINE = 32
FEMININE = 64
NEUTER = 128
REFLEXIVE = 256
PRESENT = 512
PAST = 1024
FUTURE = 2048
QUESTION = 4096
COMMAND = 8192
SUBJUNCTIVE = 16384
PROGRESSIVE = 32768
PERFECT = 65536

NO_NODE = -1

# Makes a `Node`, `Link` or `Fact` in a third of the time of its own constructor, which is Python.
new_tuple = tuple.__new__


class Node(NamedTuple):
    """A predicate.

    A word's predicate `_give_v_up` is ("give", "v", "up"), in lower case, with `+` between the
    parts of a phrase. A grammar's own predicate (`udef_q`, `named`, `compound`, `neg`, `pron`)
    has its whole name as the lemma, and no part of speech.
    """

    lemma: str
    pos: str = ""
    sense: str = ""
    constant: str = ""  # CARG, as spelt: the name of `named`, the number of `card`
    sort: str = ""  # x (entity), e (event) or i; empty for a quantifier
    features: int = 0
    start: int = -1  # character span in the sentence's text
    end: int = -1


class Link(NamedTuple):
    """A role between two nodes, named by their positions in `Graph.nodes`."""

    source: int
    target: int
    role: str  # ARG1 to ARG4, RSTR, MOD, ...; BODY where the input fixes a quantifier's scope
    post: str  # EQ, NEQ, H or HEQ


@dataclass(slots=True)
class Graph:
    """A DMRS. `top` is the node with the widest scope, and `index` the main predicate."""

    nodes: list[Node]
    links: list[Link]
    top: int = NO_NODE
    index: int = NO_NODE

    def _repr_svg_(self, text: str = "") -> str:
        from funcsem.graphs.formats.svg import draw

        return draw(self, text)


@dataclass(slots=True)
class Sentence:
    """A graph, with what the input says of its sentence."""

    graph: Graph
    text: str = ""
    id: str = ""
    lemmas: list[str] = field(default_factory=list)  # lower-case tokens, without punctuation
    chains: dict[int, str] = field(default_factory=dict)  # node to coreference label, if given

    def _repr_svg_(self) -> str:
        return self.graph._repr_svg_(self.text)


@dataclass(slots=True)
class Document:
    """The sentences within which coreference holds."""

    sentences: list[Sentence]
    id: str = ""
    title: str = ""
