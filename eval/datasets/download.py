"""The cache of downloads, each checked against its SHA-256."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from funcsem.errors import FuncsemError
from funcsem.progress import notice

_TIMEOUT_SECONDS = 20


def data_folder() -> Path | None:
    """The user's own copies, which are taken as they are."""
    folder = os.environ.get("FUNCSEM_DATA")
    return Path(folder).expanduser() if folder else None


def cache_folder() -> Path:
    folder = os.environ.get("FUNCSEM_CACHE")
    return Path(folder).expanduser() if folder else platformdirs.user_cache_path("funcsem")


def own_copy(name: str) -> Path | None:
    folder = data_folder()
    return folder / name if folder and (folder / name).exists() else None


@dataclass(frozen=True)
class Download:
    name: str  # its place under FUNCSEM_DATA, and under the cache
    sha256: str
    addresses: tuple[str, ...]  # the publisher's first

    @property
    def cached(self) -> Path:
        return cache_folder() / self.name

    def retrieve(self) -> Path:
        """The checked copy in the cache, downloaded first if it is absent or damaged."""
        import pooch

        if self.cached.is_file() and pooch.file_hash(str(self.cached)) == self.sha256:
            return self.cached
        if os.environ.get("FUNCSEM_OFFLINE", "0") not in ("", "0"):
            raise self._unavailable("FUNCSEM_OFFLINE forbids downloads")
        pooch.get_logger().setLevel(logging.WARNING)
        self.cached.parent.mkdir(parents=True, exist_ok=True)
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16)
        causes = []
        for address in self.addresses:
            notice(f"Downloading {address}")
            try:
                pooch.retrieve(
                    address,
                    f"sha256:{self.sha256}",
                    self.cached.name,
                    self.cached.parent,
                    downloader=downloader,
                )
            except ValueError:
                causes.append("the download had the wrong checksum")
            except OSError as error:
                status = getattr(getattr(error, "response", None), "status_code", None)
                cause = f"the server answered {status}" if status else "there was no connection"
                causes.append(os.strerror(error.errno) if error.errno else cause)
            else:
                return self.cached
        raise self._unavailable("; ".join(dict.fromkeys(causes)))

    def _unavailable(self, cause: str) -> FuncsemError:
        folder = data_folder()
        place = folder / self.name if folder else self.cached
        return FuncsemError(
            f"{self.name} is needed and could not be downloaded: {cause}.\n"
            f"Get it from {' or '.join(self.addresses)}\nand save it as {place}"
            + ("" if folder else "\nor set FUNCSEM_DATA to a folder that has it.")
        )
