"""Why a FoLDS model gives a word a property."""

from dataclasses import dataclass
from pathlib import Path

from eval.outcome import DEFAULT
from eval.properties.feature_names import read_name
from eval.properties.protocol import protocol_for
from eval.properties.query import infer_properties
from eval.properties.words import find_concepts, find_noun
from folds.explain import Explainer, Explanation, Sighting
from funcsem.errors import unknown_name


@dataclass(frozen=True)
class PropertyExplanation:
    word: str
    feature: str
    rank: int | None  # None if the method gives it no score
    features: int  # how many the norms have
    direct: list[Sighting]  # where the corpus itself affirms or denies the feature of the word
    neighbours: list[Explanation]  # the most similar known concepts that have the feature

    def __str__(self) -> str:
        place = f"ranks {self.rank} of {self.features}" if self.rank else "is not inferred"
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
    features = protocol_for(norms).norms.features
    spelt = {_plain(name): name for name in features}.get(_plain(feature))
    if spelt is None:
        raise unknown_name("feature", feature, features)
    ranked = infer_properties(explainer.model, word, norms, method=method, top=len(features))
    inferred = next((p for p in ranked if p.feature == spelt), None)
    index = find_noun(vocabulary, word)
    concepts = find_concepts(vocabulary, inferred.concepts if inferred else [])
    return PropertyExplanation(
        vocabulary[index],
        spelt,
        1 + sum(other.score > inferred.score for other in ranked) if inferred else None,
        len(features),
        explainer.links(index, read_name(spelt, vocabulary).links, top),
        [explainer.of_words(index, concept, top) for concept in concepts],
    )


def _plain(feature: str) -> str:
    return "_".join(feature.lower().split())
