"""The contexts behind a similarity or a link, with the sentences that they came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from folds import equations
from folds.model import FoldsModel
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus
from funcsem.loading import load
from funcsem.model import Model
from funcsem.progress import notice


@dataclass(frozen=True)
class Sighting:
    """One word in one context."""

    word: str
    context: str
    positive: float
    negative: float
    sentence: str | None  # one that says so, unless the corpus is not at hand

    def __str__(self) -> str:
        counts = f"{self.word} +{self.positive:.4g} -{self.negative:.4g}"
        return f"{counts}: {self.sentence}" if self.sentence else counts


@dataclass(frozen=True)
class Reason:
    context: str
    share: float  # of all that the two words have in common
    left: Sighting
    right: Sighting

    def __str__(self) -> str:
        return f"  {self.context}  ({self.share:.1%})\n    {self.left}\n    {self.right}"


@dataclass(frozen=True)
class Explanation:
    left: str
    right: str
    similarity: float
    overlaps: tuple[float, float]  # Ω(left, right), then Ω(right, left)
    angles: tuple[float, float]  # of τ in the same two directions, in degrees
    shared: list[Reason]
    opposed: list[Reason]

    def __str__(self) -> str:
        lines = [f"{self.left} and {self.right}: similarity {self.similarity:.3f}"]
        pairs = (f"{self.left}, {self.right}", f"{self.right}, {self.left}")
        for pair, overlap, angle in zip(pairs, self.overlaps, self.angles, strict=True):
            lines.append(f"Ω({pair}) = {overlap:.3f}, with τ at {angle:.1f}°")
        for heading, reasons in (("Shared", self.shared), ("Opposed", self.opposed)):
            lines += ["", f"{heading} contexts:{'' if reasons else ' none'}", *map(str, reasons)]
        return "\n".join(lines)


class Explainer:
    """`corpus` is the one that the model was trained on, if it has moved since."""

    def __init__(self, model: str | Path | Model, corpus: str | Path | None = None) -> None:
        model = model if isinstance(model, Model) else load(model)
        if not isinstance(model, FoldsModel):
            raise FuncsemError(
                f"{model.name} is not a FoLDS model, and only those keep their contexts. "
                "Train one with: funcsem train folds CORPUS --out DIR"
            )
        self.model = model
        self._corpus = _training_corpus(model, corpus)
        self._texts: dict[int, pl.Series] = {}

    def similarity(self, left: str, right: str, top: int = 5) -> Explanation:
        x, y = map(self.model.vocabulary.require, (left, right))
        return self.of_words(x, y, top)

    def of_words(self, x: int, y: int, top: int = 5) -> Explanation:
        """`similarity`, for two indices of the vocabulary."""
        if top < 1:
            raise FuncsemError(f"The number of contexts to list must be at least 1, not {top}.")
        model, pair = self.model, (np.array([x]), np.array([y]))
        shared = model.complex_vectors.pairs(*pair)
        ways = shared, shared.reversed()
        common = shared.common_mass()
        is_opposed = (equations.truth(shared.x) - 0.5) * (equations.truth(shared.y) - 0.5) < 0

        def reasons(wanted: np.ndarray) -> list[Reason]:
            found = []
            for entry in [e for e in np.argsort(-common, kind="stable") if wanted[e]][:top]:
                left, right = (self._sighting(word, shared.context[entry]) for word in (x, y))
                found.append(Reason(left.context, float(common[entry] / common.sum()), left, right))
            return found

        taus = [way.synonymy(model.scoring.weighted_angle)[0] for way in ways]
        return Explanation(
            model.vocabulary[x],
            model.vocabulary[y],
            float(model.pair_similarities(*pair)[0]),
            (float(ways[0].overlap()[0]), float(ways[1].overlap()[0])),
            (float(np.angle(taus[0], deg=True)), float(np.angle(taus[1], deg=True))),
            reasons(~is_opposed),
            reasons(is_opposed),
        )

    def links(self, word: int, links: Sequence[tuple[str, int]], top: int = 5) -> list[Sighting]:
        """Where the corpus affirms or denies any of `links` of a word, the most often first."""
        vectors = self.model.complex_vectors
        stating = self.model.evidence.contexts_of(links).nonzero()[0]
        columns = np.intersect1d(vectors.values.indices[vectors.entries(word)], stating)
        sightings = [self._sighting(word, column) for column in columns]
        return sorted(sightings, key=lambda seen: -(seen.positive + seen.negative))[:top]

    def _sighting(self, word: int, column: int) -> Sighting:
        vectors, record = self.model.complex_vectors, self.model.record
        span = vectors.entries(word)
        entry = span.start + np.searchsorted(vectors.values.indices[span], column)
        value = vectors.values.data[entry]
        count = value * record.magnitudes[entry] / abs(value)
        return Sighting(
            self.model.vocabulary[word],
            record.describe(column),
            round(float(count.real), 3),
            round(float(count.imag), 3),
            self._sentence(int(record.sources[entry])),
        )

    def _sentence(self, number: int) -> str | None:
        if self._corpus is None:
            return None
        starts = self.model.record.shard_starts
        shard = int(np.searchsorted(starts, number, side="right")) - 1
        if shard not in self._texts:
            self._texts[shard] = self._corpus.shards[shard].table("sentences", "text")["text"]
        return " ".join(self._texts[shard][number - int(starts[shard])].split()) or None


def _training_corpus(model: Model, path: str | Path | None) -> Corpus | None:
    if model.stored is None:
        return Corpus(path) if path else None
    manifest = model.stored.manifest
    try:
        corpus = Corpus(path or manifest["corpus_path"])
        if corpus.stored.checksum != manifest["corpus"]:
            raise FuncsemError(f"{corpus.path} is not the corpus that {model.name} was trained on.")
    except FuncsemError as error:
        if path:
            raise
        notice(f"No sentences are shown. {error} If the corpus has moved, give it with --corpus.")
        return None
    return corpus
