"""Why a FoLDS model gives a word a property."""

import sys
from dataclasses import dataclass
from pathlib import Path

from eval.outcome import DEFAULT
from eval.properties.feature_names import read_name
from eval.properties.query import infer_properties
from eval.properties.words import find_concepts, find_noun
from folds.explain import Explainer, Explanation, Sighting
from funcsem.errors import unknown_name


@dataclass(frozen=True)
class PropertyExplanation:
    word: str
    feature: str
    score: float
    rank: int
    features: int  # how many were ranked
    direct: list[Sighting]  # where the corpus itself affirms or denies the feature of the word
    neighbours: list[Explanation]  # the most similar known concepts that have the feature

    def __str__(self) -> str:
        place = f"ranks {self.rank} of {self.features}, with the score {self.score:.3f}"
        lines = [f"For {self.word}, {self.feature} {place}.", ""]
        lines.append(f"What the corpus says of it:{'' if self.direct else ' nothing'}")
        lines += [f"  {seen.context}\n    {seen}" for seen in self.direct]
        names = ", ".join(neighbour.right for neighbour in self.neighbours) or "none"
        lines += ["", f"The most similar known concepts that have it: {names}"]
        return "\n".join([*lines, *(f"\n{neighbour}" for neighbour in self.neighbours)])


def explain_property(
    explainer: Explainer,
    word: str,
    feature: str,
    norms: str | Path = "mcrae",
    *,
    method: str = DEFAULT,
    top: int = 5,
) -> PropertyExplanation:
    """The evidence for one of the properties that `infer_properties` ranks."""
    vocabulary = explainer.model.vocabulary
    ranked = infer_properties(explainer.model, word, norms, method=method, top=sys.maxsize)
    ranks = {_plain(inferred.feature): rank for rank, inferred in enumerate(ranked)}
    if _plain(feature) not in ranks:
        raise unknown_name("feature", feature, (inferred.feature for inferred in ranked))
    inferred = ranked[ranks[_plain(feature)]]
    index = find_noun(vocabulary, word)
    concepts = find_concepts(vocabulary, inferred.concepts)
    return PropertyExplanation(
        vocabulary[index],
        inferred.feature,
        inferred.score,
        1 + sum(other.score > inferred.score for other in ranked),
        len(ranked),
        explainer.links(index, read_name(inferred.feature, vocabulary).links, top),
        [explainer.of_words(index, concept, top) for concept in concepts],
    )


def _plain(feature: str) -> str:
    return "_".join(feature.lower().split())
