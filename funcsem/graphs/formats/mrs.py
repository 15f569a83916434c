"""MRS, and its conversion to DMRS (Copestake 2009), repairing what is ill-formed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from funcsem.graphs.formats.predicates import features
from funcsem.graphs.formats.record import check_size
from funcsem.graphs.graph import NO_NODE, Graph, Link, Node


class Arguments(NamedTuple):
    intrinsic: str  # ARG0
    outgoing: tuple[tuple[str, str], ...]  # every other role, with its variable
    constant: str
    restriction: str  # the RSTR handle, which only a quantifier has


class Variable(NamedTuple):
    features: int
    tensed: bool


# The predicate's three parts, its span, its label and its arguments. A plain tuple, for speed.
Predication = tuple[tuple[str, str, str], int, int, str, Arguments]


@dataclass(slots=True)
class Mrs:
    top: str
    index: str
    predications: list[Predication]
    qeqs: dict[str, str]
    variables: dict[str, Variable]
    surface: str = ""


_PLAIN = Variable(0, False)
# Named tuples are built three times as fast without their own constructor.
_new = tuple.__new__


def arguments(roles: dict[str, str]) -> Arguments:
    outgoing = tuple(pair for pair in roles.items() if pair[0] not in ("ARG0", "CARG"))
    return Arguments(roles.get("ARG0", ""), outgoing, roles.get("CARG", ""), roles.get("RSTR", ""))


def variable(properties: Iterable[tuple[str, str]]) -> Variable:
    lowered = {name.lower(): value.lower() for name, value in properties}
    return Variable(features(lowered.items()), lowered.get("tense", "untensed") != "untensed")


class _Conversion:
    """Predications become nodes in order, so a number names both."""

    def __init__(self, mrs: Mrs, repairs: list[str]) -> None:
        self.mrs = mrs
        self.repairs = repairs
        self.nodes: list[Node] = []
        self.labels = [predication[3] for predication in mrs.predications]
        self.arguments = [predication[4] for predication in mrs.predications]
        self.scopes: dict[str, list[int]] = {}
        self.owners: dict[str, int] = {}  # variable to the node that introduces it
        for number, (name, start, end, label, args) in enumerate(mrs.predications):
            self.scopes.setdefault(label, []).append(number)
            sort, found = "", 0
            if not args.restriction:
                sort = args.intrinsic[:1] or "u"
                found = mrs.variables.get(args.intrinsic, _PLAIN).features
                if self.owners.setdefault(args.intrinsic, number) != number:
                    self.share(args.intrinsic, number)
            self.nodes.append(_new(Node, (*name, args.constant, sort, found, start, end)))
        if self.owners.pop("", None) is not None:
            repairs.append("predicate without ARG0")

    def share(self, name: str, rival: int) -> None:
        """Of two nodes with one ARG0, the first that its quantifier restricts is the owner."""
        if not name:
            return
        self.repairs.append("shared ARG0")
        restricted = {
            self.mrs.qeqs.get(args.restriction, args.restriction)
            for args in self.arguments
            if args.intrinsic == name
        }
        if self.labels[self.owners[name]] not in restricted and self.labels[rival] in restricted:
            self.owners[name] = rival

    def with_descendants(self, members: list[int]) -> dict[int, set[int]]:
        """Each node that is or lies under one of `members`, with which of them (two at most)."""
        above = {member: {member} for member in members}
        waiting = [(member, member) for member in members]
        while waiting:
            number, member = waiting.pop()
            for _, value in self.arguments[number].outgoing:
                label = value if value in self.scopes else self.mrs.qeqs.get(value, "")
                for lower in self.scopes.get(label, ()):
                    found = above.setdefault(lower, set())
                    if len(found) < 2 and member not in found:
                        found.add(member)
                        waiting.append((lower, member))
        return above

    def rank(self, number: int) -> int:
        """Quantifiers and entities come first, then tensed events, then untensed ones."""
        sort = self.nodes[number].sort
        if sort == "e":
            return 2 - self.mrs.variables.get(self.arguments[number].intrinsic, _PLAIN).tensed
        return 0 if sort in ("", "x") else 3

    def representatives(self, members: list[int]) -> list[int]:
        """Those of one label's nodes that modify nothing in or under another of them."""
        above, owners = self.with_descendants(members), self.owners
        heads = []
        for member in members:
            for _, value in self.arguments[member].outgoing:
                found = above.get(owners.get(value, NO_NODE))
                if found and (len(found) > 1 or member not in found):
                    break
            else:
                heads.append(member)
        if not heads:
            self.repairs.append("label without a head")
            return [min(members, key=self.rank)]
        return sorted(heads, key=self.rank) if len(heads) > 1 else heads

    def graph(self) -> Graph:
        mrs, owners, labels = self.mrs, self.owners, self.labels
        links: list[Link] = []
        heads: dict[str, int] = {}
        for label, members in self.scopes.items():
            if len(members) > 1:
                members = self.representatives(members)
                links += [Link(other, members[0], "MOD", "EQ") for other in members[1:]]
            heads[label] = members[0]
        for source, args in enumerate(self.arguments):
            for role, value in args.outgoing:
                if value in owners:
                    target = owners[value]
                    post = "EQ" if labels[source] == labels[target] else "NEQ"
                elif value in mrs.qeqs or (role == "RSTR" and value not in heads):
                    target, post = heads.get(mrs.qeqs.get(value, ""), NO_NODE), "H"
                    if target == NO_NODE:
                        self.repairs.append("dangling qeq")
                        target = owners.get(args.intrinsic, NO_NODE) if role == "RSTR" else NO_NODE
                else:
                    target, post = heads.get(value, NO_NODE), "HEQ"
                if target != NO_NODE:
                    links.append(_new(Link, (source, target, role, post)))
        links.sort()
        top = heads.get(mrs.qeqs.get(mrs.top, mrs.top), NO_NODE)
        return with_top(Graph(self.nodes, links, top, owners.get(mrs.index, NO_NODE)), self.repairs)


def with_top(graph: Graph, repairs: list[str]) -> Graph:
    """A missing top is the index, or else the first event, or whatever outscopes that."""
    if graph.top != NO_NODE:
        return graph
    repairs.append("no usable top")
    top = graph.index
    if top == NO_NODE:
        taken = {link.target for link in graph.links} | {
            link.source for link in graph.links if link.post == "EQ"
        }
        top = min(
            range(len(graph.nodes)),
            key=lambda n: (not graph.nodes[n].sort, graph.nodes[n].sort != "e", n in taken),
        )
    outer = {
        link.target: link.source
        for link in graph.links
        if link.post in ("H", "HEQ") and link.role != "RSTR"
    }
    while top in outer:
        top = outer.pop(top)
    graph.top = top
    return graph


def to_graph(mrs: Mrs, repairs: list[str]) -> Graph:
    """The DMRS of `mrs`, with its lemmas as the grammar wrote them."""
    check_size(len(mrs.predications))
    return _Conversion(mrs, repairs).graph()
