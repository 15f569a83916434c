"""From a scope tree to flat facts, by pushing each negation down to the atoms."""

from itertools import product

from funcsem.graphs.fact import EXISTENTIAL, UNIVERSAL, Fact, Reading
from funcsem.graphs.graph import COMMAND, NO_NODE, QUESTION, SUBJUNCTIVE, Graph
from funcsem.graphs.logic import lexicon
from funcsem.graphs.logic.lexicon import graded
from funcsem.graphs.logic.quantifiers import (
    DESCRIBING,
    NAMED,
    described,
    force,
    is_apposition,
    is_name,
)
from funcsem.graphs.logic.scope import ROOT, Scope

# Past this many combinations of coordinated arguments, one argument varies at a time.
MAX_COMBINATIONS = 256

Context = tuple[float, float, int]  # the last three fields of a Fact
Referent = tuple[int, float, float]  # a node, with the degree and the share of weight that it gets

_ASSERTED: Context = (1.0, 1.0, NO_NODE)
_UNASSERTED: Context = (1.0, 0.0, NO_NODE)
_NOT_A_STATEMENT = QUESTION | COMMAND | SUBJUNCTIVE
_NO_ARGUMENTS = [NO_NODE] * 4
_NO_FACT = lexicon.LOGICAL | {"appos"}
# A denial is shared among a block's atoms, but for these, which add no condition of their own.
_IDLE = frozenset({"appos", "id", "nominalization", "focus_d", "parg_d", "ever", "even", "also"})
_new = tuple.__new__  # a third of the time of calling Fact


