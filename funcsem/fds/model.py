"""A trained FDS model, asked in words. Its similarities need no JAX; its other answers load it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

import numpy as np

from funcsem.errors import FuncsemError
from funcsem.in_context import ADJECTIVE, OBJECT, SLOT_TAGS, SUBJECT, Filling, Token
from funcsem.in_context.questions import both_sides
from funcsem.in_context.vectors import entry_of
from funcsem.model import Situation
from funcsem.space import Space
from funcsem.storage import Draft, Stored
from funcsem.vectors import VectorModel
from funcsem.vocabulary import UNKNOWN, Vocabulary, Words

if TYPE_CHECKING:
    from funcsem.fds.asking.contexts import Context, Contexts
    from funcsem.fds.asking.inference import Inference
    from funcsem.fds.asking.senses import Senses
    from funcsem.fds.asking.text_entities import Entities
    from funcsem.fds.module import Fds
    from funcsem.in_context.texts import Text
    from funcsem.truth.scorers.pairs import Scorer
    from funcsem.truth.scorers.relatives import Relatives

Parameters = Mapping[str, np.ndarray]

SUBJECT_VERB_OBJECT = ((1, "ARG1", 0), (1, "ARG2", 2))
# From the head, node 1, to the filler. An adjective takes its noun as an argument.
_SLOT_LINKS = {SUBJECT: (1, "ARG1", 0), OBJECT: (1, "ARG2", 0), ADJECTIVE: (0, "ARG1", 1)}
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

    A context is a word, a bare clause, an English sentence, a formula, a `Sentence`, a `Graph` or
    a `Situation`. Its *focus* is the word marked `*so*`, or else its first noun.

    Args:
        vocabulary: The predicates.
        space: Their similarities.
        shape: The names of the parts, their arguments, and the links' `labels`.
        read_parameters: Returns every parameter by name, when one is first needed.
    """

    kind = "fds"
    read_settings: Mapping[str, Any] = {}  # for English, such as another `spacy_model`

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
    def module(self) -> "Fds":
        """The model's parts, as a Flax NNX module."""
        from funcsem.fds.module import stored_module

        return stored_module(self.shape, len(self.vocabulary), self.parameters)

    @cached_property
    def inference(self) -> "Inference":
        """The questions that take indices, and entities of the space's `width`."""
        from funcsem.fds.asking.inference import Inference

        frequencies = choice_frequencies(self.vocabulary.counts)
        predicated = (np.array(self.vocabulary.tags) == "n") & self.shape.get("predicated", True)
        return Inference(self.module, frequencies, self.shape["labels"], predicated)

    @cached_property
    def senses(self) -> "Senses":
        """The substitutes of a focus, asked with indices."""
        from funcsem.fds.asking.senses import Senses

        return Senses(self.inference, self.vocabulary, self.space)

    @property
    def _contexts(self) -> "Contexts":
        from funcsem.fds.asking.contexts import Contexts

        return Contexts(self.vocabulary, self.read_settings)

    def own_scorers(self, relatives: "Relatives") -> "dict[str, Scorer]":
        from funcsem.fds.asking.scorer import FunctionScorer

        return {"functions": FunctionScorer(self.inference, relatives)}

    def views(self, words: Words) -> Mapping[str, np.ndarray]:
        """The raw `weights` of `words` and, with bags, their `contexts` and `topic` vectors.

        Each has axes (word, unit). A topic vector is what a word adds to its passage's fields.
        """
        words = self.vocabulary.listed(words)
        found = {"weights": self.parameters["weights"][words]}
        contexts = self.parameters.get("network.contexts")
        if contexts is not None and contexts.size:
            gains = self.parameters["network.topic_gains"].sum(axis=0)
            gains = np.pad(gains, (contexts.shape[1] - len(gains), 0))
            found |= {"contexts": contexts[words], "topic": contexts[words] * gains}
        return found

    def entailment(self, narrow: Words, broad: Words) -> Any:
        """How likely `broad[i]` is to be true of a `narrow[i]`. Axes: (pair,).

        A noun has its calibrated `truth`. Any other word, and a model without that, has the raw
        t of `broad[i]` in the slot of the kinds of `narrow[i]`.
        """
        return self.vocabulary.score_pairs(self._entailment, narrow, broad)

    def _entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        from funcsem.truth import is_true_of

        tags = self.vocabulary.tags
        calibrated = np.array([bool(self.truth) and tags[w] == "n" for w in narrow.tolist()], bool)
        found, raw = np.zeros(len(narrow)), ~calibrated
        if calibrated.any():
            found[calibrated] = is_true_of(self, narrow[calibrated], broad[calibrated])
        if raw.any():
            found[raw] = self.inference.entailment(narrow[raw], broad[raw])
        return found

    def truth_in_context(self, situations: "Sequence[Context]", words: Words) -> np.ndarray:
        """t_c of each of `words`, at the focus of each of `situations`. Axes: (situation, word)."""
        return self.inference.truth_in_context(*self._asked(situations, words))

    def log_choices(self, situations: "Sequence[Context]", words: Words) -> np.ndarray:
        """log P(each of `words` | the focus of each of `situations`). Axes: (situation, word)."""
        return self.inference.log_choices(*self._asked(situations, words))

    def fit_in_context(self, situations: "Sequence[Context]", words: Words) -> np.ndarray:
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

    @overload
    def entities(self, text: "Text") -> "Entities": ...  # type: ignore[overload-overlap]
    @overload
    def entities(self, text: "Iterable[Text]") -> "Iterator[Entities]": ...

    def entities(self, text: Any) -> Any:
        """Each content word of `text` with its place, and the mean of its entity in that context.

        `text` is English, a formula, a `Sentence` or a `Graph`. Any iterable of those gives an
        iterator with an answer for each, which works through them in bounded memory.
        """
        from funcsem.fds.asking.text_entities import entities_of, entities_of_one
        from funcsem.in_context.texts import Text

        find = entities_of_one if isinstance(text, Text) else entities_of
        return find(text, self._contexts, self.senses)

    def substitute_scores(
        self, tokens: Sequence[Token], candidates: Sequence[Sequence[str]]
    ) -> list[np.ndarray]:
        """How well each of `candidates[i]` could stand for `tokens[i]`. NaN is no answer."""
        entry, read = cache(partial(entry_of, self.vocabulary)), self._contexts.of_tokens(tokens)
        words = [
            np.array([UNKNOWN if fault else entry(word, token.pos) for word in own], int)
            for token, own, (_, fault) in zip(tokens, candidates, read, strict=True)
        ]
        return self.senses.scores([situation for situation, _ in read], words)

    def offer_substitutes(
        self, tokens: Sequence[Token], among: Sequence[str] = ()
    ) -> Iterator[list[tuple[str, float]] | FuncsemError]:
        """For each of `tokens`, the probability of each substitute, or of each `among` some."""
        read = self._contexts.of_tokens(tokens)
        offers = self.senses.substitutes([situation for situation, _ in read], among)
        for token, (_, fault), offer in zip(tokens, read, offers, strict=True):
            unknown = f"The model has not learned {token.word!r}. Give words to rank with --among."
            yield fault or offer or FuncsemError(unknown)

    def token_relatedness(self, left: Sequence[Token], right: Sequence[Token]) -> np.ndarray:
        """How alike the substitutes are that `left[i]` and `right[i]` favour. Axes: (pair,)."""
        read = self._contexts.of_tokens(both_sides(left, right))
        return self.senses.relatedness([situation for situation, _ in read])

    def slot_fits(self, fillings: Sequence[Filling]) -> np.ndarray:
        """log t_c(x) / Z(x) of each of `fillings`, at the entity in its slot. Axes: (filling,)."""
        entry = cache(partial(entry_of, self.vocabulary))
        slots, fillers = [], np.full(len(fillings), UNKNOWN)
        for number, (head, slot, filler) in enumerate(fillings):
            word, fillers[number] = map(entry, (head, filler), SLOT_TAGS[slot])
            slots.append(Situation((UNKNOWN, word), (_SLOT_LINKS[slot],), 0))
        are_known = (fillers != UNKNOWN) & [slot.words[1] != UNKNOWN for slot in slots]
        return np.where(are_known, self.inference.paired_fits(slots, fillers.clip(0)), np.nan)

    def mean_entities(self, situations: "Context | Sequence[Context]") -> np.ndarray:
        """P(unit is on) at the focus of each of `situations`.

        Axes: (situation, unit), or (unit,) for one.
        """
        from funcsem.fds.asking.contexts import Context

        units = self._units(self.inference.mean_entities(self._situations(situations)))
        return units[0] if isinstance(situations, Context) else units

    def sample_entities(self, context: "Context", count: int = 1, *, seed: int = 0) -> np.ndarray:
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

    def log_likelihood(self, graph: "Context") -> float:
        """Σ log P(word | the rest of the graph) over its words, in nats: a pseudo-likelihood.

        As in training, a word that `graph` denies counts by log(1 − t).
        """
        return float(self.inference.log_likelihoods(self._situation(graph)).sum())

    def _units(self, entities: np.ndarray) -> np.ndarray:
        return np.asarray(self.module.space.to_units(entities))  # type: ignore[arg-type]

    def _situation(self, context: "Context") -> Situation:
        return self._contexts.situations([context])[0]

    def _situations(self, contexts: "Context | Sequence[Context]") -> list[Situation]:
        from funcsem.fds.asking.contexts import Context

        return self._contexts.situations([contexts] if isinstance(contexts, Context) else contexts)

    def _asked(
        self, contexts: "Sequence[Context]", words: Words
    ) -> tuple[list[Situation], np.ndarray]:
        return self._situations(contexts), np.atleast_1d(self.vocabulary.indices(words))

    def write(self, draft: Draft) -> None:
        super().write(draft)
        for name, array in self.parameters.items():
            draft.save_array(name, array)
        draft.details |= {"shape": self.shape, "parameters": list(self.parameters)}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        shape, names = stored.manifest["shape"], stored.manifest.get("parameters")
        if names is None:
            shape = format_1_shape(shape | {"hidden": stored.manifest["settings"]["hidden"]})
            shape["predicated"] = False  # its network knows a noun best at the noun's own node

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
