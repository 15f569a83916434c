"""One predicate asked of many words at once, with no worlds sampled."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from funcsem.errors import FuncsemError
from funcsem.graphs.logic.formula import AND, OR, Atom, Connective, Formula, Not, Quantified, Term
from funcsem.model import Model
from funcsem.truth.claims import Claim, look_up
from funcsem.truth.lookup import predicated
from funcsem.truth.plain import conjuncts, plain_formula
from funcsem.truth.properties import Property
from funcsem.truth.reading import Parsed, parse_formula, refusal
from funcsem.truth.values import TruthValues, require_truth
from funcsem.truth.worlds import kinds
from funcsem.vocabulary import Words

_SUBJECT = Term("x")
_ASKED = -2  # stands for each of the words that are asked about

# The probability, for each word, of a subject and a property, one of which has _ASKED.
_Judge = Callable[[int, Property], np.ndarray]


def is_true_of(model: Model, subjects: Words, words: Words) -> np.ndarray:
    """The probability that `words[i]` is true of a thing of the kind `subjects[i]` in `model`.

    Axes: (pair,). A single subject or word is repeated.
    """
    vocabulary = model.vocabulary
    given = vocabulary.indices(subjects, "n"), vocabulary.indices(words)
    narrow, broad = map(np.atleast_1d, np.broadcast_arrays(*given))
    relations = [predicated(vocabulary, word).relation for word in broad.tolist()]
    return require_truth(model).probabilities(narrow, relations, broad)


def _atom(claim: Claim, atom: Atom, things: dict[Term, int], judge: _Judge) -> np.ndarray:
    subject, *others = (things[term] for term in atom.arguments if term in things)
    meaning = claim.meanings[atom]
    return judge(subject, meaning._replace(word=others[0]) if others else meaning)


def _value(claim: Claim, formula: Formula, things: dict[Term, int], judge: _Judge) -> np.ndarray:
    """The parts are independent, as they are in a sampled world."""
    match formula:
        case Atom():
            return _atom(claim, formula, things, judge)
        case Not(body):
            return 1 - _value(claim, body, things, judge)
        case Connective(sign, parts) if sign in (AND, OR):
            values = np.array([_value(claim, part, things, judge) for part in parts])
            return values.prod(axis=0) if sign == AND else 1 - (1 - values).prod(axis=0)
        case Quantified("exists", variable, body) if nouns := kinds(claim, variable, body):
            links = [part for part in conjuncts(body) if not _describes(part, variable)]
            if links:
                inner = things | {variable: nouns[0]}
                return _value(claim, Connective(AND, tuple(links)), inner, judge)
    raise FuncsemError(
        "many words at once take only -, &, |, and 'exists' for what x is related to"
    )


def _describes(formula: Formula, variable: Term) -> bool:
    return isinstance(formula, Atom) and formula.arguments == (variable,)


def _claim(truth: TruthValues, formula: str) -> Claim | None:
    bound = parse_formula(f"all {_SUBJECT}.({formula})").formula
    assert isinstance(bound, Quantified)
    try:
        plain = plain_formula(Parsed(bound.body))
        return look_up(plain, truth)
    except FuncsemError:
        return None


def _judged(
    truth: TruthValues, needed: dict[tuple[int, Property], np.ndarray], asked: np.ndarray
) -> np.ndarray:
    """Axes: (question, word)."""
    values = np.zeros((len(needed), len(asked)))
    rows, places = np.nonzero(np.array(list(needed.values())).reshape(values.shape))
    ends = np.array([(subject, meaning.word) for subject, meaning in needed], int).reshape(-1, 2)
    subjects, words = np.where(ends[rows] == _ASKED, asked[places, None], ends[rows]).T
    relations = np.array([meaning.relation for _, meaning in needed], object)[rows].tolist()
    values[rows, places] = truth.probabilities(subjects, relations, words)
    return values


def holds(
    model: Model, formulae: Sequence[str], words: Words, where: np.ndarray | None = None
) -> np.ndarray:
    """The probability that each formula holds of a thing of each kind. Axes: (word, formula).

    Args:
        model: A trained FDS or FoLDS model.
        formulae: About a free x, such as `fly_v(x)` or `exists y.(wing(y) & have(x,y))`. Of y, only
            the noun counts. One with a word that the model lacks gives a column of NaN.
        words: The kinds.
        where: The cells to work out, if not all. The others are NaN. Axes: (word, formula).
    """
    truth = require_truth(model)
    asked = np.atleast_1d(model.vocabulary.indices(words, "n"))
    found = np.full((len(asked), len(formulae)), np.nan)
    wanted = np.ones(found.shape, bool) if where is None else where
    columns = np.flatnonzero(wanted.any(axis=0)).tolist()
    claims = {column: claim for column in columns if (claim := _claim(truth, formulae[column]))}
    needed: dict[tuple[int, Property], np.ndarray] = {}  # for which words

    def value(column: int, judge: _Judge) -> np.ndarray:
        claim = claims[column]
        try:
            return _value(claim, claim.formula, claim.names | {_SUBJECT: _ASKED}, judge)
        except FuncsemError as error:
            raise refusal(formulae[column], error) from None

    def note(column: int, subject: int, meaning: Property) -> np.ndarray:
        needed[subject, meaning] = needed.get((subject, meaning), False) | wanted[:, column]
        return np.zeros(1)

    for column in claims:
        value(column, partial(note, column))
    values = dict(zip(needed, _judged(truth, needed, asked), strict=True))
    for column in claims:
        found[:, column] = value(column, lambda *question: values[question])
    return np.where(wanted, found, np.nan)
