"""Cutting the inputs into batches of whole documents. The cuts depend on nothing but the input."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from funcsem.errors import FuncsemError, unknown_name
from funcsem.graphs import inputs
from funcsem.graphs.formats import registry
from funcsem.graphs.formats.profile import Profile
from funcsem.graphs.formats.record import Heading, Record
from funcsem.graphs.formats.source import Source
from funcsem.graphs.read_settings import ReadSettings

# A longer document goes on as another with the same title, so that memory stays bounded.
MAX_DOCUMENT_RECORDS = 10_000
_MAX_DOCUMENT_SIZE = 6_000_000
# What a character of plain text counts for, so that shards take a like time to make.
_SPACY_WEIGHT = 12
_ACE_WEIGHT = 200
_RECORD_SIZE = 50


class Passage(NamedTuple):
    """The records of one document."""

    source: str
    format: str
    heading: Heading
    records: list[Record]
    size: int


def _passages(
    source: str, format: str, records: Iterable[Record], settings: ReadSettings
) -> Iterator[Passage]:
    weight = 1
    if format in registry.PLAIN_TEXT:
        weight = _ACE_WEIGHT if settings.grammar else _SPACY_WEIGHT
    heading, longest = Heading(), min(settings.passage, MAX_DOCUMENT_RECORDS)
    held: list[Record] = []
    size = 0
    for record in records:
        if held and (record.opens or len(held) >= longest or size > _MAX_DOCUMENT_SIZE):
            yield Passage(source, format, heading, held, size)
            held, size = [], 0
        if record.opens:
            heading, longest = record.opens, MAX_DOCUMENT_RECORDS
        held.append(record)
        size += weight * len(record.text) + len(record.surface) + _RECORD_SIZE
    if held:
        yield Passage(source, format, heading, held, size)


def _is_drawn(passage: Passage, fraction: float) -> bool:
    """Decided by the content, so a smaller share is always part of a larger one."""
    first = passage.records[0]
    key = f"{passage.heading.id} {first.line} {first.text}".encode(errors="replace")
    return int.from_bytes(hashlib.sha256(key).digest()[:6]) < fraction * 2**48


class Cutter:
    """Walks the inputs once. `passed_over` gains each file in a folder that was not read."""

    def __init__(self, settings: ReadSettings, format: str | None) -> None:
        self.settings = settings
        self.format = format and format.lower()
        self.passed_over: dict[str, str] = {}
        if self.format and self.format not in registry.FORMATS:
            raise unknown_name("format", self.format, registry.FORMATS)

    def _format_of(self, content: Source | Profile, named: bool) -> str | None:
        if isinstance(content, Profile):
            return registry.PROFILE
        if not content.head:
            return None
        try:
            if not named and inputs.is_paperwork(content.name):
                raise registry.Unrecognised("it is named as a licence, a README or the like.")
            if self.format == registry.PROFILE:
                raise registry.Unrecognised("a profile is a folder with a `relations` file.")
            return self.format or registry.recognise(content)
        except registry.Unrecognised as error:
            if named:
                raise
            self.passed_over[content.name] = str(error)
            return None

    def _read(self, content: Source | Profile, named: bool) -> Iterator[Passage]:
        with inputs.naming(content.name):
            try:
                if format := self._format_of(content, named):
                    module = registry.FORMATS[format]
                    plain = format in registry.PLAIN_TEXT
                    field = [self.settings.text_field] if plain else []
                    records = module.records(content, *field)
                    yield from _passages(content.name, format, records, self.settings)
            except FuncsemError as error:
                raise FuncsemError(f"Cannot read {content.name}: {error}") from None

    def passages(
        self, items: list[inputs.Input], advance: Callable[[float], None] = lambda _: None
    ) -> Iterator[Passage]:
        fraction = self.settings.fraction
        for item in items:
            for found in inputs.sources(item, advance):
                yield from (
                    p for p in self._read(*found) if fraction == 1 or _is_drawn(p, fraction)
                )


def batches(passages: Iterable[Passage], shard_size: int) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    size = 0
    for passage in passages:
        batch.append(passage)
        size += passage.size
        if size >= shard_size:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
