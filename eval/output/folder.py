"""An output folder that one process writes at a time, and that keeps other people's files."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from funcsem.errors import FuncsemError
from funcsem.storage import LEDGER, replacing

_LOCK = ".funcsem-lock"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    """A ledger of digests tells our files from those that someone else made or edited."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            ledger = json.loads((path / LEDGER).read_bytes())
            self._ledger = {name: list(digests) for name, digests in ledger.items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            self._ledger = {}

    def is_ours(self, name: str) -> bool:
        """Whether the file is there, just as funcsem wrote it."""
        path = self.path / name
        return path.is_file() and _digest(path.read_bytes()) in self._ledger.get(name, ())

    def check(self, names: Iterable[str]) -> None:
        """Raise unless these files can be written. Call it before long work, to fail early."""
        for name in names:
            if (self.path / name).exists() and not self.is_ours(name):
                raise FuncsemError(
                    f"{self.path / name} was not made by funcsem, or has been changed since. "
                    "Move it, or choose another output folder."
                )

    def write(self, name: str, content: str | bytes) -> Path:
        """Write one file, whole or not at all. `name` may have a subfolder: `plots/a.svg`."""
        self.write_all({name: content})
        return self.path / name

    def write_all(self, files: Mapping[str, str | bytes], clearing: Iterable[str] = ()) -> None:
        """Write the files, and remove our earlier ones from the subfolders in `clearing`."""
        self.check(files)
        contents = {n: c.encode() if isinstance(c, str) else c for n, c in files.items()}
        digests = {name: [_digest(content)] for name, content in contents.items()}
        # Both versions are on record while a file is replaced, so an interruption disowns neither.
        self._record({name: self._ledger.get(name, []) + new for name, new in digests.items()})
        for name, content in contents.items():
            self._replace(name, content)
        cleared = set(clearing)
        for name in self._ledger.keys() - contents.keys():
            if str(PurePosixPath(name).parent) in cleared and self.is_ours(name):
                (self.path / name).unlink()
                del self._ledger[name]
        self._record(digests)

    def _record(self, digests: Mapping[str, list[str]]) -> None:
        self._ledger |= digests
        self._replace(LEDGER, json.dumps(self._ledger, indent=1, sort_keys=True).encode())

    def _replace(self, name: str, content: bytes) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path / name) as temporary:
            temporary.write_bytes(content)


@contextmanager
def output_folder(out: str | Path | Folder) -> Iterator[Folder]:
    """Make and lock the folder. One that the caller already holds is passed through."""
    if isinstance(out, Folder):
        yield out
        return
    path = Path(out).absolute()
    if path.exists() and not path.is_dir():
        raise FuncsemError(f"{path} is a file, and the output needs a folder.")
    path.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path / _LOCK, timeout=0).acquire()
    except Timeout:
        raise FuncsemError(f"Another funcsem is writing {path}. Wait for it to end.") from None
    with held:
        yield Folder(path)
