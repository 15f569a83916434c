"""The named corpora: where their files are, and that none is missing."""

import os
import shlex
from math import sqrt
from pathlib import Path, PurePosixPath

from eval.datasets.catalogue import CORPORA, corpus_downloads
from eval.datasets.download import Download, own_copy
from funcsem.errors import FuncsemError, unknown_name
from funcsem.runtime.progress import notice, progress

_PARSED = "simplewiki-parsed"
_PARSED_ARTICLES = 197_146
_SENTENCES = {"simplewiki": 1_788_119, "wikipedia": 3_979_587}
_ALLOWANCE = 0.03  # another parser splits sentences a little differently
_DRAW_ERRORS = 10  # standard errors of a draw of articles, whose lengths are very uneven
_PARSING_CORE_MINUTES = {"simplewiki": 60, "wikipedia": 120}  # for a corpus's own files


def _members(name: str) -> list[str]:
    """The corpora whose own files make up `name`."""
    return ["simplewiki", name] if name == "wikipedia" else [name]


def _parsed_copy(name: str) -> list[Path]:
    folder = own_copy(_PARSED) if name == "simplewiki" else None
    return sorted(folder.glob("*.conllu*")) if folder else []


def _own_file(download: Download) -> Path | None:
    """The user's copy, compressed or not."""
    path = PurePosixPath(download.name.removesuffix(".gz"))
    # WikiExtractor's first files may lie directly in the corpus's folder.
    places = [path, path.parents[1] / path.name] if path.parent.name == "AA" else [path]
    names = (f"{place}{suffix}" for place in places for suffix in ("", ".gz", ".bz2", ".xz"))
    return next(filter(None, map(own_copy, names)), None)


def _parts(name: str) -> list[list[Download]]:
    """The files of each input. A profile's tables must all lie in one folder."""
    parts: dict[str, list[Download]] = {}
    for download in corpus_downloads(name):
        key = download.name.rpartition("/")[0] if name == "redwoods" else download.name
        parts.setdefault(key, []).append(download)
    return list(parts.values())


def _own_part(part: list[Download]) -> Path | None:
    copies = [_own_file(download) for download in part]
    return copies[0] if all(copies) else None


def _wanted(name: str) -> list[Download]:
    """The files that FUNCSEM_DATA does not supply."""
    parts = [] if _parsed_copy(name) else _parts(name)
    return [download for part in parts if not _own_part(part) for download in part]


def corpus_whereabouts(name: str) -> str:
    """`FUNCSEM_DATA`, `cache`, `absent`, or how many of its files are at hand."""
    if not (wanted := [download for member in _members(name) for download in _wanted(member)]):
        return "FUNCSEM_DATA"
    total = sum(len(corpus_downloads(member)) for member in _members(name))
    absent = sum(not download.cached.is_file() for download in wanted)
    if not absent:
        return "cache"
    return "absent" if absent == total else f"{total - absent} of {total} files"


def needs_parser(name: str) -> bool:
    """Whether the corpus has files that are at hand only as plain text."""
    return name in _PARSING_CORE_MINUTES and not _parsed_copy(name)


def _announce(name: str) -> None:
    if not (absent := sum(not download.cached.is_file() for download in _wanted(name))):
        return
    total = len(corpus_downloads(name))
    megabytes = max(1, round(CORPORA[name].megabytes * absent / total))
    notice(
        f"{name}: {absent} of its {total} files will be downloaded, about {megabytes} MB. "
        "If that is interrupted, the same command resumes it."
    )
    if needs_parser(name):
        cores = os.cpu_count() or 1
        minutes = max(1, round(_PARSING_CORE_MINUTES[name] / cores))
        notice(f"Parsing all of it takes about {minutes} minutes on {cores} cores, once.")


def _own_inputs(name: str) -> list[Path]:
    if parsed := _parsed_copy(name):
        return parsed
    _announce(name)
    if wanted := _wanted(name):
        with progress(f"Fetching {name}", len(wanted)) as advance:
            for download in wanted:
                download.retrieve()
                advance(1)
    paths = [_own_part(part) or part[0].cached for part in _parts(name)]
    if name != "redwoods":
        return paths
    return sorted((path.parent for path in paths), key=lambda profile: profile.name)


def corpus_inputs(name: str) -> list[Path]:
    """The inputs of the corpus `name`, such as `simplewiki`, ready for `funcsem.read`.

    What FUNCSEM_DATA lacks of the corpus is downloaded.
    """
    if name not in CORPORA:
        raise unknown_name("corpus", name, CORPORA)
    return [path for member in _members(name) for path in _own_inputs(member)]


def check_whole(name: str, sentences: int, fraction: float) -> None:
    """Refuse a parsed copy that is only a part. Its files have no fixed names to go by.

    Args:
        name: The corpus.
        sentences: How many the reader saw.
        fraction: The share of the articles that the reader drew.
    """
    if name not in _SENTENCES or not (parsed := _parsed_copy("simplewiki")):
        return
    allowance = _ALLOWANCE + _DRAW_ERRORS * sqrt((1 - fraction) / (fraction * _PARSED_ARTICLES))
    if (share := sentences / (fraction * _SENTENCES[name])) < 1 - allowance:
        raise FuncsemError(
            f"{parsed[0].parent} gives only {share:.1%} of the sentences of {name}. Add the "
            f"rest, or use it under its own name: --corpus {shlex.quote(str(parsed[0].parent))}"
        )
