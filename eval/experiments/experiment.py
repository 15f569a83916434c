"""An experiment as a user writes it, and where its paths lead."""

import glob
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from eval.benchmarks import BENCHMARKS, find_benchmarks, methods_taken
from eval.datasets.catalogue import CORPORA
from eval.experiments import sample
from eval.outcome import DEFAULT
from funcsem.errors import FuncsemError, unknown_name
from funcsem.graphs.corpus import Corpus
from funcsem.runtime.decoding import decode
from funcsem.runtime.progress import notice
from funcsem.settings import Settings, read_toml
from training.preset import preset_names

BUILT_IN = {path.stem: path for path in (Path(__file__).parent / "builtin").glob("*.toml")}
CORPUS_NAMES = (*CORPORA, sample.NAME)
READER = "read"  # the target of the reader's settings
_MAX_SEEDS = 100
_KIND = re.compile(r"(\w{2,}:)?(.*)", re.DOTALL)  # a benchmark file may be written `pairs:FILE`
_SETTING = re.compile(r"(?:^|\.)((?:options\.)?[^.]*)$")
_PATH_SETTINGS = ("spacy_model", "grammar", "ace")
# Replacing a key of the file also empties what went with it.
_EMPTIED_WITH: dict[str, tuple[str, Any]] = {"vary": ("variants", {}), "corpus": ("notice", "")}
_NAME_IN_ERROR = re.compile(
    r"(?:called '|Setting )([\w.-]+)"
)  # as `unknown_name` and `describe` put it

Source = str | Path | Mapping[str, Any]


def _listed(value: Any) -> Any:
    if isinstance(value, Mapping):
        raise ValueError("write a list of names here, and their settings under [settings]")
    return list(value) if type(value) in (list, tuple, range) else [value]


def dotted(table: Any) -> Any:
    """TOML reads `fds.epochs = 2` as nested tables. This joins the key again."""
    if not isinstance(table, Mapping):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = dotted(value) if isinstance(value, Mapping) else {"": value}
        flat |= {f"{key}.{name}".removesuffix("."): item for name, item in inner.items()}
    return flat


def target_of(key: str) -> str:
    """What `fds.epochs`, or `fds.options.depth`, is a setting of."""
    return key.removesuffix(setting_of(key)).removesuffix(".")


def setting_of(key: str) -> str:
    """The key without its target, whose name may have dots of its own."""
    return _SETTING.findall(key)[0]


