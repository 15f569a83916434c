"""A trained FDS model, asked in words. Its similarities need no JAX; its other answers load it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from funcsem.arguments import takes_words
from funcsem.errors import FuncsemError
from funcsem.model import Situation
from funcsem.space import Space
from funcsem.storage import Draft, Stored
from funcsem.vectors import VectorModel
from funcsem.vocabulary import UNKNOWN, Vocabulary, Words

if TYPE_CHECKING:
    from funcsem.fds.inference import Inference
    from funcsem.fds.module import Fds
    from funcsem.truth.values import TruthValues

Parameters = Mapping[str, np.ndarray]
# A word, a clause such as "cat chase mouse" or "animal that chases mice", or a `Situation`.
Context = str | Situation

SUBJECT_VERB_OBJECT = ((1, "ARG1", 0), (1, "ARG2", 2))
# Format 1 had one design, so it named no parts and listed no parameters.
_FORMAT_1_PARTS = {
    "situation": "rbm",
    "semantics": "logistic",
    "network": "tied",
    "standardise": False,
    "link_centring": 0.75,
}
_FORMAT_1_PARAMETERS = ("weights", "bias", "hidden", "links", "unit_bias")
_MAX_SAMPLES = 1_000_000


def choice_frequencies(counts: np.ndarray) -> np.ndarray:
    """f_c, which is proportional to the count to the power 0.75. Axes: (word,)."""
    weights = counts**0.75
    return weights / weights.sum()


class SampledSituation(NamedTuple):
    """Entities drawn from the RBM, and a word drawn for each."""

    words: tuple[str, ...]
    entities: np.ndarray  # (node, unit): zeros and ones


class FdsModel(VectorModel):
    """Similarity is the cosine of two semantic functions' weights, post-processed as set.

    Args:
        vocabulary: The predicates.
        space: Their similarities.
        shape: The names of the parts, their arguments, and the links' `labels`.
        read_parameters: Returns every parameter by name, when one is first needed.
    """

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

    @cached_property
    def parameters(self) -> Parameters:
        """Every parameter as a NumPy array, by name."""
        return self._read_parameters()

    @cached_property
    def truth(self) -> "TruthValues | None":
        """The truth values that `funcsem.truth.ask` answers from, if the model has them."""
        from funcsem.truth.values import TruthValues

        return TruthValues.restore(self.stored, self)

    @cached_property
    def module(self) -> "Fds":
        """The model's parts, as a Flax NNX module."""
        from funcsem.fds.module import stored_module

        return stored_module(self.shape, len(self.vocabulary), self.parameters)

    @cached_property
    def inference(self) -> "Inference":
        """The questions that take indices, and entities of the space's `width`."""
        from funcsem.fds.inference import Inference

        return Inference(self.module, self.vocabulary, self.shape["labels"])

    @takes_words(1)
    def views(self, words: np.ndarray) -> Mapping[str, np.ndarray]:
        """The raw `weights` of `words` and, with bags, their `contexts` and `topic` vectors.

        Each has axes (word, unit). A topic vector is what a word adds to its passage's fields.
        """
        found = {"weights": self.parameters["weights"][words]}
        contexts = self.parameters.get("network.contexts")
        if contexts is not None and contexts.size:
            gains = self.parameters["network.topic_gains"].sum(axis=0)
            gains = np.pad(gains, (contexts.shape[1] - len(gains), 0))
            found |= {"contexts": contexts[words], "topic": contexts[words] * gains}
        return found

    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        """How likely `broad[i]` is to be true of a `narrow[i]`. Axes: (pair,).

        A noun has its calibrated `truth`. Any other word, and a model without that, has the raw
        t of `broad[i]` in the slot of the kinds of `narrow[i]`.
        """
        from funcsem.truth import is_true_of

        tags = self.vocabulary.tags
        calibrated = np.array([bool(self.truth) and tags[w] == "n" for w in narrow.tolist()], bool)
        found, raw = np.zeros(len(narrow)), ~calibrated
        if calibrated.any():
            found[calibrated] = is_true_of(self, narrow[calibrated], broad[calibrated])
        if raw.any():
            found[raw] = self.inference.entailment(narrow[raw], broad[raw])
        return found

    def truth_in_context(self, situations: Sequence[Context], words: Words) -> np.ndarray:
        """t_c of each of `words`, at the focus of each of `situations`. Axes: (situation, word)."""
        return self.inference.truth_in_context(*self._asked(situations, words))

    def log_choices(self, situations: Sequence[Context], words: Words) -> np.ndarray:
        """log P(each of `words` | the focus of each of `situations`). Axes: (situation, word)."""
        return self.inference.log_choices(*self._asked(situations, words))

    def fit_in_context(self, situations: Sequence[Context], words: Words) -> np.ndarray:
        """log t_c(x) / Z(x): how much truer of a focus each of `words` is than most words.

        x is the focus of each of `situations`. Axes: (situation, word).
        """
        return self.inference.fit_in_context(*self._asked(situations, words))

    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """How well `words` fit `links`, each a (label, other word's index). Axes: (word, link)."""
        return self.inference.link_evidence(np.atleast_1d(self.vocabulary.indices(words)), links)

    def semantic_function(self, word: str) -> Callable[[np.ndarray], np.ndarray]:
        """The word's t_c: a function from entities (..., unit) to probabilities (...)."""
        index = np.array([self.vocabulary.require(word)])

        def truth(entities: np.ndarray) -> np.ndarray:
            from scipy.special import expit

            units, space = np.asarray(entities, np.float32), self.module.space
            wanted = space.to_units(np.zeros(space.width)).shape[0]  # type: ignore[arg-type]
            if units.shape[-1:] != (wanted,):
                raise FuncsemError(f"An entity has {wanted} units. This has shape {units.shape}.")
            rows = np.asarray(space.from_units(units.reshape(-1, wanted)))  # type: ignore[arg-type]
            return expit(self.inference.logits(rows, index)).reshape(units.shape[:-1])

        return truth

    def mean_entities(self, situations: Context | Sequence[Context]) -> np.ndarray:
        """P(unit is on) at the focus of each of `situations`.

        Axes: (situation, unit), or (unit,) for one.
        """
        units = self._units(self.inference.mean_entities(self._situations(situations)))
        return units[0] if isinstance(situations, Context) else units

    def sample_entities(self, context: Context, count: int = 1, *, seed: int = 0) -> np.ndarray:
        """`count` entities for the focus of `context`, drawn by `seed`. Axes: (entity, unit)."""
        _require_count(count)
        return self._units(self.inference.sample_entities(self._situation(context), count, seed))

    def sample_situations(
        self,
        count: int = 1,
        links: Sequence[tuple[int, str, int]] = SUBJECT_VERB_OBJECT,
        *,
        sweeps: int = 50,
        seed: int = 0,
    ) -> list[SampledSituation]:
        """Situations from the RBM alone, with each entity read back as a sampled word.

        Args:
            count: How many.
            links: (head, label, dependent), with nodes numbered from 0. By default, a subject, a
                verb and an object.
            sweeps: Gibbs sweeps, from a uniform start.
            seed: The same seed gives the same situations.
        """
        _require_count(count)
        size = 1 + max((max(head, dependent) for head, _, dependent in links), default=0)
        shape = self._situation(Situation((UNKNOWN,) * size, tuple(links), 0))
        entities = self.inference.sample_situations(shape, count, sweeps, seed)
        words = self.inference.sample_words(entities.reshape(count * size, -1), seed)
        return [
            SampledSituation(tuple(self.vocabulary[word] for word in drawn), units)
            for drawn, units in zip(words.reshape(count, size), self._units(entities), strict=True)
        ]

    def log_likelihood(self, graph: Context) -> float:
        """Σ log P(word | the rest of the graph) over its words, in nats: a pseudo-likelihood."""
        return float(self.inference.log_likelihoods(self._situation(graph)).sum())

    def _units(self, entities: np.ndarray) -> np.ndarray:
        return np.asarray(self.module.space.to_units(entities))  # type: ignore[arg-type]

    def _situation(self, context: Context) -> Situation:
        """With indices for words. In a `Situation`, None is an empty slot too."""
        if isinstance(context, str):
            if context in self or len(context.split()) < 2:
                return Situation((self.vocabulary.require(context),), (), 0)
            from funcsem.fds.questions import parse_context

            return parse_context(self, context)
        nodes = range(len(context.words))
        ends = [end for head, _, dependent in context.links for end in (head, dependent)]
        if any(node not in nodes for node in (context.focus, *ends)):
            raise FuncsemError(f"A link or the focus of {context} is not among its nodes.")
        words = (
            UNKNOWN if word in (None, UNKNOWN) else int(self.vocabulary.indices(word))
            for word in context.words
        )
        return Situation(tuple(words), context.links, context.focus)

    def _situations(self, contexts: Context | Sequence[Context]) -> list[Situation]:
        return list(map(self._situation, [contexts] if isinstance(contexts, Context) else contexts))

    def _asked(
        self, contexts: Sequence[Context], words: Words
    ) -> tuple[list[Situation], np.ndarray]:
        return self._situations(contexts), np.atleast_1d(self.vocabulary.indices(words))

    def save(self, draft: Draft) -> None:
        super().save(draft)
        for name, array in self.parameters.items():
            draft.save_array(name, array)
        if self.truth:
            self.truth.save(draft)
        draft.details |= {"shape": self.shape, "parameters": list(self.parameters)}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        shape, names = stored.manifest["shape"], stored.manifest.get("parameters")
        if names is None:
            shape = format_1_shape(shape | {"hidden": stored.manifest["settings"]["hidden"]})

        def read_parameters() -> Parameters:
            arrays = {name: stored.array(name) for name in names or _FORMAT_1_PARAMETERS}
            return arrays if names else format_1_parameters(arrays)

        return cls(Vocabulary.load(stored), Space.load(stored), shape, read_parameters)


def format_1_shape(shape: Mapping[str, Any]) -> dict[str, Any]:
    """The parts of a format 1 model. It kept both units of a block of two."""
    constraint = "whole-block" if shape["constraint"] == "block" else shape["constraint"]
    return {**shape, **_FORMAT_1_PARTS, "constraint": constraint}


def format_1_parameters(arrays: Parameters) -> Parameters:
    """A format 1 model's parameters, with zeros for those that it did not have."""
    return {**arrays, "situation.role_bias": np.zeros((2, *arrays["links"].shape[:2]), np.float32)}


def _require_count(count: int) -> None:
    if not 1 <= count <= _MAX_SAMPLES:
        raise FuncsemError(f"The number of samples must be 1 to {_MAX_SAMPLES:,}, not {count}.")
