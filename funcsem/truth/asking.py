"""Asking a model how likely a statement is."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from funcsem.errors import FuncsemError, UnknownWord
from funcsem.graphs.corpus import Corpus
from funcsem.loading import load
from funcsem.model import Model
from funcsem.storage import corpus_of
from funcsem.truth.claims import Claim, look_up
from funcsem.truth.plain import plain_formula
from funcsem.truth.reading import Parsed, parse_statements, refusal
from funcsem.truth.reasons import Reason, find_reasons
from funcsem.truth.shares import SHARES
from funcsem.truth.values import TruthValues, require_truth
from funcsem.truth.worlds import Question, Worlds, questions


@dataclass(frozen=True)
class Answer:
    """A `statement`, the `formula` that it was read as, its `probability`, and any `reasons`."""

    statement: str
    formula: str
    probability: float
    reasons: list[Reason] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"{self.probability:.3f}\t{self.formula}"]
        if self.statement != self.formula:
            lines[0] += f"\t# {' '.join(self.statement.split())}"
        for statement, probability, citations in self.reasons:
            silence = "" if citations else ". The corpus is silent, so this rests on similar words"
            lines.append(f"  {statement} ({probability:.3f} of most){silence}")
            lines += (
                f"    {'for    ' if supports else 'against'} [{says}] {sentence}"
                for supports, says, sentence in citations
            )
        return "\n".join(lines)

    __repr__ = __str__  # as a notebook shows it

    def as_json(self, with_reasons: bool = False) -> dict[str, Any]:
        """What `--json` prints, `with_reasons` for `--why`."""
        found = {name: getattr(self, name) for name in ("statement", "formula", "probability")}
        if with_reasons:
            found["reasons"] = [
                reason._asdict() | {"citations": [c._asdict() for c in reason.citations]}
                for reason in self.reasons
            ]
        return found


def _read(
    truth: TruthValues, statement: str, parsed: Parsed | FuncsemError
) -> tuple[Claim, list[Question]]:
    if isinstance(parsed, FuncsemError):
        raise parsed
    try:
        claim = look_up(plain_formula(parsed), truth)
        return claim, questions(claim)
    except UnknownWord as error:
        raise UnknownWord(f"In {statement!r}: {error}") from None
    except FuncsemError as error:
        reading = f". It was read as {parsed.formula}" if parsed.graph else ""
        raise refusal(statement, f"{error}{reading}") from None


def _corpus(model: Model) -> Corpus:
    if not (found := model.stored and corpus_of(model.stored)):
        raise FuncsemError(
            f"The sentences are in the corpus that {model.name} was trained on, which has moved or "
            "changed. Put it back, or beside the model in a folder called corpus."
        )
    return Corpus(found.path)


def ask(
    model: str | Path | Model,
    statements: str | Iterable[str],
    *,
    why: int = 0,
    settings: Mapping[str, Any] | None = None,
    skip_unread: bool = False,
) -> list[Answer]:
    """How likely each statement is to be true, in their order.

    Args:
        model: A trained FDS or FoLDS model, or its folder.
        statements: One or many, each a formula or an English sentence.
        why: How many of the corpus's sentences to cite for and against each simple part.
        settings: Those of `funcsem.read` that choose the parser for English.
        skip_unread: Leave out each statement that would raise an error, and answer the rest.

    Raises:
        FuncsemError: If a statement cannot be read, or has a word that the model lacks.
    """
    model = model if isinstance(model, Model) else load(model)
    truth = require_truth(model)
    corpus = _corpus(model) if why > 0 else None
    texts = [statements] if isinstance(statements, str) else list(statements)
    read = []
    for text, parsed in zip(texts, parse_statements(texts, settings or {}), strict=True):
        with suppress(FuncsemError) if skip_unread else nullcontext():
            read.append((text, *_read(truth, text, parsed)))
    asked = list(dict.fromkeys(question for *_, needed in read for question in needed))
    subjects = np.array([subject for subject, _ in asked], np.int64)
    words = np.array([meaning.word for _, meaning in asked], np.int64)
    found = truth.shares(subjects, [meaning.relation for _, meaning in asked], words)
    shares = dict(zip(asked, found, strict=True))
    answers = []
    for text, claim, needed in read:
        judged = [(*question, float(shares[question][SHARES > 0.5].sum())) for question in needed]
        reasons = find_reasons(truth, corpus, judged, why) if corpus else []
        answers.append(
            Answer(text, str(claim.formula), Worlds(claim, shares).probability(), reasons)
        )
    return answers
