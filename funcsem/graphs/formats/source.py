"""One input file, opened, whatever compression or archive it came in."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

_HEAD = 1 << 16
_BZIP2 = tuple(b"BZh%d" % level for level in range(1, 10))
_DECOMPRESSORS: dict[bytes | tuple[bytes, ...], Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    _BZIP2: bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._rest: Any = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)


class Source:
    """A file's first bytes, to recognise it by, and its whole content, to be read once."""

    def __init__(self, name: str, stream: IO[bytes], path: Path | None = None) -> None:
        self.name = name
        self.path = path  # None unless the content lies on disk as it is
        self._rewind(stream)
        for magic, decompressor in _DECOMPRESSORS.items():
            if self.magic.startswith(magic):
                self.path = None
                self._rewind(decompressor(self.bytes))
                break

    def _rewind(self, stream: IO[bytes]) -> None:
        self.magic = stream.read(_HEAD)
        self.bytes = io.BufferedReader(_Rewound(self.magic, stream), _HEAD)

    @property
    def _encoding(self) -> str:
        wide = self.magic.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return "utf-16" if wide else "utf-8-sig"

    @cached_property
    def head(self) -> str:
        text = self.magic.decode(self._encoding, "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip()

    def text(self) -> io.TextIOWrapper:
        """Bytes that are not UTF-8 survive as surrogates, for `mend` to repair."""
        errors = "replace" if self._encoding == "utf-16" else "surrogateescape"
        return io.TextIOWrapper(self.bytes, self._encoding, errors)


@contextmanager
def opened(path: Path, name: str) -> Iterator[Source]:
    with path.open("rb") as stream:
        yield Source(name, stream, path)


def mend(text: str, repairs: list[str]) -> str:
    """`text` as valid Unicode. What is not UTF-8 is taken to be Windows-1252."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        repairs.append("not UTF-8")
        return "".join(map(_mend_character, text))
    return text


def _mend_character(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return character.encode(errors="surrogateescape").decode("cp1252", "replace")
    return character.encode(errors="replace").decode()