class FactReader:
    __slots__ = ("binding", "contexts", "scope", "stands_for")

    def __init__(self, graph: Graph) -> None:
        self.scope = scope = Scope(graph)
        self.binding: dict[int, int] = {}
        self.stands_for: dict[int, list[Referent]] = {}  # lists, and equated variables
        self.contexts = contexts = [_ASSERTED] * len(scope.blocks)
        nodes, bound = scope.nodes, scope.bound
        if graph.index != NO_NODE and nodes[graph.index].features & (QUESTION | COMMAND):
            contexts[ROOT] = _UNASSERTED
        operators = {scope.home[operator] for operator in scope.governor.values()}

        for block, members in enumerate(scope.blocks):
            if members and nodes[members[0]].features & _NOT_A_STATEMENT:
                contexts[block] = (contexts[block][0], 0.0, contexts[block][2])
            if block in bound or contexts[block][0] < 0.5:
                self._bind(block)
            if block in operators:
                self._govern(block)
            elif block == ROOT:
                for part in scope.parts:
                    contexts[part] = contexts[ROOT]

    def _bind(self, block: int) -> None:
        """Give each restriction its context, and leave the block with that of its atoms."""
        scope, contexts = self.scope, self.contexts
        nodes, home, user = scope.nodes, scope.home, scope.user
        truth, weight, restricts = contexts[block]
        descriptions = []
        for variable in scope.bound.get(block, ()):
            taker = user[variable]
            if taker in scope.coordinations and taker in user and home[taker] == block:
                continue  # bound with its list
            lemma = nodes[taker].lemma
            if lemma in DESCRIBING and (subject := described(scope, variable)) != NO_NODE:
                if lemma in lexicon.COPULAS:
                    truth = graded(truth, force(scope, variable, variable).degree)
                descriptions.append((variable, subject))
            elif variable in scope.coordinations:
                truth = self._bind_list(variable, (truth, weight, restricts))
            elif lemma == "without" and nodes[variable].lemma == "nominalization":
                descriptions.append((variable, NO_NODE))
            else:
                truth = self._quantify(variable, variable, truth, weight, restricts)
        if truth < 0.5:
            weight /= sum(nodes[node].lemma not in _IDLE for node in scope.blocks[block]) or 1
        contexts[block] = (truth, weight, restricts)
        for variable, subject in descriptions:
            self._describe(variable, subject, contexts[block])

    def _quantify(
        self, variable: int, whole: int, truth: float, weight: float, restricts: int
    ) -> float:
        """Bind one variable, and return the truth within its scope."""
        binding, degree, presupposed = force(self.scope, variable, whole)
        if presupposed:
            if binding:
                self.binding[variable] = binding
            return truth
        if truth < 0.5 and degree in (0, 1):  # ¬∃ is ∀¬, and ¬∀ is ∃¬
            binding = EXISTENTIAL if binding else UNIVERSAL
        if binding:
            self.binding[variable] = UNIVERSAL
            restricts = variable
        self.contexts[self.scope.home[variable]] = (1.0, weight, restricts)
        return truth if degree == 1 else graded(truth, degree)

    def _leaves(self, whole: int, truth: float) -> list[Referent]:
        """The members of a list and of the lists in it, by De Morgan's laws under `truth`."""
        coordinations, user, governor = (
            self.scope.coordinations,
            self.scope.user,
            self.scope.governor,
        )
        leaves: list[Referent] = []
        pending = [(whole, 1.0, 1.0)]
        while pending:
            conjunction, degree, share = pending.pop()
            word, members = coordinations[conjunction]
            if word == "nor":
                degree = 1 - degree
            if (word in ("or", "nor")) == (graded(truth, degree) > 0.5):
                share /= len(members) or 1
            for place, member in enumerate(members):
                own = 1 - degree if place and word == "but not" else degree
                is_inner = member in coordinations and (
                    user.get(member) == conjunction or member in governor
                )
                (pending if is_inner and conjunction in user else leaves).append(
                    (member, own, share)
                )
        return leaves

    def _bind_list(self, whole: int, context: Context) -> float:
        scope = self.scope
        truth, weight, restricts = context
        referents = []
        for member, degree, share in self._leaves(whole, truth):
            if scope.user.get(member) in scope.coordinations:
                before = graded(truth, degree)
                after = self._quantify(member, whole, before, weight, restricts)
                if after != before:
                    degree = graded(degree, force(scope, member, whole).degree)
                    share = 1.0
            referents.append((member, degree, share))
        self.contexts[scope.home[whole]] = (1.0, weight, restricts)
        if len({degree for _, degree, _ in referents}) == 1:
            truth = graded(truth, referents[0][1])
            referents = [(member, 1.0, share) for member, _, share in referents]
        self.stands_for[whole] = referents
        return truth

    def _describe(self, variable: int, subject: int, context: Context) -> None:
        """Read the restriction of a complement as a predicate of the subject."""
        scope = self.scope
        truth, weight, restricts = context
        if subject == NO_NODE:
            self.contexts[scope.home[variable]] = context
            return
        if context == _ASSERTED and self._rename(subject, variable):
            return
        members = [(variable, 1.0, 1.0)]
        if variable in scope.coordinations:
            members += self._leaves(variable, truth)
        for member, degree, share in members:
            if member in scope.user:
                self.stands_for[member] = [(subject, 1.0, 1.0)]
                own = (graded(truth, degree), weight * share, restricts)
                self.contexts[scope.home[member]] = own

    def _rename(self, description: int, name: int) -> bool:
        """Let a name stand for its description: a name is the same thing in every document."""
        scope = self.scope
        if not is_name(scope.nodes[name]) or scope.nodes[description].pos != "n":
            return False
        if description in self.binding or description in self.stands_for:
            return False
        self.binding[name] = NAMED.binding
        self.stands_for[description] = [(name, 1.0, 1.0)]
        return True

    def _govern(self, block: int) -> None:
        """Give each clause of the block's operators its context."""
        scope, contexts = self.scope, self.contexts
        truth, weight, restricts = contexts[block]
        for node in scope.blocks[block]:
            if node in scope.coordinations:
                if node in scope.user and scope.nodes[node].sort == "x":
                    continue
                leaves = self._leaves(node, truth)
                self.stands_for[node] = [(member, 1.0, 1.0) for member, _, _ in leaves]
                for member, degree, share in leaves:
                    if member in scope.governor:
                        own = (graded(truth, degree), weight * share, restricts)
                        contexts[scope.home[member]] = own
                continue
            for slot, clause in enumerate(scope.arguments.get(node, ())):
                if scope.governor.get(clause) == node and scope.home[clause] > block:
                    effect = lexicon.effect(scope.nodes[node], slot, scope.nodes[clause])
                    share = effect.if_affirmed if truth > 0.5 else effect.if_denied
                    if effect is lexicon.ENABLES and self._is_general(block):
                        share = 1.0
                    own = (graded(truth, effect.degree), weight * share, restricts)
                    contexts[scope.home[clause]] = own
                    if node in scope.governor and scope.nodes[node].lemma == "neg":
                        self.stands_for[node] = [(clause, 1.0, 1.0)]

    def _is_general(self, block: int) -> bool:
        """Whether the block is within the scope or the restriction of a universal."""
        scope = self.scope
        while block != ROOT:
            for variable in scope.bound.get(block, ()):
                if any(self.binding.get(v) == UNIVERSAL for v, _, _ in self._referents(variable)):
                    return True
            block = scope.parent[block]
        return False

    def _equate_appositions(self) -> None:
        scope = self.scope
        for node, (first, second, _, _) in scope.arguments.items():
            if scope.nodes[node].lemma != "appos" or not is_apposition(scope, node):
                continue
            if second in scope.user and second not in scope.coordinations:
                self.binding.pop(second, None)
                self._describe(second, first, _ASSERTED)

    def _referents(self, variable: int) -> list[Referent]:
        """What a variable comes to, once lists are opened and equations followed."""
        stands_for = self.stands_for
        if variable not in stands_for:
            return [(variable, 1.0, 1.0)]
        referents, seen, pending = [], {variable}, stands_for[variable][::-1]
        while pending:
            node, degree, share = referent = pending.pop()
            if node not in stands_for:
                referents.append(referent)
            elif node not in seen:
                seen.add(node)
                pending += [(n, graded(degree, d), share * s) for n, d, s in stands_for[node][::-1]]
        return referents or [(variable, 1.0, 1.0)]

    def reading(self, count: int) -> Reading:
        """The facts of the first `count` nodes, which are the graph's own."""
        self._equate_appositions()
        scope, contexts, stands_for = self.scope, self.contexts, self.stands_for
        nodes, arguments, conjunctions = scope.nodes, scope.arguments, scope.conjunctions
        facts: list[Fact] = []
        for node, block in enumerate(scope.home[:count]):
            if block < ROOT or (nodes[node].lemma in _NO_FACT and nodes[node].pos in ("", "x")):
                continue
            if node in arguments:
                if node in conjunctions:
                    continue
                first, second, third, _ = arguments[node]
            else:
                first = second = third = NO_NODE
            if stands_for and (
                node in stands_for
                or first in stands_for
                or second in stands_for
                or third in stands_for
            ):
                facts += self._distribute(node, contexts[block])
            else:
                facts.append(_new(Fact, (node, node, first, second, third, *contexts[block])))
        return Reading(facts, self.binding)

    def _distribute(self, node: int, context: Context) -> list[Fact]:
        scope = self.scope
        truth, weight, restricts = context
        slots = [self._referents(v) for v in (node, *scope.arguments.get(node, _NO_ARGUMENTS)[:3])]
        if scope.nodes[node].lemma in DESCRIBING:
            # Not be(x, x): the fact of the copula records which word was the complement.
            for slot in (2, 1):
                if any(slots[slot] == other for other in slots[:slot]) and slots[slot][0][0] >= 0:
                    complement = scope.arguments[node][slot - 1]
                    members = scope.coordinations.get(complement, ("", [complement]))[1]
                    slots[slot] = [(member, 1.0, 1.0) for member in members] or slots[slot]
        if len(slots[0]) * len(slots[1]) * len(slots[2]) * len(slots[3]) <= MAX_COMBINATIONS:
            combinations = list(product(*slots))
        else:
            firsts = [slot[0] for slot in slots]
            combinations = [tuple(firsts)] + [
                (*firsts[:place], other, *firsts[place + 1 :])
                for place, slot in enumerate(slots)
                for other in slot[1:]
            ]
        return [
            Fact(
                node,
                a[0],
                b[0],
                c[0],
                d[0],
                graded(graded(graded(graded(truth, a[1]), b[1]), c[1]), d[1]),
                weight * a[2] * b[2] * c[2] * d[2],
                restricts,
            )
            for a, b, c, d in combinations
        ]
