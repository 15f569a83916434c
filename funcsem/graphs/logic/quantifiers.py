"""The force of each variable's quantifier."""

from typing import NamedTuple

from funcsem.graphs.fact import EXISTENTIAL, NAME, PRONOUN, UNIVERSAL
from funcsem.graphs.graph import MASS, NO_NODE, PAST, PLURAL, PRESENT, SINGULAR
from funcsem.graphs.logic import lexicon
from funcsem.graphs.logic.identity import is_copula
from funcsem.graphs.logic.scope import Scope


class Force(NamedTuple):
    binding: int
    degree: float = 1.0  # the truth that it gives its scope
    presupposed: bool = False  # the thing exists, even if the clause is denied or only supposed


SOME = Force(EXISTENTIAL)
EVERY = Force(UNIVERSAL)
NOT_EVERY = Force(EXISTENTIAL, 0.0)
THE = Force(EXISTENTIAL, presupposed=True)
NAMED = Force(NAME, presupposed=True)
PRONOMINAL = Force(PRONOUN, presupposed=True)

_FORCES = {word: Force(UNIVERSAL, degree) for word, degree in lexicon.UNIVERSALS.items()}
_FORCES |= dict.fromkeys(lexicon.DEFINITES, THE)
_SPECIAL_NOUNS = dict.fromkeys(lexicon.NAMES, NAMED) | {"pron": PRONOMINAL}
_BARE = "udef_q"


def force(scope: Scope, variable: int, whole: int) -> Force:
    """How `variable` is bound. `whole` is the list of which it is a member, or else itself."""
    nodes, quantifiers = scope.nodes, scope.quantifier
    node = nodes[variable]
    quantifier = quantifiers.get(variable, NO_NODE)
    word = "" if quantifier == NO_NODE else nodes[quantifier].lemma
    if word == "neither" and scope.user[variable] in scope.coordinations:
        word = ""  # the "neither" of "neither A nor B", which parsers take for a determiner
    if whole != variable and word in (_BARE, "") and whole in quantifiers:
        quantifier = quantifiers[whole]
        word = nodes[quantifier].lemma
    listed = _FORCES.get(word)
    if listed is not None and listed is not THE:
        if any(nodes[mate].lemma in lexicon.NEGATIONS for mate in scope.mates.get(quantifier, ())):
            return NOT_EVERY
        return listed
    if not node.pos and node.lemma in _SPECIAL_NOUNS:
        return _SPECIAL_NOUNS[node.lemma]
    if listed is THE:
        return THE
    if word == _BARE:
        return _bare(scope, variable, whole)
    user = scope.user[whole]
    is_general = word == "any" or (word == "a" and _defines(scope, user))
    return EVERY if is_general and scope.precedes(whole, user) else SOME


def _bare(scope: Scope, variable: int, whole: int) -> Force:
    """A noun without a determiner stands for its kind if it is the subject of a generalisation."""
    nodes = scope.nodes
    for mate in scope.mates.get(variable, ()):
        lemma = nodes[mate].lemma
        if lemma in lexicon.AMOUNTS:
            is_few = lemma == lexicon.FEW and nodes[variable].features & PLURAL
            is_compared = any(nodes[m].lemma in lexicon.COMPARATIVES for m in scope.mates[mate])
            return _FORCES["few"] if is_few and not is_compared else SOME
    user = scope.user[whole]
    if nodes[variable].pos != "n" or not scope.precedes(whole, user):
        return SOME
    predicate = nodes[user]
    if not predicate.pos or not nodes[variable].features & (SINGULAR | PLURAL | MASS):
        return SOME
    if predicate.pos != "v" and scope.arguments[user][0] != whole:
        return SOME
    tense = predicate.features
    for operator in scope.operators_above(user):
        tense |= nodes[operator].features
    lasting = predicate.pos == "a" or predicate.lemma == "be"
    return EVERY if tense & PRESENT or (lasting and tense & PAST) else SOME


def _defines(scope: Scope, verb: int) -> bool:
    """Whether the verb is the "is" of "An otter is a mammal"."""
    return is_copula(scope, verb) and bool(scope.nodes[verb].features & PRESENT)
