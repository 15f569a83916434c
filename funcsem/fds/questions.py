"""Questions about truth, asked in words.

A context is a short clause of lemmas: `cat chase mouse`, `? chase mouse`, `mouse hide in ?`, or
`animal that chase mouse`. The word asked about is the one marked `?` (alone for an empty slot),
or else the head of the relative clause, or else the first word.
"""

import numpy as np
import simplemma

from funcsem.errors import FuncsemError
from funcsem.fds.model import FdsModel
from funcsem.model import Model, Situation
from funcsem.vocabulary import UNKNOWN

_ARTICLES = ("a", "an", "the")
_RELATIVISERS = ("that", "which", "who")
_EXAMPLES = "'? chase mouse', 'cat chase ?', 'bird live in ?' or 'animal that chase mouse'"


def _require_fds(model: Model) -> FdsModel:
    if not isinstance(model, FdsModel):
        raise FuncsemError(f"{model.name} is not an FDS model, and only those answer about truth.")
    return model


def _index(model: Model, word: str, pos: str) -> int:
    """The word as written, or else its lemma, preferring whichever has this part of speech."""
    vocabulary = model.vocabulary
    forms = (word, simplemma.lemmatize(word.lower(), "en")) if word else (word,)
    for index in (vocabulary.find(form, pos) for form in forms):
        if index != UNKNOWN and vocabulary.tags[index] == pos:
            return index
    return vocabulary.require(next((form for form in forms if form in model), word), pos)


def _clause_order(model: Model, tokens: list[str]) -> tuple[list[str], int]:
    """Subject, verb and object in that order, and the position of the default focus."""
    if len(tokens) < 3 or tokens[1].lower() not in _RELATIVISERS:
        return tokens, 0
    head, first, *rest = tokens[0], *tokens[2:]

    def verbness(token: str) -> float:
        word = token.strip("?")
        counts = model.vocabulary.counts
        noun, verb = (_index(model, word, pos) if word else UNKNOWN for pos in "nv")
        is_verb = verb != UNKNOWN and model.vocabulary.tags[verb] == "v"
        return counts[verb] / counts[noun] if is_verb else 0

    # "animal that cats chase" has its verb last, and "animal that chases mice" has it first.
    if len(rest) == 1 and verbness(rest[0]) > verbness(first):
        return [first, *rest, head], 2
    return [head, first, *rest], 0


def parse_context(model: Model, context: str) -> Situation:
    prepositions = set(_require_fds(model).shape["labels"]) - {"compound", "other", "be"}
    written = [token for token in context.split() if token.lower() not in _ARTICLES]
    tokens, focus = _clause_order(model, written)
    label = (
        tokens.pop(2).lower() if len(tokens) == 4 and tokens[2].lower() in prepositions else "ARG2"
    )
    marked = [place for place, token in enumerate(tokens) if "?" in token]
    if len(tokens) not in (2, 3) or len(marked) > 1:
        raise FuncsemError(f"Cannot read the context {context!r}. Write it like {_EXAMPLES}.")
    words = tuple(
        _index(model, word, pos) if (word := token.strip("?")) else UNKNOWN
        for token, pos in zip(tokens, "nvn", strict=False)
    )
    links = ((1, "ARG1", 0), (1, label, 2))[: len(words) - 1]
    return Situation(words, links, marked[0] if marked else focus)


def _situation(model: Model, context: str) -> Situation | int:
    """The clause that `context` spells, or the index of a single word."""
    words = [token for token in context.split() if token.lower() not in _ARTICLES]
    if len(words) == 1 or context in model:
        return _index(model, " ".join(words), "n")
    return parse_context(model, context)


def _truths(model: FdsModel, asked: Situation | int, words: np.ndarray) -> np.ndarray:
    if isinstance(asked, Situation):
        return model.truth_in_context([asked], words)[0]
    return model.entailment(np.full(len(words), asked), words)


def truth(model: Model, context: str, predicates: list[str]) -> list[tuple[str, float]]:
    """The probability that each predicate is true of a word, or of a context's focus."""
    fds, asked = _require_fds(model), _situation(model, context)
    words = np.array([_index(model, word, _tag(asked)) for word in predicates], int)
    values = _truths(fds, asked, words)
    return [(model.vocabulary[w], float(v)) for w, v in zip(words, values, strict=True)]


def likeliest(model: Model, context: str, topn: int = 10) -> list[tuple[str, float]]:
    """The likeliest fillers of an empty slot, or else the words that are most surely true."""
    fds, asked = _require_fds(model), _situation(model, context)
    words = np.arange(len(model.vocabulary))
    if isinstance(asked, Situation) and asked.words[asked.focus] == UNKNOWN:
        choices = np.exp(fds.inference.log_choices([asked], words)[0])
        scores = choices / choices.sum()
    else:
        scores = _truths(fds, asked, words)
    scores = np.where(np.array(model.vocabulary.tags) == _tag(asked), scores, np.nan)
    return model.best(scores, topn, asked.words if isinstance(asked, Situation) else [asked])


def _tag(asked: Situation | int) -> str:
    return "v" if isinstance(asked, Situation) and asked.focus == 1 else "n"
