"""Every format by name. Each module has the verbs `recognises` and `records`.

A format of analyses also has `sentence`, which decodes one record. Plain text goes to a parser.
"""

import re
from types import ModuleType

from funcsem.errors import FuncsemError
from funcsem.graphs.formats import (
    ace,
    conllu,
    export,
    formulae,
    json,
    jsonl,
    parquet,
    penman,
    profile,
    simpledmrs,
    simplemrs,
    text,
    wikiextractor,
    xml,
)
from funcsem.graphs.formats.source import Source

PROFILE = "profile"
# In the order in which they are tried: a format comes before any that it may contain.
FORMATS: dict[str, ModuleType] = {
    "parquet": parquet,
    "wikiextractor": wikiextractor,
    "dmrx": xml,
    "mrx": xml,
    "dmrs-json": json,
    "mrs-json": json,
    "jsonl": jsonl,
    "conllu": conllu,
    "export": export,
    "ace": ace,
    "simplemrs": simplemrs,
    "simpledmrs": simpledmrs,
    "dmrs-penman": penman,
    "fol": formulae,
    "text": text,
    PROFILE: profile,
}
PLAIN_TEXT = {name for name, module in FORMATS.items() if not hasattr(module, "sentence")}

# What people take for plain text, and what would be parsed as nonsense if we did too.
_NOT_TEXT = {
    r"\{\\rtf": "it is RTF. Save it as plain text.",
    r"%PDF": "it is a PDF. Save it as plain text.",
    r"PK\x03\x04": "it is an office document or an inner zip. Save it as plain text, or unpack it.",
    r"<mediawiki": "it is a Wikipedia dump. Run WikiExtractor on it first.",
    r"(?i)<(?:\?xml|!doctype|html)": "it is HTML or XML with no MRS. Save it as plain text.",
    r"\[\s*\{|\{\s*\n": "it is JSON with no MRS. Save text as JSON lines, one document a line.",
    r"[^\0]*\0": "it is binary, or compressed with something other than gzip, bzip2 or xz.",
}


class Unrecognised(FuncsemError):
    """A file in none of our formats."""


def recognise(source: Source) -> str:
    for name, module in FORMATS.items():
        if module is text:
            break
        if module.recognises(source):
            return name
    for sign, explanation in _NOT_TEXT.items():
        if re.match(sign, source.head):
            raise Unrecognised(explanation)
    if not text.recognises(source):
        names = ", ".join(sorted(FORMATS))
        raise Unrecognised(f"its format is not recognised. Name one with --format: {names}.")
    return "text"
