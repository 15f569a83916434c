"""Building the model and the estimator that the settings name."""

from typing import Any

import jax
from flax import nnx

from funcsem.errors import FuncsemError, unknown_name
from funcsem.fds.arrays import Key
from funcsem.fds.module import Fds
from funcsem.fds.parts import PARTS, arguments_of, build_part, find_part
from funcsem.settings import is_plain, qualified_name
from training.fds.settings import ESTIMATORS, FdsSettings

# What the parts take from the corpus and from each other, in place of any setting of that name.
_SUPPLIED = ("words", "labels", "space", "rngs")


class Assembly:
    """The parts that `settings` name, for a vocabulary of `words` and these link `labels`."""

    def __init__(self, settings: FdsSettings, words: int, labels: list[str]) -> None:
        self._settings, self._words, self._labels = settings, words, labels
        self._makers = {name: find_part(getattr(settings, name), *PARTS[name]) for name in PARTS}
        for name, maker in self._makers.items():
            if isinstance(maker, nnx.Module) or not callable(maker):
                raise FuncsemError(
                    f"Setting {name}: give the class {type(maker).__name__}, not an instance, "
                    "since its size depends on the corpus. Put its own arguments in `options`."
                )
        values = dict(settings) | settings.options
        self._arguments = self._taken(values, *self._makers.values())
        self.estimator = find_part(settings.estimator, *ESTIMATORS)
        taken = set(self._arguments)
        if isinstance(self.estimator, type) or not hasattr(self.estimator, "step"):
            taken |= set(self._taken(values, self.estimator))
            self.estimator = build_part(self.estimator, values)
        for name in settings.options:
            if name not in taken:
                raise unknown_name("option of these parts", name, taken)
        if not is_plain(self._arguments):
            raise FuncsemError("The options of a model's parts must be numbers, text or lists.")

    @staticmethod
    def _taken(values: dict[str, Any], *makers: Any) -> dict[str, Any]:
        names = (name for maker in makers for name in arguments_of(maker))
        return {name: values[name] for name in names if name in values and name not in _SUPPLIED}

    @property
    def is_shipped(self) -> bool:
        """Whether every part is ours, and so cannot change between two runs in one process."""
        parts = (*self._makers.values(), self.estimator)
        return all(qualified_name(p).startswith(("funcsem.", "training.")) for p in parts)

    def model(self, key: Key | None = None) -> Fds:
        """A new model, with its parts' own random start."""
        rngs = nnx.Rngs(jax.random.key(0) if key is None else key)
        sizes = {"words": self._words, "labels": len(self._labels), "rngs": rngs}
        return Fds(self._makers, self._arguments | sizes)

    @property
    def shape(self) -> dict[str, Any]:
        """What a stored model needs to build its parts again."""
        given = {name: getattr(self._settings, name) for name in PARTS}
        names = {
            name: part if isinstance(part, str) and ":" not in part else qualified_name(maker)
            for (name, part), maker in zip(given.items(), self._makers.values(), strict=True)
        }
        return self._arguments | names | {"labels": self._labels}