Items = Annotated[list[Any], BeforeValidator(_listed)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Changes = Annotated[dict[str, Any], BeforeValidator(dotted)]
Levels = Annotated[dict[str, Annotated[Items, Field(min_length=1)]], BeforeValidator(dotted)]


class Experiment(Settings):
    """The keys of an experiment file. The defaults are what a bare folder of text gets."""

    title: str = ""
    notice: str = ""
    corpus: Items = Field(default=[])
    format: str = ""
    models: Items = Field(default=["folds", "fds", "word2vec-2", "ppmi-svd"], min_length=1)
    benchmarks: Items = Field(
        default=["mcrae", "simlex", "wordsim-sim", "wordsim-rel"], min_length=1
    )
    methods: Names = Field(default=[])
    words: Names = Field(default=[])
    seeds: list[int] = Field(default=[], max_length=_MAX_SEEDS)
    settings: Changes = Field(default={})

    design: Literal["one-at-a-time", "grid"] = "one-at-a-time"
    vary: Levels = Field(default={})
    variants: dict[str, Changes] = Field(default={})
    across: Levels = Field(default={})

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_or_list(cls, seeds: Any) -> Any:
        if isinstance(seeds, int) and not 1 <= seeds <= _MAX_SEEDS:
            raise ValueError(f"give from 1 to {_MAX_SEEDS} seeds, or a list of them")
        return list(range(seeds)) if isinstance(seeds, int) else seeds

    @field_validator("corpus")
    @classmethod
    def _paths(cls, entries: list[Any]) -> list[Any]:
        if not all(isinstance(entry, str | Path | Corpus) for entry in entries):
            raise ValueError("give a name or a path, in quotes")
        return [entry.path if isinstance(entry, Corpus) else entry for entry in entries]

    def corpus_title(self, reading: Mapping[str, Any]) -> str:
        """What a title calls the corpus. Only the whole of a named corpus gets its bare name."""

        def name(entry: Any) -> str:
            own = Path(entry).absolute().name
            return f"the folder {own}" if own in CORPORA and entry not in CORPUS_NAMES else own

        names = [name(entry) for entry in self.corpus] or ["other corpora"]
        share = f"{100 * reading['fraction']:g}% of " if reading["fraction"] < 1 else ""
        return share + names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")

    @property
    def all_methods(self) -> list[str]:
        return list(dict.fromkeys([DEFAULT, *self.methods]))

    def updated(self, changes: Mapping[str, Any]) -> "Experiment":
        """As `changed`, but benchmarks and presets that are Python objects stay as they are."""
        for key in changes.keys() - type(self).model_fields.keys():
            cure = "A setting is written TARGET.NAME, as in fds.epochs, under [settings] in a file."
            raise FuncsemError(f"{unknown_name('key', key, type(self).model_fields)} {cure}")
        return Experiment().changed(dict(self) | dict(changes))

    def without_settings_of(self, targets: set[str]) -> "Experiment":
        def kept(table: Mapping[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in table.items() if target_of(key) not in targets}

        tables = {name: kept(getattr(self, name)) for name in ("settings", "vary", "across")}
        variants = {name: kept(changes) for name, changes in self.variants.items() if kept(changes)}
        return self.updated(tables | {"variants": variants})


def _with_paths_from(folder: Path, experiment: Experiment) -> Experiment:
    """With every path made relative to `folder`. A known name is never taken for a path."""

    def place(entry: Any) -> Any:
        path = folder / Path(str(entry)).expanduser()
        return str(path) if path.exists() or re.search(r"[./\\]", str(entry)) else entry

    def pattern(entry: Any) -> str:
        given = Path(str(entry)).expanduser()
        return str((folder if (folder / given).exists() else glob.escape(str(folder))) / given)

    def benchmark(entry: Any) -> Any:
        kind, file = _KIND.findall(str(entry))[0]
        return kind + str(place(file))

    settings = experiment.settings
    paths = [key for key in settings if key.removeprefix(f"{READER}.") in _PATH_SETTINGS]
    models = [*preset_names(), *(target_of(key) for key in settings if key.endswith(".preset"))]
    return experiment.updated(
        {
            "corpus": [c if c in CORPUS_NAMES else pattern(c) for c in experiment.corpus],
            "models": [m if m in models else place(m) for m in experiment.models],
            "benchmarks": [
                b if b in [*BENCHMARKS] else benchmark(b) for b in experiment.benchmarks
            ],
            "settings": settings | {key: place(settings[key]) for key in paths},
        }
    )


@contextmanager
def locating_errors(source: Source, always: bool = False) -> Iterator[None]:
    """Put the file and line before an error about a name that is written in the user's file."""
    try:
        yield
    except FuncsemError as error:
        if not str(source).lower().endswith(".toml"):
            raise
        lines = decode(Path(str(source)).read_bytes(), source).splitlines()
        for name in _NAME_IN_ERROR.findall(str(error))[:1]:
            for number, line in enumerate(lines, 1):
                if re.match(rf"[^#]*(?<![\w-]){re.escape(name)}(?![\w-])", line):
                    raise FuncsemError(f"{source}, line {number}: {error}") from None
        raise FuncsemError(f"{source}: {error}" if always else str(error)) from None


def _open(source: Source) -> Experiment:
    if isinstance(source, Mapping):
        return Experiment().updated(source)
    path = BUILT_IN[source] if isinstance(source, str) and source in BUILT_IN else Path(source)
    if path.suffix.lower() == ".toml":
        content = read_toml(path)
        with locating_errors(path, always=True):
            return _with_paths_from(path.absolute().parent, Experiment().updated(content))
    if not (path.exists() or re.search(r"[./\\*?]", str(source))):
        raise unknown_name("built-in experiment, file or folder", str(source), BUILT_IN)
    return Experiment(corpus=[path])


def _without_idle_methods(experiment: Experiment) -> Experiment:
    """A file's methods were chosen for its own benchmarks, so others need not take them all."""
    taken = methods_taken(find_benchmarks(experiment.benchmarks), experiment.methods)
    if idle := [method for method in experiment.methods if method not in taken]:
        notice(f"Left out, as no method of these benchmarks: {', '.join(idle)}.")
    return experiment.updated({"methods": taken})


def load_experiment(
    source: Source, settings: Mapping[str, Any] | None = None, **keys: Any
) -> Experiment:
    """From a built-in name, a TOML file, a mapping of its keys, or the path of a corpus's input.

    `keys` that are not None replace the file's. So do `settings` that are named as its keys.
    """
    written = _open(source)
    changes = dotted(settings or {})
    keys = {key: value for key, value in keys.items() if value is not None}
    keys |= {key: changes.pop(key) for key in list(changes) if key in Experiment.model_fields}
    outdated = {part: empty for key, (part, empty) in _EMPTIED_WITH.items() if key in keys}
    experiment = written.updated(outdated | keys)
    if "benchmarks" in keys and "methods" not in keys and written.methods:
        experiment = _without_idle_methods(experiment)
    dropped = [model for model in written.models if model not in experiment.models]
    experiment = experiment.without_settings_of({model_name(model) for model in dropped})
    return experiment.updated({"settings": experiment.settings | changes})


def model_name(entry: Any) -> str:
    """What an entry of `models` is called in results and in settings."""
    if not isinstance(entry, str | Path):
        return str(getattr(entry, "name", entry))
    return Path(entry).name.removesuffix(".toml")
