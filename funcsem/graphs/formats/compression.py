"""gzip, bzip2 and xz, known by a file's first bytes."""

import io
import os
import subprocess
import sys
from importlib import import_module
from typing import IO, Any

_MODULES: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "gzip",
    tuple(b"BZh%d" % level for level in range(1, 10)): "bz2",
    b"\xfd7zXZ\x00": "lzma",
}
LARGE = 1 << 21  # compressed bytes; below this, a process of its own costs more than it saves
# It decompresses its next 8 MB while the reader hands out the last.
_COPY = """
import shutil, signal, sys, {module}
signal.signal(signal.SIGINT, signal.SIG_IGN)
try:
    shutil.copyfileobj({module}.open(sys.stdin.buffer), sys.stdout.buffer, 1 << 23)
except Exception as error:
    sys.exit(str(error))
"""


class _Piped(io.RawIOBase):
    """A file that another process decompresses, as in `xz -dc FILE | ...`."""

    def __init__(self, module: str, file: IO[bytes]) -> None:
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        self._process: Any = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _COPY.format(module=module)],
            bufsize=0,
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._process.stdout.readinto(buffer)
        if not size and self._process.wait():
            said = os.fsdecode(self._process.stderr.read()).strip()
            raise EOFError(said or "its decompression was stopped")
        return size

    def close(self) -> None:
        if not self.closed and hasattr(self, "_process"):
            with self._process:
                self._process.kill()
        super().close()


def module_of(magic: bytes) -> str | None:
    """The name of the standard module that decompresses a file which begins so."""
    return next((module for sign, module in _MODULES.items() if magic.startswith(sign)), None)


def decompressed(module: str, content: IO[bytes], file: IO[bytes]) -> Any:
    """A stream of `content`, which is all of `file`. A large file on disk gets its own core."""
    is_on_disk = isinstance(getattr(file, "raw", None), io.FileIO)
    if is_on_disk and sys.executable and os.fstat(file.fileno()).st_size >= LARGE:
        return _Piped(module, file)
    return import_module(module).open(content)
