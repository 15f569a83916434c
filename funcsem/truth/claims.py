"""A plain formula with each of its words looked up in a model."""

import re
from dataclasses import dataclass, field

from funcsem.errors import FuncsemError, UnknownWord
from funcsem.graphs.logic.formula import (
    AND,
    UNEXPRESSED,
    Atom,
    Connective,
    Formula,
    Not,
    Quantified,
    Term,
    is_equation,
    join,
)
from funcsem.truth.lookup import find_name, find_predicate, predicated, singular
from funcsem.truth.properties import (
    BE,
    COMPOUND,
    HAVE,
    PREPOSITIONS,
    UNDERGOES,
    Property,
    verb_with_preposition,
)
from funcsem.truth.values import TruthValues
from funcsem.vocabulary import UNKNOWN

_TAGGED = re.compile(r"(.+)_([nvap])")
_COPULAS = ("is", "are", "be")


@dataclass
class Claim:
    """A formula as it is judged. Printed, it is read back as the same claim."""

    formula: Formula
    meanings: dict[Atom, Property] = field(default_factory=dict)  # a relation's word is UNKNOWN
    names: dict[Term, int] = field(default_factory=dict)


class _Lookup:
    def __init__(self, truth: TruthValues) -> None:
        self.truth, self.vocabulary = truth, truth.vocabulary
        self.claim = Claim(Connective(AND, ()))
        self.kinds: dict[Term, int | None] = {}  # None for a variable that has no noun yet

    def resolve(self, formula: Formula) -> Formula:
        match formula:
            case Not(body):
                return Not(self.resolve(body))
            case Connective(sign, parts):
                resolved = [self.resolve(part) for part in parts]
                return join(AND, resolved) if sign == AND else Connective(sign, tuple(resolved))
            case Quantified(quantifier, variable, body):
                self.kinds[variable] = None
                return Quantified(quantifier, variable, self.resolve(body))
        if is_equation(formula):
            raise FuncsemError("the model has no truth value for identity. Use a noun")
        terms = tuple(self._term(term) for term in formula.arguments if isinstance(term, Term))
        if terms[-1] == UNEXPRESSED:
            raise FuncsemError(f"{formula.predicate!r} is said of nothing")
        if len(terms) == 1:
            return self._word(formula.predicate, terms[0])
        return self._relation(formula.predicate, terms)

    def _entry(self, word: str, pos: str) -> int:
        """Parsers confuse nouns and adjectives, so those tags are only preferences."""
        tagged = _TAGGED.fullmatch(word)
        index = self.vocabulary.require(*(tagged.groups() if tagged else (word, pos)))
        if tagged and tagged[2] == "v" and self.vocabulary.tags[index] not in ("v", ""):
            raise UnknownWord(f"The model has not learned {tagged[1]!r} as a verb.")
        return singular(self.vocabulary, index)

    def _term(self, term: Term) -> Term:
        if not term.is_variable and term != UNEXPRESSED:
            self.claim.names[term] = self.kinds[term] = find_name(self.truth, term.name.strip('"'))
        return term

    def _meaning(self, name: str, terms: tuple[Term, ...], meaning: Property) -> Atom:
        atom = Atom(name, terms)
        self.claim.meanings[atom] = meaning
        return atom

    def _word(self, word: str, term: Term) -> Atom:
        """A variable's first predicate is its noun, unless it is more often an adjective."""
        vocabulary, kind = self.vocabulary, self.kinds.get(term, UNKNOWN)
        subject = UNKNOWN if kind is None else kind
        if _TAGGED.fullmatch(word):
            index = self._entry(word, "")
        elif kind is None and vocabulary.tags[vocabulary.require(word)] != "a":
            index = self._entry(word, "n")
        else:
            index = find_predicate(self.truth, word, subject)
        meaning, lemma = predicated(vocabulary, index), vocabulary.lemmas[index]
        if meaning.relation != BE:
            return self._meaning(vocabulary[index], (term,), meaning)
        self.kinds[term] = index if kind is None else kind
        untagged = (
            vocabulary.require(lemma)
            if kind is None
            else find_predicate(self.truth, lemma, subject)
        )
        is_clear = singular(vocabulary, untagged) == index
        return self._meaning(lemma if is_clear else vocabulary[index], (term,), meaning)

    def _relation(self, name: str, terms: tuple[Term, ...]) -> Formula:
        *words, last = _TAGGED.sub(r"\1", name).lower().split("_")
        words = [word for word in words if word not in _COPULAS]
        if last not in PREPOSITIONS | {COMPOUND}:
            return self._verb(self._entry("+".join([*words, last]), "v"), terms)
        if UNEXPRESSED in terms:
            raise FuncsemError(f"{name!r} needs both its arguments")
        if not words:
            return self._meaning(last, terms, Property(HAVE if last == "with" else last, UNKNOWN))
        head = self._entry("+".join(words), "v")
        lemma = self.vocabulary.lemmas[head]
        if (lemma, last) == ("part", "of"):
            return self._relation(HAVE, terms[::-1])
        if self.vocabulary.tags[head] == "n":
            return join(AND, [self._word(f"{lemma}_n", terms[0]), self._relation(last, terms)])
        relation = verb_with_preposition(lemma, last)
        return self._meaning(f"{lemma}_{last}", terms, Property(relation, UNKNOWN))

    def _verb(self, index: int, terms: tuple[Term, ...]) -> Atom:
        lemma = self.vocabulary.lemmas[index]
        if self.vocabulary.tags[index] not in ("v", ""):
            raise FuncsemError(f"the model knows {lemma!r} as no verb, so it is not a relation")
        is_passive = terms[0] == UNEXPRESSED
        meaning = Property(UNDERGOES, index) if is_passive else Property(lemma, UNKNOWN)
        return self._meaning(lemma, terms, meaning)


def look_up(formula: Formula, truth: TruthValues) -> Claim:
    """The claim that the plain `formula` makes, in the words that `truth` knows."""
    lookup = _Lookup(truth)
    lookup.claim.formula = lookup.resolve(formula)
    return lookup.claim
