"""Statements as users give them, formulae or English, through the corpus's own reader."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from funcsem.errors import BadRecord, FuncsemError
from funcsem.graphs.formats import fol
from funcsem.graphs.graph import Graph
from funcsem.graphs.logic.formula import Formula

if TYPE_CHECKING:
    from funcsem.graphs.parsers.sentences import Attempt

MAX_CHARACTERS = 2_000
FRAGMENT = "unknown"  # the reader's predicate for a phrase that is no sentence
HEADLESS = "generic_entity"  # and for the missing noun of "the poor"
_LATEST_VERB = 3


class Parsed(NamedTuple):
    formula: Formula
    graph: Graph | None = None  # of an English sentence; the formula's nodes are its own


def refusal(statement: str, cause: object) -> FuncsemError:
    """The error that names `statement`, with the `cause` as its second half."""
    shown = statement if len(statement) <= 120 else f"{statement[:100]}…"
    return FuncsemError(f"Cannot judge {shown!r}: {str(cause).rstrip('.')}.")


def _is_formula(statement: str) -> bool:
    """English has a space before its brackets."""
    return bool(re.search(r"\w\(", statement)) or fol.looks_like_formula(statement)


def parse_formula(statement: str) -> Parsed:
    """The formula that `statement` spells."""
    try:
        return Parsed(fol.parse(statement))
    except BadRecord as error:
        raise refusal(statement, error) from None


def _wordings(statement: str) -> list[str]:
    """The sentence, and then itself with "can" before each early word.

    Parsers take "Dogs bark" for a compound noun, but not "Dogs can bark", which is read as the same
    claim. They also misread a sentence that has no capital or no stop.
    """
    from simplemma import lemmatize

    words = (statement[0].upper() + statement[1:].removesuffix(".")).split()
    wordings = [words]
    for at, word in enumerate(words[1 : _LATEST_VERB + 1], 1):
        wordings.append(
            [
                *words[:at],
                "can",
                lemmatize(word, "en") if word.endswith("s") else word,
                *words[at + 1 :],
            ]
        )
    return [" ".join(wording) + "." * words[-1][-1].isalnum() for wording in wordings]


def _is_clause(graph: Graph, wording: str, is_reworded: bool) -> bool:
    """An added "can" must stand between a noun and a verb."""
    verbs = (node for node in graph.nodes if node.pos == "v")
    is_fragment = any(node.lemma == FRAGMENT for node in graph.nodes)
    has_verb = any(wording[: verb.start].endswith(" can ") for verb in verbs)
    is_headless = any(node.lemma == HEADLESS for node in graph.nodes)
    return not is_fragment and (not is_reworded or (has_verb and not is_headless))


def _parse_english(
    statements: Sequence[str], settings: Mapping[str, Any]
) -> list[Parsed | FuncsemError]:
    from funcsem.graphs import parsers
    from funcsem.graphs.formats.record import Record
    from funcsem.graphs.logic import NoLogicalForm, logical_form
    from funcsem.graphs.reading.settings import ReadSettings

    def best_graph(results: Sequence[tuple[str, list["Attempt"]]]) -> Graph:
        if len(results[0][1]) != 1:
            raise BadRecord("a statement is one sentence. Give each by itself")
        graphs = []
        for wording, [(record, decode), *rest] in (r for r in results if r[1]):
            graphs.append(decode(record, []).graph)
            if not rest and _is_clause(graphs[-1], wording, len(graphs) > 1):
                return graphs[-1]
        return graphs[0]

    wordings = list(map(_wordings, statements))
    records = (Record(1, wording) for own in wordings for wording in own)
    attempts = iter(list(parsers.parse(records, ReadSettings().changed(settings))))
    parsed: list[Parsed | FuncsemError] = []
    for statement, own in zip(statements, wordings, strict=True):
        try:
            graph = best_graph(list(zip(own, attempts, strict=False)))
            parsed.append(Parsed(logical_form(graph), graph))
        except (BadRecord, NoLogicalForm) as error:
            parsed.append(refusal(statement, error))
    return parsed


def _without_parser(text: str) -> Parsed | FuncsemError | None:
    if not text:
        return FuncsemError("A statement is empty.")
    if len(text) > MAX_CHARACTERS:
        return refusal(text, f"the limit for a statement is {MAX_CHARACTERS:,} characters")
    try:
        return parse_formula(text) if _is_formula(text) else None
    except FuncsemError as error:
        return error


def parse_statements(
    statements: Sequence[str], settings: Mapping[str, Any]
) -> list[Parsed | FuncsemError]:
    """Each of `statements`, or what is wrong with it. `settings` choose the parser for English."""
    texts = [" ".join(statement.split()) for statement in statements]
    parsed = {text: found for text in texts if (found := _without_parser(text)) is not None}
    if english := [text for text in dict.fromkeys(texts) if text not in parsed]:
        parsed |= zip(english, _parse_english(english, settings), strict=True)
    return [parsed[text] for text in texts]
