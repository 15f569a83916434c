"""The reader's formula as a plain one: only entities, and predicates of one or two of them.

Events go: `exists e.(live(e,x) & in(e,y))` becomes `live_in(x,y)`. An English word keeps its
part of speech as a tag. Whatever would change the meaning if it were dropped is refused.
"""

import re

from funcsem.errors import FuncsemError
from funcsem.graphs.logic import lexicon
from funcsem.graphs.logic.formula import (
    AND,
    EQUALS,
    IMPLIES,
    TRUE,
    UNEXPRESSED,
    Atom,
    Connective,
    Formula,
    Not,
    Quantified,
    Term,
    free_variables,
    is_equation,
    join,
    substitute,
    walk,
)
from funcsem.truth.properties import BE, HAVE, PREPOSITIONS, third_argument
from funcsem.truth.reading import FRAGMENT, HEADLESS, Parsed

_IS_EVENT = re.compile(r"e\d*").fullmatch
_BARE = "udef_q"
# What a kind can do, it does.
_TRANSPARENT = frozenset({"can", "could", "able", "do", "will", "true"})
_IDLE = frozenset(
    {"very", "really", "also", "always", "quite", "extremely", "much-many_a", "many", "several"}
)
_FREQUENCIES = dict.fromkeys(("usual", "normal", "typical", "general"), "most")
_FREQUENCIES |= {f"{word}ly": "most" for word in _FREQUENCIES}
_FREQUENCIES |= dict.fromkeys(("often", "mostly"), "most")
_FREQUENCIES |= dict.fromkeys(("rare", "rarely", "seldom"), "few") | {"sometimes": "exists"}
_BEYOND = {
    "question": "a question. Write it as a statement",
    FRAGMENT: "a phrase without a verb. Write a whole sentence, or a formula",
    "command": "a command. Write a statement, with a subject",
    "pron": "a pronoun. Use the noun that it stands for",
    "only": "'only'. Turn the statement round, with 'all'",
    "nominalization": "an activity as a thing",
    **dict.fromkeys(("card", "ord", "yofc"), "a number"),
    **dict.fromkeys(("than", *lexicon.COMPARATIVES), "a comparison"),
}


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    """The parts of a conjunction, or else `formula` alone."""
    is_conjunction = isinstance(formula, Connective) and formula.sign == AND
    return formula.parts if is_conjunction else (formula,)  # type: ignore[union-attr]


def _beyond(what: str) -> FuncsemError:
    return FuncsemError(f"the model has no truth value for {what}")


