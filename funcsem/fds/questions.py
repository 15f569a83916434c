"""Questions about truth, asked in words.

A context is a short clause of lemmas: `cat chase mouse`, `? chase mouse`, `mouse hide in ?`, or
`animal that chase mouse`. The word asked about is the one marked `?` (alone for an empty slot),
or else the head of the relative clause, or else the first word. `funcsem.truth.ask` takes any
other statement.
"""

import numpy as np

from funcsem.errors import FuncsemError
from funcsem.fds.model import FdsModel
from funcsem.graphs.logic import lexicon
from funcsem.model import Model, Situation
from funcsem.truth import can_answer, is_true_of
from funcsem.truth.clauses import fit_in_clause
from funcsem.truth.counts import BE
from funcsem.truth.lookup import find_predicate
from funcsem.truth.properties import PREPOSITIONS
from funcsem.truth.values import require_truth
from funcsem.vocabulary import UNKNOWN

_ARTICLES = ("a", "an", "the")
_RELATIVISERS = ("that", "which", "who")
_LOGICAL = lexicon.words(
    """all every each most some few no any many not never cannot can and or nor if is are was were
    be"""
)
_EXAMPLES = "'? chase mouse', 'cat chase ?', 'bird live in ?' or 'animal that chase mouse'"
_SELDOM = 0.1  # of a word's uses; "water plant" is a compound, and "dog bark" a clause
_CANDIDATES = 500


def _require_fds(model: Model) -> FdsModel:
    if not isinstance(model, FdsModel):
        raise FuncsemError(f"{model.name} is not an FDS model, and only those answer this.")
    return model


def _unreadable(context: str, cause: str) -> FuncsemError:
    return FuncsemError(
        f"Cannot read {context!r}: {cause}. Write a context like {_EXAMPLES}. For modifiers, "
        "negation or quantifiers, give a whole statement to `funcsem ask`."
    )


def _tokens(model: Model, context: str) -> list[str]:
    """A single word, or the words of a clause."""
    tokens = [token for token in context.split() if token.lower() not in _ARTICLES]
    if "?" not in context and context in model:
        return [context]
    for token in tokens:
        if token.lower() in _LOGICAL or token.lower().replace("’", "'").endswith("n't"):
            raise _unreadable(context, f"it has {token!r}")
    return tokens


def _uses(model: Model, token: str, pos: str) -> float:
    """The share of the token's uses that have this part of speech."""
    vocabulary = model.vocabulary
    readings = vocabulary.readings(word) if (word := token.strip("?")) else []
    own = [index for index in readings if vocabulary.tags[index] == pos]
    return vocabulary.counts[own].sum() / max(vocabulary.counts[readings].sum(), 1)


def _clause_order(model: Model, tokens: list[str]) -> tuple[list[str], int]:
    """Subject, verb and object in that order, and the position of the default focus."""
    if len(tokens) < 3 or tokens[1].lower() not in _RELATIVISERS:
        return tokens, 0
    head, first, *rest = tokens[0], *tokens[2:]
    # "animal that cats chase" has its verb last, and "animal that chases mice" has it first.
    if len(rest) == 1 and _uses(model, rest[0], "v") > _uses(model, first, "v"):
        return [first, *rest, head], 2
    return [head, first, *rest], 0


def _in_place(model: Model, context: str, token: str, pos: str) -> int:
    if not (word := token.strip("?")):
        return UNKNOWN
    index = model.vocabulary.require(word, pos)
    if model.vocabulary.tags[index] != pos:
        raise _unreadable(context, f"{word!r} is not a {'verb' if pos == 'v' else 'noun'}")
    return index


def parse_context(model: Model, context: str) -> Situation:
    """The clause that `context` spells, in the words of `model`."""
    written = _tokens(model, context)
    tokens, focus = _clause_order(model, written)
    label = (
        tokens.pop(2).lower() if len(tokens) == 4 and tokens[2].lower() in PREPOSITIONS else "ARG2"
    )
    marked = [place for place, token in enumerate(tokens) if "?" in token]
    if len(tokens) not in (2, 3) or len(marked) > 1:
        raise _unreadable(context, "it is not a subject, a verb and perhaps an object")
    words = tuple(
        _in_place(model, context, token, pos) for token, pos in zip(tokens, "nvn", strict=False)
    )
    if _uses(model, tokens[0], "a") > _uses(model, tokens[0], "n") and len(written) == len(tokens):
        raise _unreadable(context, f"{tokens[0]!r} is an adjective")
    if len(written) == 2 and not marked and _uses(model, tokens[1], "v") < _SELDOM:
        raise _unreadable(context, f"{tokens[1]!r} is seldom a verb")
    links = ((1, "ARG1", 0), (1, label, 2))[: len(words) - 1]
    return Situation(words, links, marked[0] if marked else focus)


