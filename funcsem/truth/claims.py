"""A plain formula with each of its words looked up in a model."""

import re
from collections.abc import Callable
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
from funcsem.truth.properties import (
    BE,
    COMPOUND,
    DOES,
    HAVE,
    PREPOSITIONS,
    SINGULARS,
    UNDERGOES,
    Property,
    verb_with_preposition,
)
from funcsem.vocabulary import UNKNOWN, Vocabulary

_TAGGED = re.compile(r"(.+)_([nvap])")
_COPULAS = ("is", "are", "be")

# Of a word's entries, the likeliest first, the one that is meant where it is said of something.
Chooser = Callable[[list[int]], int]


@dataclass
class Claim:
    """A formula as it is judged. Printed, it is read back as the same claim."""

    formula: Formula
    meanings: dict[Atom, Property] = field(default_factory=dict)  # a relation's word is UNKNOWN
    names: dict[Term, int] = field(default_factory=dict)


def singular(vocabulary: Vocabulary, index: int) -> int:
    """The entry under which statements about the word `index` are counted."""
    other = SINGULARS.get(vocabulary.lemmas[index]) if vocabulary.tags[index] == "n" else None
    found = vocabulary.find(f"{other}_n") if other else UNKNOWN
    return index if found == UNKNOWN else found


def predicated(vocabulary: Vocabulary, index: int) -> Property:
    """The property that the word `index` is when it is said of one thing."""
    return Property(DOES if vocabulary.tags[index] in ("v", "a") else BE, index)


class _Lookup:
    def __init__(self, vocabulary: Vocabulary, choose: Chooser) -> None:
        self.vocabulary, self.choose = vocabulary, choose
        self.claim = Claim(Connective(AND, ()))
        self.unsorted: set[Term] = set()  # variables of which nothing has yet been said

    def resolve(self, formula: Formula) -> Formula:
        match formula:
            case Not(body):
                return Not(self.resolve(body))
            case Connective(sign, parts):
                resolved = [self.resolve(part) for part in parts]
                return join(AND, resolved) if sign == AND else Connective(sign, tuple(resolved))
            case Quantified(quantifier, variable, body):
                self.unsorted.add(variable)
                return Quantified(quantifier, variable, self.resolve(body))
        if is_equation(formula):
            raise FuncsemError("the model has no truth value for identity. Use a noun")
        terms = tuple(self._term(term) for term in formula.arguments if isinstance(term, Term))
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
            self.claim.names[term] = self._entry(term.name.strip('"'), "n")
        return term

    def _meaning(self, name: str, terms: tuple[Term, ...], meaning: Property) -> Atom:
        atom = Atom(name, terms)
        self.claim.meanings[atom] = meaning
        return atom

    def _untagged(self, word: str, is_first: bool) -> int:
        """A variable's first predicate is its noun, unless it is far more often something else."""
        vocabulary = self.vocabulary
        readings = vocabulary.readings(word) or [vocabulary.require(word)]
        noun = vocabulary.resolve(word, "n")
        is_noun = is_first and vocabulary.tags[readings[0]] != "a"
        return singular(vocabulary, noun if is_noun else self.choose(readings))

    def _word(self, word: str, term: Term) -> Atom:
        vocabulary, is_first = self.vocabulary, term in self.unsorted
        index = self._entry(word, "") if _TAGGED.fullmatch(word) else self._untagged(word, is_first)
        meaning, lemma = predicated(vocabulary, index), vocabulary.lemmas[index]
        if meaning.relation == BE:
            self.unsorted.discard(term)
        untagged = {self._untagged(lemma, as_first) for as_first in (True, False)}
        is_clear = meaning.relation == BE and untagged == {index}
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


def look_up(formula: Formula, vocabulary: Vocabulary, choose: Chooser) -> Claim:
    """The claim that the plain `formula` makes in the words of `vocabulary`.

    `choose` settles the part of speech of a predicate that has no tag.
    """
    lookup = _Lookup(vocabulary, choose)
    lookup.claim.formula = lookup.resolve(formula)
    return lookup.claim
