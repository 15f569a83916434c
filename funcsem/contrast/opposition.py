"""Opposition between a model's words: the corpus's evidence, spread to near neighbours."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from funcsem.arguments import takes_words
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import Corpus
from funcsem.model import HasVectors, Model
from funcsem.space import unit_rows
from funcsem.storage import corpus_of

# These were chosen on antsyn-dev and similarity-dev.
_SPREAD = 2.0
_WEIGHT = 0.5  # of the opposition, in standard deviations of the model's similarity
_DOUBT = 3.0  # added to a word's total evidence, so that a single sighting spreads little

_SCALE_PAIRS = 2000
_LEAST_LISTED = 1.0


class Contrast:
    """How opposed the words of a model are.

    With c the evidence, u a word's unit vector, and o the sum of its opposites' vectors, each
    weighted by its normalised evidence:

        opposition(x, y) = c(x, y) + oₓ · (2u_y − uₓ) + o_y · (2uₓ − u_y)

    The last two terms spread the evidence: they say how near each word is to the other's opposites.
    So *tiny* is opposed to *big* through *small*. A word's opposition to itself is 0.

    Args:
        model: A model without vectors has c alone.
        evidence: The table of `funcsem.contrast.evidence.word_evidence` for its vocabulary.
    """

    scale = "the evidence that the words are opposites: 0 is none, and a prefix like un- gives 2"

    def __init__(self, model: Model, evidence: pl.DataFrame) -> None:
        self.model, self.vocabulary = model, model.vocabulary
        left, right, strength = (evidence[c].to_numpy() for c in ("left", "right", "strength"))
        shape = (len(self.vocabulary),) * 2
        self._direct = csr_array((strength, (left, right)), shape=shape)
        scales = (self._direct.sum(axis=1) + _DOUBT) ** -0.5
        self._normalised = csr_array(
            (strength * scales[left] * scales[right], (left, right)), shape
        )

    @takes_words(2)
    def antonymy(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The opposition of `left[i]` and `right[i]`. Axes: (pair,)."""
        if not len(left):
            return np.empty(0)
        (x, x_opposites), (y, y_opposites) = self._vectors(left), self._vectors(right)
        spread = np.vecdot(x_opposites, _SPREAD * y - x) + np.vecdot(y_opposites, _SPREAD * x - y)
        return (self._direct[left, right] + spread) * (left != right)

    @takes_words(2, paired=False)
    def matrix(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The opposition of each word in `rows` to each in `columns`. Axes: (row, column)."""
        (x, x_opposites), (y, y_opposites) = self._vectors(rows), self._vectors(columns)
        x_own, y_own = np.vecdot(x, x_opposites), np.vecdot(y, y_opposites)
        spread = _SPREAD * (x_opposites @ y.T + x @ y_opposites.T) - x_own[:, None] - y_own
        return (self._direct[rows][:, columns].toarray() + spread) * (rows[:, None] != columns)

    @takes_words(2)
    def pair_similarities(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The model's similarity of `left[i]` to `right[i]`, less opposition. Axes: (pair,)."""
        lowering = _WEIGHT * self._deviation * self.antonymy(left, right)
        return self.model.pair_similarities(left, right) - lowering

    def opposites(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """Up to `topn` opposites of `word`, each with its opposition, the strongest first."""
        index = int(self.vocabulary.indices(word))
        tags = np.array(self.vocabulary.tags)
        candidates = np.flatnonzero((np.diff(self._direct.indptr) > 0) & (tags == tags[index]))
        scores = np.full(len(tags), -np.inf)
        scores[candidates] = self.matrix([index], candidates)[0]
        scores[scores < _LEAST_LISTED] = -np.inf
        return self.model.best(scores, topn, without=[index])

    def _vectors(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """u and o of each word. Axes of both: (word, dimension)."""
        if not isinstance(self.model, HasVectors):
            return np.zeros((len(words), 0)), np.zeros((len(words), 0))
        weights = self._normalised[words]
        opposites = np.unique(weights.indices)
        own, theirs = (unit_rows(self.model.vectors(some)) for some in (words, opposites))
        return own, weights[:, opposites] @ theirs

    @cached_property
    def _deviation(self) -> float:
        """Of the model's similarity among the most contrasted pairs, which sets its scale."""
        pairs = self._direct.tocoo()
        strongest = np.argsort(-pairs.data, kind="stable")[:_SCALE_PAIRS]
        if not len(strongest):
            return 0.0
        return float(self.model.pair_similarities(pairs.row[strongest], pairs.col[strongest]).std())


def contrast_of(model: Model, corpus: str | Path | Corpus | None = None) -> Contrast:
    """The opposition of `model`'s words.

    Args:
        model: Any model. `folds` has the evidence in itself, and the others need a corpus.
        corpus: Where the evidence is counted; by default, the corpus that the model was trained on.
    """
    if isinstance(own := getattr(model, "contrast", None), Contrast):
        return own
    if corpus is None:
        if not model.stored or (found := corpus_of(model.stored)) is None:
            raise FuncsemError(
                f"Opposites are found in a corpus, and that of {model.name} is not at hand. "
                "Give one to `funcsem similar` with --corpus, or in Python to contrast_of."
            )
        corpus = found.path
    from funcsem.contrast.evidence import word_evidence

    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    return Contrast(model, word_evidence(corpus, model.vocabulary))