def _situation(model: Model, context: str) -> Situation:
    """The clause that `context` spells, or a single word with no links."""
    tokens = _tokens(model, context)
    if len(tokens) == 1:
        return Situation((model.vocabulary.require(tokens[0], "n"),), (), 0)
    return parse_context(model, context)


def _predicate(model: Model, asked: Situation, word: str) -> int:
    vocabulary = model.vocabulary
    if not (readings := vocabulary.readings(word)) and " " in word.strip():
        raise _unreadable(word, "a predicate is one word")
    if readings and not asked.links and can_answer(model):
        return find_predicate(require_truth(model), word, asked.words[0])
    return vocabulary.require(word, _tag(asked))


def _is_calibrated(model: Model, asked: Situation) -> bool:
    """Which verb could replace another is only the network's to say."""
    word = asked.words[asked.focus]
    return (word == UNKNOWN or model.vocabulary.tags[word] == "n") and can_answer(model)


def _truths(model: Model, asked: Situation, words: np.ndarray) -> np.ndarray:
    if _is_calibrated(model, asked):
        if asked.links:
            return fit_in_clause(require_truth(model), asked, words)
        return is_true_of(model, asked.words[0], words)
    if asked.links:
        return _require_fds(model).truth_in_context([asked], words)[0]
    return _require_fds(model).entailment(np.full(len(words), asked.words[0]), words)


def reading(model: Model, context: str) -> str:
    """How `truth` and `likeliest` read `context` with `model`, as a sentence."""
    asked = _situation(model, context)
    words = ["something" if word == UNKNOWN else model.vocabulary[word] for word in asked.words]
    if asked.links:
        roles = [
            "subject",
            "verb",
            "object" if asked.links[-1][1] == "ARG2" else asked.links[-1][1],
        ]
        parts = ", ".join(f"{role} {word}" for role, word in zip(roles, words, strict=False))
        words = [f"{parts}. The question is about {words[asked.focus]}"]
    is_slot = asked.words[asked.focus] == UNKNOWN
    note = (
        ""
        if is_slot or _is_calibrated(model, asked)
        else " These values rank, but are not probabilities."
    )
    return f"Read as: {words[0]}.{note}"


def truth(model: Model, context: str, predicates: list[str]) -> list[tuple[str, float]]:
    """The probability by `model` that each of `predicates` is true of a word or a `context`."""
    asked = _situation(model, context)
    words = np.array([_predicate(model, asked, word) for word in predicates], int)
    values = _truths(model, asked, words)
    return [(model.vocabulary[w], float(v)) for w, v in zip(words, values, strict=True)]


def _candidates(model: Model, asked: Situation) -> np.ndarray:
    """The words worth a truth value: of the focus's part of speech, and not too unlikely."""
    words = np.flatnonzero(np.array(model.vocabulary.tags) == _tag(asked))
    if not _is_calibrated(model, asked):
        return words
    values = require_truth(model)
    if asked.links:
        chances = _require_fds(model).log_choices([asked], words)[0]
        return words[np.argsort(-chances)[:_CANDIDATES]]
    totals = values.counts.property_totals[values.counts.find_properties(BE, words)]
    kinds = values.relatives.kinds(np.array(asked.words))
    return np.union1d(words[np.argsort(-totals)[:_CANDIDATES]], kinds.words[kinds.weights > 0])


def likeliest(model: Model, context: str, topn: int = 10) -> list[tuple[str, float]]:
    """The `topn` likeliest fillers by `model` of a slot in `context`, or else its truest words."""
    asked, scores = _situation(model, context), np.full(len(model.vocabulary), np.nan)
    if asked.words[asked.focus] == UNKNOWN:
        choices = np.exp(_require_fds(model).log_choices([asked], np.arange(len(scores)))[0])
        is_fit = np.array(model.vocabulary.tags) == _tag(asked)
        scores[is_fit] = choices[is_fit] / choices.sum()
    else:
        words = _candidates(model, asked)
        scores[words] = _truths(model, asked, words)
    return model.best(scores, topn, asked.words)


def _tag(asked: Situation) -> str:
    return "v" if asked.focus == 1 else "n"
