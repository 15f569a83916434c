"""Parsing with spaCy."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import Any

from funcsem.errors import BadRecord, FuncsemError
from funcsem.graphs.dependencies import from_spacy
from funcsem.graphs.formats.record import TOO_LONG, Record
from funcsem.graphs.graph import Sentence
from funcsem.graphs.parsers.sentences import Attempt, split_sentences
from funcsem.graphs.read_settings import ReadSettings

MAX_SENTENCE = 10_000  # characters; a longer paragraph is parsed in parts, to bound memory
_BATCH = 64


def _load(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise FuncsemError(
            "Plain text needs a parser. Run: pip install 'funcsem[text]' && "
            "python -m spacy download en_core_web_sm"
        ) from None
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, AttributeError):
        raise FuncsemError(
            f"spaCy cannot load the model {model!r}. Run `python -m spacy download en_core_web_sm`"
            ", or give a model's name or folder with --set spacy_model=..."
        ) from None
    if not pipeline.has_pipe("parser"):
        raise FuncsemError(f"The spaCy model {model!r} has no parser. Try en_core_web_sm.")
    return pipeline


def _parts(paragraph: str) -> list[str]:
    if len(paragraph) <= MAX_SENTENCE:
        return [paragraph]
    parts = [""]
    for sentence in split_sentences(paragraph):
        if len(parts[-1]) + len(sentence) >= MAX_SENTENCE:
            parts.append("")
        parts[-1] = f"{parts[-1]} {sentence}".lstrip()
    return parts


def _decode(span: Any, record: Record, repairs: list[str]) -> Sentence:
    if span is None:
        raise BadRecord(TOO_LONG, f"the limit for a sentence is {MAX_SENTENCE:,} characters")
    return from_spacy(span)


def parse(
    paragraphs: Iterable[Record], settings: ReadSettings
) -> Generator[list[Attempt], None, None]:
    """The sentences of each paragraph.

    The model is loaded for each call, because its vocabulary grows with all that it reads.
    """

    def texts() -> Iterator[tuple[str, tuple[Record, bool, bool]]]:
        for record in paragraphs:
            parts = _parts(record.text)
            for number, part in enumerate(parts, 1):
                fits = len(part) <= MAX_SENTENCE
                yield part if fits else "", (record, fits, number == len(parts))

    attempts: list[Attempt] = []
    parsed = _load(settings.spacy_model).pipe(texts(), as_tuples=True, batch_size=_BATCH)
    for doc, (record, fits, is_last) in parsed:
        for span in doc.sents if fits else [None]:
            attempts.append((Record(record.line, ""), partial(_decode, span)))
        if is_last:
            yield attempts
            attempts = []
