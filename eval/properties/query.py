"""Asking a model for the properties of any word that it knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eval.outcome import DEFAULT
from eval.properties.metrics import highest
from eval.properties.protocol import protocol_for
from eval.properties.study import MIN_KNOWN, Study
from eval.properties.view import View
from eval.properties.words import find_concepts, find_noun
from funcsem.errors import FuncsemError
from funcsem.loading import load
from funcsem.model import Model

_REASONS = 3


@dataclass(frozen=True)
class Property:
    feature: str
    score: float  # on the method's own scale
    concepts: list[str]  # the known concepts that have it, the most similar first
    value: float | None  # what the norms say, if the word is one of their concepts

    def __str__(self) -> str:
        reason = f"like {', '.join(self.concepts)}" if self.concepts else "from the corpus alone"
        verdict = "" if self.value is None else f"\tnorms: {self.value:.2f}"
        return f"{self.score:.3f}\t{self.feature}\t{reason}{verdict}"


def infer_properties(
    model: str | Path | Model,
    word: str,
    norms: str | Path = "mcrae",
    *,
    method: str = DEFAULT,
    top: int = 10,
    peers: Sequence[str | Path | Model] = (),
) -> list[Property]:
    """The likeliest features of `word`. If it is in the norms, its own entry is held out.

    `norms` is "mcrae" or a file. `peers` are further models for the method `evidence` to ask.
    """
    if top < 1:
        raise FuncsemError(f"The number of properties to list must be at least 1, not {top}.")
    model, *others = (m if isinstance(m, Model) else load(m) for m in (model, *peers))
    if find_noun(model.vocabulary, word) < 0:
        model.vocabulary.require(word)
    protocol = protocol_for(norms)
    concepts, features, values = (
        protocol.norms.concepts,
        protocol.norms.features,
        protocol.norms.values,
    )

    def view(source: Model) -> View:
        words = find_concepts(source.vocabulary, concepts)
        return View(source, np.append(words, find_noun(source.vocabulary, word)))

    study = Study(protocol.norms, [view(source) for source in (model, *others)])
    own = np.flatnonzero(find_concepts(model.vocabulary, concepts) == study.views[0].words[-1])
    unknown = np.append(own, len(concepts))
    choice = study.choose(method, protocol.rounds[0].tuning)
    known = study.known(choice.method, unknown)
    if len(known) < MIN_KNOWN:
        raise FuncsemError(
            f"{model.name} knows {len(known)} of the {len(concepts)} concepts of {norms}, too few "
            "to infer from. Train on a larger corpus, or give norms for words that it knows."
        )
    scores = study.predict(choice.method, unknown)[-1]
    nearest = known[np.argsort(-study.views[0].similarity[-1, known], kind="stable")]
    return [
        Property(
            features[column],
            float(scores[column]),
            [concepts[row] for row in nearest[values[nearest, column] > 0][:_REASONS]],
            float(values[own, column].max()) if len(own) else None,
        )
        for column in highest(scores, top)
    ]
