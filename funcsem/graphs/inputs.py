"""From the paths that a user names to open files: folders, globs and archives are looked into."""

import glob
import hashlib
import io
import lzma
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from funcsem.errors import FuncsemError
from funcsem.graphs.formats.profile import SCHEMA, TABLES, Profile
from funcsem.graphs.formats.source import Source, mend
from funcsem.storage import MANIFEST

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_MAX_ARCHIVE_DEPTH = 3
_PAPERWORK = re.compile(
    r"(?:README|LICEN[CS]E|COPYING|CHANGELOG|(?:MD5|SHA\d+)SUMS)(?![a-z]).*", re.IGNORECASE
)
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, OSError)


class Input(NamedTuple):
    """A file, or a profile's folder."""

    name: str  # relative to the folder that holds all the inputs, so a corpus names no machine
    path: Path
    named: bool  # by the user, and not only found in a folder

    def files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        return sorted(path for path in self.path.iterdir() if _is_table(path.name))


class Found(NamedTuple):
    content: Source | Profile
    named: bool


def _is_table(name: str) -> bool:
    return name.removesuffix(".gz") in TABLES


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.endswith(".funcsem-partial") or name == "__MACOSX"


def _is_ours(folder: Path) -> bool:
    manifest = folder / MANIFEST
    return manifest.is_file() and b'"seal"' in manifest.read_bytes()


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    if (real := path.resolve()) in seen:
        return
    seen.add(real)
    if not path.is_dir() or (path / SCHEMA).is_file():
        yield path
    elif not _is_ours(path):
        for child in sorted(path.iterdir()):
            if not _is_hidden(child.name):
                yield from _walk(child, seen)


def _matches(given: str | os.PathLike[str]) -> list[Path]:
    """A path that exists is taken as it is, even if it has brackets."""
    name = os.path.expanduser(given)  # noqa: PTH111
    matches = [name] if os.path.exists(name) else sorted(glob.glob(name, recursive=True))  # noqa: PTH110, PTH207
    if not matches:
        raise FuncsemError(f"There is no file or folder {given}.")
    return [Path(os.path.abspath(match)) for match in matches]  # noqa: PTH100


def find(given: Paths) -> list[Input]:
    """Each file and profile once, in the order given, and in name order within a folder."""
    listed = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not listed:
        raise FuncsemError("There is nothing to read. Name a file or a folder.")
    roots = [path for item in listed for path in _matches(item)]
    base, named = os.path.commonpath([root.parent for root in roots]), set(roots)
    seen: set[Path] = set()
    inputs = []
    for root in roots:
        if _is_ours(root):
            raise FuncsemError(f"{root} was made by funcsem, and needs no reading.")
        if _is_table(root.name) and (root.parent / SCHEMA).is_file():
            root = root.parent
        for path in _walk(root, seen):
            if not (path.is_file() or path.is_dir()):
                raise FuncsemError(f"{path} is a pipe or a broken link. Save the input as a file.")
            name = mend(Path(os.path.relpath(path, base)).as_posix(), [])
            inputs.append(Input(path.name if name == "." else name, path, path in named))
    return inputs


def checksums(inputs: list[Input]) -> dict[str, str]:
    """The SHA-256 of every file, in the order of reading."""
    sums = {}
    for item in inputs:
        for path in item.files():
            with path.open("rb") as stream:
                name = item.name if path == item.path else f"{item.name}/{path.name}"
                sums[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return sums


def is_paperwork(name: str) -> bool:
    return bool(_PAPERWORK.fullmatch(PurePosixPath(name).name))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn what goes wrong while a file is read into an error that names the file."""
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise FuncsemError(
            f"{name} is cut short or damaged ({error}). Copy or download it again."
        ) from None


class _Metered(io.FileIO):
    def __init__(self, path: Path, advance: Callable[[float], None]) -> None:
        super().__init__(path)
        self._advance = advance

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self._advance(size)
        return size


def _tar_members(source: Source) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=source.bytes, mode="r|") as archive:
        while member := archive.next():
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream
        # tarfile takes a missing or damaged header for the end, which is really two empty blocks.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("the archive stops before its end")


def _zip_members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            try:
                stream = archive.open(member)
            except RuntimeError as error:
                raise FuncsemError(f"Cannot open {path} ({error}). Unpack it first.") from None
            with stream:
                yield member.filename, stream


def _unpacked(name: str, members: Iterator[tuple[str, IO[bytes]]], depth: int) -> Iterator[Found]:
    """Members are streamed. Only a profile's tables touch the disk, under names that we choose."""
    if depth > _MAX_ARCHIVE_DEPTH:
        raise FuncsemError(f"{name} is in more than {_MAX_ARCHIVE_DEPTH} archives. Unpack it.")
    with TemporaryDirectory(prefix="funcsem-") as temporary:
        folders: dict[PurePosixPath, Path] = {}
        for member, stream in members:
            inner = PurePosixPath(mend(member, []).lstrip("/"))
            if any(_is_hidden(part) and part != ".." for part in inner.parts):
                continue
            if _is_table(inner.name):
                folder = folders.setdefault(inner.parent, Path(temporary, str(len(folders))))
                folder.mkdir(exist_ok=True)
                with (folder / inner.name).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            else:
                yield from _opened(f"{name}/{inner}", stream, None, False, depth)
        for parent, folder in folders.items():
            for path in _walk(folder, set()):
                inner = parent / path.relative_to(folder)
                yield from sources(Input(str(name / inner), path, False), lambda _: None, depth)


def _opened(
    name: str, stream: IO[bytes], path: Path | None, named: bool, depth: int
) -> Iterator[Found]:
    with naming(name):
        source = Source(name, stream, path)
        if source.magic[257:262] == b"ustar" and b"\0" in source.magic[:257]:
            yield from _unpacked(name, _tar_members(source), depth + 1)
        elif source.path and source.path.suffix.lower() == ".zip":
            yield from _unpacked(name, _zip_members(source.path), depth + 1)
        else:
            yield Found(source, named)


def sources(item: Input, advance: Callable[[float], None], depth: int = 0) -> Iterator[Found]:
    """What `item` holds. Each source must be read before the next. `advance` is told of bytes."""
    if item.path.is_dir():
        yield Found(Profile(item.name, item.path), item.named)
        advance(sum(path.stat().st_size for path in item.files()))
        return
    with io.BufferedReader(_Metered(item.path, advance), 1 << 16) as stream:
        yield from _opened(item.name, stream, item.path, item.named, depth)