class _Simplifier:
    def __init__(self, parsed: Parsed) -> None:
        self.graph = parsed.graph
        self.heads: dict[Term, Atom] = {}  # each event in scope, and the word that it is of
        self.with_phrase: set[Term] = set()
        self.frequency = ""  # what an adverb such as "usually" makes of the quantifier above it

    def _tag(self, atom: Atom) -> str:
        nodes = self.graph.nodes if self.graph else ()
        tags = {node.pos for node in nodes if lexicon.predicate(node) == atom.predicate}
        return tags.pop() if len(tags) == 1 else ""

    def _is_preposition(self, atom: Atom) -> bool:
        return self._tag(atom) == "p" or (not self._tag(atom) and atom.predicate in PREPOSITIONS)

    def _determiner(self, variable: Term) -> str:
        if not self.graph:
            return ""
        links = (link for link in self.graph.links if link[1:3] == (variable.node, "RSTR"))
        return next((self.graph.nodes[link.source].lemma for link in links), "")

    def _stands_for_kind(self, variable: Term) -> bool:
        """ "The whale is a fish" and "Dinosaurs laid eggs" are not about one or two."""
        if not (graph := self.graph):
            return False
        links = [link for link in graph.links if link.target == variable.node]
        is_subject = variable.node < graph.index and any(k.source == graph.index for k in links)
        is_modified = any(link.post == "EQ" for link in links)
        determiners = ("the", _BARE) if is_subject else ("the",)
        return self._determiner(variable) in determiners and not is_modified

    def _bind_event(self, variable: Term, body: Formula) -> bool:
        """Note the head of `variable` if it is an event, and not the e of `egg(e) & lay(x,e)`."""
        atoms = [a for a in walk(body) if isinstance(a, Atom) and variable in a.arguments]
        own = [a for a in atoms if a.arguments[0] == variable and len(a.arguments) > 1]
        if not (_IS_EVENT(variable.name) and own and (self.graph or atoms[0] == own[0])):
            return False
        self.heads[variable] = next((a for a in own if not self._is_preposition(a)), own[0])
        if any(self._is_preposition(atom) and atom != self.heads[variable] for atom in own):
            self.with_phrase.add(variable)
        return True

    def simplify(self, formula: Formula) -> Formula:
        match formula:
            case Not(body):
                return Not(self.simplify(body))
            case Connective(sign, parts):
                simple = [self.simplify(part) for part in parts]
                return (
                    join(AND, _without_kind_of(simple))
                    if sign == AND
                    else Connective(sign, tuple(simple))
                )
            case Quantified("exists", variable, body) if self._bind_event(variable, body):
                simple_body = self.simplify(body)
                self.heads.pop(variable, None)
                self.with_phrase.discard(variable)
                return simple_body
            case Quantified("exists", variable, body):
                return self._existential(variable, self.simplify(body))
            case Quantified(quantifier, variable, body):
                return self._proportional(quantifier, variable, body)
        return self._atom(formula)

    def _proportional(self, quantifier: str, variable: Term, body: Formula) -> Formula:
        outer, self.frequency = self.frequency, ""
        body = self.simplify(body)
        if self.frequency and not (quantifier == "all" and _is_conditional(body)):
            raise _beyond("an adverb of frequency beside a quantifier")
        if quantifier == "all" and self._determiner(variable) in (_BARE, "a"):
            quantifier = "most"  # "Birds fly" is true, though not all do
        quantifier, self.frequency = self.frequency or quantifier, outer
        return _quantified(quantifier, variable, body)

    def _existential(self, variable: Term, body: Formula) -> Formula:
        parts = conjuncts(body)
        for part in parts:
            if isinstance(part, Atom) and is_equation(part) and variable in part.arguments:
                [*_, other] = [variable, *(term for term in part.arguments if term != variable)]
                rest = join(AND, [p for p in parts if p != part])
                return substitute(rest, variable, other)  # type: ignore[arg-type]
        inside = [part for part in parts if variable in free_variables(part)]
        outside = [part for part in parts if part not in inside]
        for link in inside:
            match link:
                case Atom("of", (Term() as piece, Term() as whole)) if whole == variable:
                    if (noun := Atom("part_n", (piece,))) in outside:
                        outside.remove(noun)
                        inside[inside.index(link)] = Atom(HAVE, (whole, piece))
        if not inside:
            return join(AND, outside)
        if len(inside) > 1 and self._stands_for_kind(variable):
            scope = Connective(IMPLIES, (inside[0], join(AND, inside[1:])))
            quantifier = "most"
            if self.frequency and self._determiner(variable) == _BARE:
                quantifier, self.frequency = self.frequency, ""
            return join(AND, [*outside, _quantified(quantifier, variable, scope)])
        return join(AND, [*outside, Quantified("exists", variable, join(AND, inside))])

    def _atom(self, atom: Atom) -> Formula:
        word, tag, arguments = atom.predicate, self._tag(atom), atom.arguments
        if word in _BEYOND and (self.graph or word == "than"):
            raise _beyond(_BEYOND[word])
        if clauses := [a for a in arguments if not isinstance(a, Term)]:
            return self._operator(word, clauses[-1])
        terms = [a for a in arguments if isinstance(a, Term)]
        if word == HEADLESS and self.graph:  # a noun that the parser took for an adjective
            return TRUE
        if word in _IDLE and (self.graph or any(term in self.heads for term in terms)):
            return TRUE
        head = self.heads.get(terms[-2]) if len(terms) > 1 else None
        if head and head != atom and self._is_preposition(atom):
            return Atom(f"{head.predicate}_{word}", (self._subject(head), terms[-1]))
        has_phrase = bool(terms) and terms[0] in self.with_phrase
        if len(terms) > 1 and terms[0] in self.heads:
            terms = terms[1:]
        if len(terms) == 1 and terms[0] in self.heads:  # an adverb
            if word in _FREQUENCIES:
                return self._operator(word, TRUE)
            return Atom(f"{word}_a", (self._subject(self.heads[terms[0]]),))
        if any(term in self.heads for term in terms):
            raise _beyond(f"{word!r} of an event")
        if sum(term != UNEXPRESSED for term in terms) == 1 and (has_phrase or word == BE):
            return TRUE  # "live_in" says it all, and "there are" nothing
        return self._predication(word, tag, terms)

    def _subject(self, head: Atom) -> Term:
        """What is "eaten in Italy" is the verb's second argument, and who "lives in" its first."""
        [*_, subject] = [None, *(term for term in head.arguments[1:3] if term != UNEXPRESSED)]
        if not isinstance(subject, Term) or subject in self.heads:
            raise _beyond(f"a modifier of {head.predicate!r}")
        return subject

    def _operator(self, word: str, clause: Formula) -> Formula:
        if word not in _TRANSPARENT and word not in _FREQUENCIES:
            raise _beyond(f"{word!r} with a clause")
        self.frequency = _FREQUENCIES.get(word, self.frequency)
        return self.simplify(clause)

    @staticmethod
    def _predication(word: str, tag: str, terms: list[Term]) -> Formula:
        while terms and terms[-1] == UNEXPRESSED:
            terms.pop()
        match terms:
            case [_]:
                return Atom(f"{word}_{tag}" if tag in ("n", "v", "a") else word, tuple(terms))
            case [owned, owner] if word == "poss":
                return Atom(HAVE, (owner, owned))
            case [_, _] if tag == "n":
                return join(AND, [Atom(f"{word}_n", (terms[0],)), Atom("of", tuple(terms))])
            case [_, _]:
                return Atom(EQUALS if word == BE else word, tuple(terms))
            case [first, second, third]:
                oblique = Atom(third_argument(word).replace("+", "_"), (second, third))
                if first == UNEXPRESSED:
                    return oblique
                return join(AND, [Atom(word, (first, second)), oblique])
        raise _beyond(f"{word!r} of {len(terms)} things. A predicate takes one, two or three")


