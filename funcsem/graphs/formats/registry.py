"""Every format by name. Each module has the verbs `recognises` and `records`.

A format of analyses also has `sentence`, which decodes one record. Plain text goes to a parser.
"""

from types import ModuleType

from funcsem.errors import FuncsemError
from funcsem.graphs.formats import conllu, profile, simplemrs
from funcsem.graphs.formats.source import Source

PROFILE = "profile"
ANALYSES: dict[str, ModuleType] = {"conllu": conllu, "simplemrs": simplemrs}
PLAIN_TEXT: dict[str, ModuleType] = {}
FORMATS = ANALYSES | PLAIN_TEXT | {PROFILE: profile}


class Unrecognised(FuncsemError):
    """A file in none of our formats."""


def recognise(source: Source) -> str:
    for name, module in FORMATS.items():
        if name != PROFILE and module.recognises(source):
            return name
    raise Unrecognised("its format is not recognised. Name it with --format.")
