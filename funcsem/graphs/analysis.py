"""A worker's job: from a batch of records to graphs, facts and the bytes of a shard."""

import gc
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from importlib import import_module
from itertools import groupby, repeat, tee
from typing import NamedTuple

from funcsem.errors import BadRecord
from funcsem.graphs import coreference
from funcsem.graphs.batches import Passage
from funcsem.graphs.corpus import ShardBuilder
from funcsem.graphs.fact import Reading
from funcsem.graphs.formats import markup, registry
from funcsem.graphs.formats.record import Record, check_size
from funcsem.graphs.formats.source import mend
from funcsem.graphs.graph import Document, Sentence
from funcsem.graphs.logic import read_facts
from funcsem.graphs.parsers.sentences import Attempt, Decoder
from funcsem.graphs.read_settings import ReadSettings
from funcsem.graphs.tally import Tally


class MadeShard(NamedTuple):
    number: int
    files: dict[str, bytes]
    tally: Tally


def _mended(record: Record, repairs: list[str]) -> Record:
    if record.text.isascii() and record.surface.isascii() and record.id.isascii():
        return record
    text, item, surface = (mend(part, repairs) for part in (record.text, record.id, record.surface))
    return Record(record.line, unicodedata.normalize("NFC", text), item, surface)


def _as_fault(error: Exception) -> BadRecord:
    """Even a fault of ours costs one sentence, with its file and line, and not a day's run."""
    if isinstance(error, BadRecord):
        return error
    if isinstance(error, RecursionError):
        return BadRecord("nested too deeply")
    return BadRecord("internal error", repr(error))


def _decoded(passages: Iterable[Passage]) -> Iterator[tuple[Passage, Iterable[Attempt]]]:
    for passage in passages:
        yield passage, zip(passage.records, repeat(registry.FORMATS[passage.format].sentence))


def _noting(earlier: list[str], decode: Decoder, record: Record, repairs: list[str]) -> Sentence:
    repairs += earlier
    return decode(record, repairs)


def _parsed(
    settings: ReadSettings, tally: Tally, passages: Iterable[Passage]
) -> Iterator[tuple[Passage, Iterable[Attempt]]]:
    """All the passages go through one parser, which reads ahead to fill its batches."""
    passages, ahead = tee(passages)
    paragraphs = (
        Record(record.line, markup.plain(mend(record.text, [])))
        for passage in ahead
        for record in passage.records
    )
    # Imported only now, because PyDelphin's ACE module changes the locale.
    parser = import_module(f"funcsem.graphs.parsers.{'ace' if settings.grammar else 'spacy'}")
    with closing(parser.parse(paragraphs, settings)) as results:
        for passage in passages:
            attempts: list[Attempt] = []
            for paragraph, found in zip(passage.records, results, strict=False):
                repairs: list[str] = []
                mend(paragraph.text, repairs)
                if paragraph.fault:
                    tally.skip(passage.source, paragraph, paragraph.fault)
                attempts += [(record, partial(_noting, repairs, step)) for record, step in found]
            yield passage, attempts


def _analysed(
    passage: Passage, attempts: Iterable[Attempt], tally: Tally
) -> tuple[Document, list[Reading]]:
    sentences: list[Sentence] = []
    readings = []
    for record, decode in attempts:
        if record.fault:
            tally.skip(passage.source, record, record.fault)
            continue
        repairs: list[str] = []
        try:
            record = _mended(record, repairs)
            sentence = decode(record, repairs)
            check_size(len(sentence.graph.nodes))
            readings.append(read_facts(sentence.graph))
        except MemoryError:
            raise
        except Exception as error:
            tally.skip(passage.source, record, _as_fault(error))
        else:
            sentences.append(sentence)
            tally.keep(passage.source, record, repairs)
    return Document(sentences, *(mend(text, []) for text in passage.heading)), readings


def analyse(
    passages: Iterable[Passage], settings: ReadSettings, tally: Tally
) -> Iterator[tuple[Document, list[Reading]]]:
    """Each document that has a usable sentence, with its facts."""
    for is_plain, run in groupby(passages, lambda passage: passage.format in registry.PLAIN_TEXT):
        prepare = partial(_parsed, settings, tally) if is_plain else _decoded
        for passage, attempts in prepare(run):
            document, readings = _analysed(passage, attempts, tally)
            if document.sentences:
                yield document, readings


def make_shard(settings: ReadSettings, task: tuple[int, list[Passage]]) -> MadeShard:
    """The files come back as bytes, so a cluster's workers need no shared disk."""
    number, batch = task
    builder, tally = ShardBuilder(), Tally()
    # The collector would walk a shard's million small tuples again and again, to free nothing.
    gc.disable()
    try:
        for document, readings in analyse(batch, settings, tally):
            antecedents = coreference.resolve(document) if settings.coreference else {}
            builder.add(document, readings, antecedents)
        files = builder.files(number) if tally.kept else {}
        del builder
    finally:
        gc.enable()
    return MadeShard(number, files, tally)