def _quantified(quantifier: str, variable: Term, body: Formula) -> Formula:
    """Under "exists", the restriction and the scope are joined by "and"."""
    if quantifier == "exists" and isinstance(body, Connective):
        body = join(AND, body.parts)
    return Quantified(quantifier, variable, body)


def _is_conditional(formula: Formula) -> bool:
    return isinstance(formula, Connective) and formula.sign == IMPLIES


def _without_kind_of(parts: list[Formula]) -> list[Formula]:
    """The reader says of "a kind of bird" that it is a bird, and also a kind."""
    nouns = [part for part in parts if isinstance(part, Atom) and part.predicate.endswith("_n")]
    kinds = [noun for noun in nouns if noun.predicate[:-2] in lexicon.KINDS]
    described = {noun.arguments for noun in nouns if noun not in kinds}
    idle = [kind for kind in kinds if kind.arguments in described]
    return [part for part in parts if part not in idle]


def _renamed(formula: Formula, depth: int = 0) -> Formula:
    """With x, y and z for the reader's numbered variables."""
    match formula:
        case Not(body):
            return Not(_renamed(body, depth))
        case Connective(sign, parts):
            return Connective(sign, tuple(_renamed(part, depth) for part in parts))
        case Quantified(quantifier, old, body):
            new = Term("xyz"[depth] if depth < 3 else f"w{depth}")
            return Quantified(quantifier, new, _renamed(substitute(body, old, new), depth + 1))
    return formula


def plain_formula(parsed: Parsed) -> Formula:
    """The plain form of a `parsed` statement. Raises FuncsemError if it has none."""
    simplifier = _Simplifier(parsed)
    formula = simplifier.simplify(parsed.formula)
    if simplifier.frequency:
        raise _beyond("an adverb of frequency, unless its subject is a whole kind")
    if formula == TRUE or free_variables(formula) - free_variables(parsed.formula):
        raise _beyond("a statement of this shape")
    return _renamed(formula) if parsed.graph else formula
