"""What a parser makes of each sentence."""

from collections.abc import Callable

from funcsem.graphs.formats.record import Record
from funcsem.graphs.graph import Sentence

Decoder = Callable[[Record, list[str]], Sentence]  # it adds its repairs to the list
Attempt = tuple[Record, Decoder]
