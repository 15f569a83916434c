"""FoLDS: one complex count vector a word, over the contexts of logical forms."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from folds import equations
from folds.contexts import families
from folds.evidence import Evidence
from folds.vectors import associations
from folds.vectors.complex import ComplexVectors, Shared
from folds.vectors.record import Record
from funcsem.arguments import takes_words
from funcsem.model import Model
from funcsem.space import Space
from funcsem.storage import Draft, Stored
from funcsem.vocabulary import Vocabulary

_PAIRS_AT_ONCE = 512


class Scoring(NamedTuple):
    """The settings that still matter once a model is trained."""

    weighted_angle: bool
    low_rank_score: bool


class FoldsModel(Model):
    kind = "folds"

    def __init__(
        self,
        vocabulary: Vocabulary,
        complex_vectors: ComplexVectors,
        space: Space,
        scoring: Scoring,
        open_record: Callable[[], Record],
    ) -> None:
        self.vocabulary = vocabulary
        self.complex_vectors = complex_vectors
        self.space = space
        self.scoring = scoring
        self._open_record = open_record

    @cached_property
    def record(self) -> Record:
        return self._open_record()

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.complex_vectors, self.record)

    def complex_similarity(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """sim(x, y) of equation 1, for each x in `rows` and each y in `columns`."""
        return self.complex_vectors.table(rows, columns, self._similarity).astype(np.complex128)

    def complex_cosines(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The cosine of the complex vectors themselves, with their topical contexts."""
        return self.complex_vectors.cosines(rows, columns, families(self.record.contexts))

    def similarity_matrix(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self.scoring.low_rank_score:
            return self.space.matrix(rows, columns)
        return self.complex_vectors.table(rows, columns, self._real_similarity)

    def pair_similarities(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if self.scoring.low_rank_score:
            return super().pair_similarities(left, right)
        return self._of_pairs(left, right, self._real_similarity)

    def entailment(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        """Ω(narrow, broad): the share of the narrow word's contexts that the broad one has."""
        return self._of_pairs(narrow, broad, Shared.overlap)

    def antonymy(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The angle of τ as a share of a right angle, in whichever direction it is wider."""
        return self._of_pairs(left, right, self._widest_angle) / (np.pi / 2)

    def vectors(self, words: np.ndarray) -> np.ndarray:
        return self.space.units[words]

    @takes_words(1, paired=False)
    def views(self, words: np.ndarray) -> dict[str, csr_array]:
        """The `logical` contexts of `words`, and their `associates`. Axes: (word, dimension)."""
        rows = self.complex_vectors.values[words]
        return associations.views(rows, self.record.contexts, len(self.vocabulary))

    @takes_words(1, paired=False)
    def associations(self, words: np.ndarray) -> dict[str, csr_array]:
        """How strongly `words` go with each other word, in several ways. Axes: (word, word)."""
        rows = self.complex_vectors.values[words]
        return associations.associations(rows, self.record.contexts, len(self.vocabulary))

    @property
    def inference_method(self) -> str | None:
        """The method of property inference that belongs to the model, if one does."""
        return None if self.scoring.low_rank_score else "equation-2"

    def link_evidence(self, words: np.ndarray, links: Sequence[tuple[str, int]]) -> np.ndarray:
        """0 where the world is silent, negative where it denies. `folds.evidence` lists labels."""
        return self.evidence.strength(words, links)

    def _similarity(self, shared: Shared) -> np.ndarray:
        return equations.similarity(shared.synonymy(self.scoring.weighted_angle), shared.overlap())

    def _real_similarity(self, shared: Shared) -> np.ndarray:
        """The geometric mean of the real parts of sim(x, y) and sim(y, x)."""
        return np.sqrt(self._similarity(shared).real * self._similarity(shared.reversed()).real)

    def _widest_angle(self, shared: Shared) -> np.ndarray:
        # Equation 7 shows opposition only where x is the word that has the denial.
        both = [way.synonymy(self.scoring.weighted_angle) for way in (shared, shared.reversed())]
        return np.angle(both).max(axis=0)

    def _of_pairs(
        self, left: np.ndarray, right: np.ndarray, measure: Callable[[Shared], np.ndarray]
    ) -> np.ndarray:
        blocks = [slice(s, s + _PAIRS_AT_ONCE) for s in range(0, len(left), _PAIRS_AT_ONCE)]
        measured = (measure(self.complex_vectors.pairs(left[b], right[b])) for b in blocks)
        return np.concatenate([np.empty(0), *measured])

    def save(self, draft: Draft) -> None:
        for part in (self.vocabulary, self.complex_vectors, self.space, self.record):
            part.save(draft)
        (draft.path / "scoring.json").write_text(json.dumps(self.scoring._asdict()))

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        vocabulary = Vocabulary.load(stored)
        return cls(
            vocabulary,
            ComplexVectors.load(stored),
            Space.load(stored),
            Scoring(**json.loads(stored.file("scoring.json").read_bytes())),
            lambda: Record.load(stored, len(vocabulary)),
        )
