"""Finding a data set: in FUNCSEM_DATA, else in the cache, else by downloading it."""

import hashlib
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from eval.datasets.catalogue import CORPORA, DATASETS, benchmark_download, corpus_downloads
from eval.datasets.download import cache_folder, own_copy
from eval.tables import MAX_BYTES
from funcsem.errors import FuncsemError, unknown_name
from funcsem.progress import notice, progress
from funcsem.storage import replacing

_PARSED_SIMPLEWIKI = "simplewiki-parsed"


def fetch(name: str) -> Path:
    """The path of one benchmark file, such as `mcrae-norms` or `simlex`."""
    if name not in DATASETS:
        raise unknown_name("data set", name, DATASETS)
    dataset = DATASETS[name]
    if own := own_copy(f"benchmarks/{dataset.file}"):
        return own
    download = benchmark_download(dataset)
    path = own_copy(download.name) or download.retrieve()
    return _unpack(path, PurePosixPath(dataset.file).name) if dataset.archive else path


def _unpack(archive: Path, file: str) -> Path:
    """Copy one member into the cache, under a path that the archive has no say in."""
    try:
        with zipfile.ZipFile(archive) as opened:
            member = next(m for m in opened.filelist if PurePosixPath(m.filename).name == file)
            with opened.open(member) as stream:
                content = stream.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, StopIteration):
        raise FuncsemError(
            f"{archive} is not a whole zip archive with {file} in it. Download it again."
        ) from None
    target = cache_folder() / "unpacked" / hashlib.sha256(content).hexdigest()[:16] / file
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as temporary:
        temporary.write_bytes(content)
    return target


def _own_corpus(name: str) -> list[Path]:
    """What FUNCSEM_DATA has of a corpus: profiles, parsed files, or else text."""
    if name == "simplewiki" and (parsed := own_copy(_PARSED_SIMPLEWIKI)):
        return sorted(parsed.glob("*.conllu*"))
    if not (folder := own_copy(CORPORA[name].folder)):
        return []
    if name == "redwoods":
        return sorted(path.parent for path in folder.glob("*/relations"))
    return sorted(folder.rglob("wiki_*"))


def corpus_inputs(name: str) -> list[Path]:
    """The inputs of `simplewiki` or `redwoods`, ready for `funcsem.read`."""
    if name not in CORPORA:
        raise unknown_name("corpus", name, CORPORA)
    downloads = corpus_downloads(name)
    if own := _own_corpus(name):
        if own[0].name.startswith("wiki_") and len(own) < len(downloads):
            notice(f"FUNCSEM_DATA has only {len(own)} of the {len(downloads)} files of {name}.")
        return own
    paths = []
    with progress(f"Fetching {name}", len(downloads)) as advance:
        for download in downloads:
            paths.append(download.retrieve())
            advance(1)
    return sorted({path.parent for path in paths}) if name == "redwoods" else paths


def whereabouts(name: str) -> str:
    """`FUNCSEM_DATA`, `cache` or `absent`. Nothing is downloaded."""
    if name in CORPORA:
        own, downloads = bool(_own_corpus(name)), corpus_downloads(name)
    else:
        downloads = [benchmark_download(DATASETS[name])]
        own = bool(own_copy(f"benchmarks/{DATASETS[name].file}") or own_copy(downloads[0].name))
    if own:
        return "FUNCSEM_DATA"
    return "cache" if all(download.cached.is_file() for download in downloads) else "absent"
