"""The closed classes of words that have a meaning in logic.

Lemmas are listed both as the ERG spells them (`rare` for "rarely") and as a tagger does.
"""

from typing import NamedTuple

from funcsem.graphs.graph import FUTURE, PAST, PRESENT, Node
from funcsem.graphs.word_lists import words

# A degree is the truth that a word leaves to what it governs: 1 affirms it, 0 denies it.
MOSTLY = 0.8
SELDOM = 0.2


def graded(truth: float, degree: float) -> float:
    """The truth under one more operator: `truth` at degree 1, and 1 − `truth` at degree 0."""
    return truth * degree + (1 - truth) * (1 - degree)


class Effect(NamedTuple):
    """What a word does to the clause that it takes."""

    degree: float
    if_affirmed: float  # the share of the word's weight that the clause keeps
    if_denied: float


KEEPS = Effect(1, 1, 1)  # managed to swim; did not manage to swim
DENIES = Effect(0, 1, 1)  # failed to swim; did not fail to swim
ENTAILS = Effect(1, 1, 0)  # made it swim; but "did not make it swim" leaves the matter open
EXCLUDES = Effect(0, 1, 0)  # refused to swim
REQUIRES = Effect(1, 0, 1)  # "could not swim" denies; "could swim" does not assert
ENABLES = Effect(1, 0.5, 1)  # can swim: one of two alternatives, unless said of a whole kind
SUPPOSES = Effect(1, 0, 0)  # wants to swim

NEGATIONS = words("neg neg_x neg_v tidak_neg not not_x_deg never no+longer un- non")
_ADVERBS = {
    **dict.fromkeys(NEGATIONS, DENIES),
    **dict.fromkeys(
        words("""rare rarely seldom hardly scarce scarcely infrequent infrequently hardly+ever
        scarcely+ever almost+never"""),
        Effect(SELDOM, 1, 1),
    ),
    **dict.fromkeys(
        words("usual usually normal normally typical typically general generally"),
        Effect(MOSTLY, 1, 1),
    ),
    **dict.fromkeys(
        words("""maybe perhaps possible possibly probable probably likely unlikely alleged
        allegedly supposed supposedly reported reportedly apparent apparently presumably
        hopefully seemingly"""),
        SUPPOSES,
    ),
}
# These take scope over the event that they modify, however the graph attaches them.
OPERATOR_ADVERBS = frozenset(_ADVERBS)

_PREDICATES = {
    **dict.fromkeys(words("manage happen tend true used+to going+to will do dare"), KEEPS),
    **dict.fromkeys(words("fail neglect false untrue"), DENIES),
    **dict.fromkeys(
        words("""know realize realise discover notice remember regret reveal prove show find see
        hear watch begin start continue keep remain stay become get go come end turn grow make
        cause force help let use have put place leave call name elect appoint paint spend take
        obvious evident clear fact glad sorry aware"""),
        ENTAILS,
    ),
    **dict.fromkeys(words("refuse avoid prevent cease unable impossible"), EXCLUDES),
    **dict.fromkeys(words("can able dekiru bisa"), ENABLES),
    **dict.fromkeys(words("want wish need prefer like expect believe think doubt"), SUPPOSES),
    "could": REQUIRES,
}

CONDITION_FIRST = words("eba nara")  # in Jacy; the ERG makes the condition ARG2
CONDITIONALS = CONDITION_FIRST | words(
    "if unless whenever provided providing provided+that assuming supposing as+long+as in+case"
)
# A bare noun in the clause after one of these is no kind: "if danger threatens".
CIRCUMSTANTIAL = CONDITIONALS | words("when where wherever until before after once")
# Their first clause is asserted, and their second is only aimed at or imagined.
_NONFACTUAL_LINKS = words("""in+order+to so+that so+as+to to for lest as+if as+though whether
    whether+or+not even+if too enough""")
_TENSED = PRESENT | PAST | FUTURE


def effect(node: Node, slot: int, clause: Node) -> Effect:
    """The effect of `node` on the head of the clause that is its argument `slot`, from 0."""
    lemma, pos = node.lemma, node.pos
    if lemma in NEGATIONS:
        return DENIES
    if pos == "a" and lemma in _ADVERBS and slot == 0:
        return _ADVERBS[lemma]
    if lemma == "eventuality" or (lemma == "have" and node.sense.startswith("qmodal")):
        return SUPPOSES  # is to swim; has to swim
    if pos in ("v", "n", "a"):
        if lemma in _PREDICATES:
            return _PREDICATES[lemma]
        is_finite = clause.features & _TENSED
        if pos == "a" and slot == 0 and (is_finite or not node.features & _TENSED):
            return KEEPS  # "it also swims" and "it is odd that it swims", unlike "it is easy to"
        is_place = pos == "v" and slot and clause.pos == "p" and not is_finite
        return ENTAILS if is_place else SUPPOSES  # the ERG makes "on it" a clause of "sits"
    if lemma in CONDITIONALS or (slot and lemma in _NONFACTUAL_LINKS):
        return SUPPOSES
    if lemma.endswith("_v_can"):
        return ENABLES
    if lemma == "nominalization" or (lemma, pos) == ("without", "p"):
        return KEEPS
    return EXCLUDES if slot and (lemma in REPLACING or lemma == "without") else ENTAILS


# Coordination. Jacy's conjunctions are postpositions whose sense is "and" or "or".
LIST_COMMA = "implicit_conj"
DISJUNCTIONS = words("or and+or and/or or+else nor or_coord atau")
REPLACING = words("rather+than instead+of but+not and+not though+not not except")
_OTHER_CONJUNCTIONS = words("implicit_conj implicit_coord and_coord or_coord coord")


def is_conjunction(node: Node) -> bool:
    if node.pos == "c":
        return node.lemma not in CONDITIONALS
    return node.lemma in _OTHER_CONJUNCTIONS or node.sense in ("and", "or")


def predicate(node: Node) -> str:
    """The predicate of a node's atom. The preposition "without" is read as a denied "with"."""
    return "with" if node[:2] == ("without", "p") else node.lemma


# Identity.
COPULAS = words("be become remain cop_id")
KINDS = words("kind type sort species breed variety form")
EXAMPLES = words("example instance exception")
# Bare, these stand for some things and never for a kind: "others fly", "half of them fly".
PORTIONS = EXAMPLES | words("other half lot plenty part percent dozen score number")
NAMES = words("named named_n mofy dofw dofm yofc season holiday")

# Quantifiers, and the modifiers that keep a bare noun from standing for its whole kind.
UNIVERSALS = {
    **dict.fromkeys(words("every every_q each all both semua setiap subete kaku"), 1.0),
    **dict.fromkeys(words("no no_q neither none"), 0.0),
    "most": MOSTLY,
    "few": SELDOM,
}
APPROXIMATORS = words("almost nearly virtually practically")  # "almost all" is "most"
DEFINITES = words("""the this that these those def_q def_explicit_q def_implicit_q def_poss_q
    proper_q pronoun_q number_q the_q kono sono ano ini itu""")
BARE = "udef_q"
FEW = "little-few_a"
COMPARATIVES = words("comp more_comp comp_less superl")
AMOUNTS = words("""card ord plus times much-many_a many much several a+few a+little numerous
    various certain some other more fewer less multiple countless little-few_a""")

# Signs of logic, which leave no atom of their own.
LOGICAL = words("neg not not_x_deg little-few_a")
