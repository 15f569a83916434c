"""How related two uses of a word are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from eval.benchmarks.base import ADDITION, ItemList, own_or_baseline
from eval.outcome import DEFAULT, Outcome
from funcsem.in_context import HasTokenRelatedness, Token
from funcsem.in_context.vectors import AddedVectors, RelatedNeighbours
from funcsem.model import HasVectors, Model


class TokenPair(NamedTuple):
    """Two tokens, and their `gold` relatedness."""

    left: Token
    right: Token
    gold: float


def answerers(model: Model, ability: type, methods: Sequence[str]) -> dict[str, tuple[str, Any]]:
    """For each of `methods` that `model` has: what it uses, and the object that has `ability`."""
    own = ("its reading of the sentence", model) if isinstance(model, ability) else None
    added = (ADDITION, AddedVectors(model)) if isinstance(model, HasVectors) else None
    return own_or_baseline(own, added, ADDITION, methods)


class TokenRelatedness(ItemList[TokenPair]):
    """Pairs of tokens, rated or labelled 0 and 1."""

    methods = (DEFAULT, ADDITION)

    def score(self, model: Model, methods: Sequence[str], peers: Sequence[Model]) -> list[Outcome]:
        """The outcome of `model` by each of `methods`. `peers` play no part."""
        ways = answerers(model, HasTokenRelatedness, methods)
        if isinstance(model, HasVectors) and not isinstance(model, HasTokenRelatedness):
            ways[DEFAULT] = "the context's relatedness to neighbours", RelatedNeighbours(model)
        return [self.outcome(method, *way) for method, way in ways.items()]

    def outcome(self, method: str, using: str, answerer: HasTokenRelatedness) -> Outcome:
        """The scores that `answerer` gives. `method` and `using` label the row."""
        left, right, gold = zip(*self.items, strict=True)
        scores = np.asarray(answerer.token_relatedness(left, right), float)
        labels = [f"{pair.left} / {pair.right}" for pair in self.items]
        metric = "auc" if {*gold} == {0, 1} else "spearman"
        return Outcome(method, metric, labels, scores, np.array(gold), notes={"using": using})
