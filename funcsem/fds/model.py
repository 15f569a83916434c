"""A trained FDS model. Similarity needs only NumPy; questions about truth load JAX."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from funcsem.fds.parameters import Parameters, Predicates, Shared
from funcsem.model import Situation
from funcsem.space import Space, SpaceSettings
from funcsem.storage import Draft, Stored
from funcsem.vectors import VectorModel
from funcsem.vocabulary import Vocabulary

if TYPE_CHECKING:
    from funcsem.fds.inference import Inference

_SHAPE = ("constraint", "dimensions", "cardinality", "sharpness")


def choice_frequencies(vocabulary: Vocabulary) -> np.ndarray:
    """f_c, which is proportional to the count to the power 0.75."""
    weights = vocabulary.counts**0.75
    return weights / weights.sum()


def effective_weights(weights: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    """Without the part of w that every entity meets alike, which acts as a bias."""
    size = settings["dimensions"]
    groups = settings["cardinality"] if settings["constraint"] == "block" else 1
    weights = np.array(weights)
    units = weights[:, :size].reshape(len(weights), -1, groups)
    weights[:, :size] = (units - units.mean(axis=1, keepdims=True)).reshape(len(weights), size)
    return weights


class FdsModel(VectorModel):
    """Similarity is the cosine of two semantic functions' weights, post-processed as set."""

    kind = "fds"

    def __init__(
        self,
        vocabulary: Vocabulary,
        space: Space,
        shape: Mapping[str, Any],
        read_parameters: Callable[[], Parameters],
    ) -> None:
        super().__init__(vocabulary, space)
        self.shape = dict(shape)
        self._read_parameters = read_parameters

    @classmethod
    def build(
        cls,
        vocabulary: Vocabulary,
        labels: Sequence[str],
        parameters: Parameters,
        settings: Mapping[str, Any],
    ) -> Self:
        weights = effective_weights(parameters.predicates.weights, settings)
        processing = SpaceSettings(**{name: settings[name] for name in SpaceSettings.model_fields})
        space = Space.build(weights, vocabulary.counts, processing)
        shape = {name: settings[name] for name in _SHAPE} | {"labels": list(labels)}
        return cls(vocabulary, space, shape, lambda: parameters)

    @cached_property
    def parameters(self) -> Parameters:
        return self._read_parameters()

    @cached_property
    def inference(self) -> "Inference":
        from funcsem.fds.inference import Inference

        return Inference(self.parameters, choice_frequencies(self.vocabulary), **self.shape)

    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        return self.inference.entailment(narrow, broad)

    def truth_in_context(self, situations: Sequence[Situation], words: np.ndarray) -> np.ndarray:
        return self.inference.truth_in_context(situations, words)

    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        return self.inference.link_evidence(words, links)

    def save(self, draft: Draft) -> None:
        super().save(draft)
        table, shared = self.parameters
        arrays = table._asdict() | shared._asdict() | {"links": np.stack(shared.links)}
        for name, array in arrays.items():
            draft.save_array(name, array)
        draft.details["shape"] = self.shape

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        def read_parameters() -> Parameters:
            links, *rest = map(stored.array, Shared._fields)
            table = Predicates(*map(stored.array, Predicates._fields))
            return Parameters(table, Shared(tuple(links), *rest))

        shape = stored.manifest["shape"]
        return cls(Vocabulary.load(stored), Space.load(stored), shape, read_parameters)
