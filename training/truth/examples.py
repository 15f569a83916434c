"""True and false statements, with no labels but the corpus's own.

What the corpus says often and generally is taken as true. Near misses of those, and what it
denies, are taken as false.
"""

from collections.abc import Iterator

import numpy as np

from funcsem.truth.counts import DOES, HAVE, LINKED, LISTED
from funcsem.truth.relatives import Weighted
from funcsem.truth.signals import Triples
from funcsem.truth.values import SORTS, TruthValues

_NAME_SHARE = 0.08  # of the true statements; they would otherwise be mostly about footballers
_MOST_A_SUBJECT, _MOST_A_PROPERTY = 8, 60
_RELATION_SHARE, _HAVE_SHARE = 0.04, 0.3
_DENIED_SHARE = 0.3


def _at_most(keys: np.ndarray, limit: np.ndarray | float) -> np.ndarray:
    """Whether each key is among the first `limit` of its value."""
    order = np.argsort(keys, kind="stable")
    ranks = np.empty(len(keys), int)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return ranks < limit


class Examples:
    """Draws by `random`, from the corpus of `truth`, up to `count` true statements of each sort."""

    def __init__(self, truth: TruthValues, count: int, random: np.random.Generator) -> None:
        self.truth, self.counts, self.count, self.random = truth, truth.counts, count, random
        counts = truth.counts
        entries = np.flatnonzero((counts.general >= 1.9) | (counts.denied >= 0.9))
        self.entries = random.permutation(entries)
        codes = counts.properties[counts.keys[self.entries] // counts.words]
        self.relations, self.words = np.divmod(codes, counts.words)
        self.subjects = counts.subjects(self.entries)

    def _stated(self, sort: str) -> tuple[Triples, Triples]:
        """Those that the corpus surely affirms, and those that it only denies."""
        counts, entries, is_name = self.counts, self.entries, self.counts.is_name
        subjects, relations, words = self.subjects, self.relations, self.words
        is_usable = (
            (self.truth.sorts(relations, words) == SORTS.index(sort))
            & ((relations <= DOES) | (relations >= HAVE))
            & (self.truth.learned[subjects] > 0)
            & (is_name[subjects] | ~is_name[words])
        )
        # One definition is not enough for a noun: many articles are of albums with plain titles.
        is_sure = (counts.affirmed(entries) > (3.1 if sort == "noun" else 2.1)) & (
            (counts.strengths[entries] > 1.2)
            & (counts.denied[entries] < 0.3 * counts.general[entries])
        )
        rows = np.flatnonzero(is_usable & is_sure)
        rows = rows[_at_most(subjects[rows], np.where(is_name[subjects[rows]], 1, _MOST_A_SUBJECT))]
        rows = rows[_at_most(relations[rows] * counts.words + words[rows], _MOST_A_PROPERTY)]
        if sort == "relation":
            shares = np.where(relations[rows] == HAVE, _HAVE_SHARE, _RELATION_SHARE)
            rows = rows[_at_most(relations[rows], shares * self.count)]
        names = is_name[subjects[rows]]
        rows = rows[_at_most(names, np.where(names, _NAME_SHARE, 1) * self.count)][: self.count]
        denied = np.flatnonzero(is_usable & (counts.general[entries] == 0))
        denied = denied[: int(_DENIED_SHARE * len(rows))]
        true, false = (Triples(subjects[r], relations[r], words[r]) for r in (rows, denied))
        return true, false

    def _pick(self, choices: tuple[np.ndarray, np.ndarray], otherwise: np.ndarray) -> np.ndarray:
        words, weights = choices
        noisy = np.log(weights + 1e-12) + self.random.gumbel(size=weights.shape)
        places = np.arange(len(words)), noisy.argmax(axis=1)
        return np.where(weights[places] > 0, words[places], otherwise)

    def _related(self, relation: int, words: np.ndarray) -> Weighted:
        counts = self.counts

        def score(entries: np.ndarray, _: np.ndarray) -> np.ndarray:
            is_noun = self.truth.learned[counts.subjects(entries)] == 1
            return counts.strengths[entries] * is_noun

        return Weighted(*counts.best_subjects(relation, words, 10, score))

    def _near_misses(self, sort: str, true: Triples) -> Iterator[Triples]:
        random, relatives = self.random, self.truth.relatives
        subjects, relations, words = true
        yield true._replace(subjects=random.permutation(subjects))
        yield true._replace(words=self._pick(relatives.alternatives(words), subjects))
        tag = {"adjective": "a", "verb": "v"}.get(sort, "n")
        common = relatives.commonest(tag)[:5000]
        if len(common := common[~self.counts.is_name[common]]):
            yield true._replace(words=random.choice(common, len(words)))
        # A neighbour's neighbour is of the same broad class, and seldom shares what is distinctive.
        similar = subjects
        for _ in range(3):
            near = relatives.neighbours(similar)
            similar = self._pick((near.words, near.weights**0.1), similar)
        yield true._replace(subjects=similar)
        associates = self._pick(self._related(LINKED, subjects), words)
        yield true._replace(subjects=associates)
        if tag == "n":
            yield true._replace(subjects=words, words=subjects)
        if sort == "noun":
            yield true._replace(words=associates)
            yield true._replace(words=self._pick(relatives.neighbours(subjects), subjects))
            yield true._replace(words=self._pick(self._related(LISTED, subjects), subjects))
        if sort == "relation":
            shuffled = np.empty_like(words)
            orders = (np.lexsort((random.random(len(words)), relations)) for _ in range(2))
            shuffled[next(orders)] = words[next(orders)]
            yield true._replace(words=shuffled)

    def draw(self, sort: str) -> tuple[Triples, np.ndarray]:
        """Statements of one `sort`, and whether each is true. Axes: (statement,)."""
        true, denied = self._stated(sort)
        groups = [true, denied, *self._near_misses(sort, true)]
        triples = Triples(*map(np.concatenate, zip(*groups, strict=True)))
        rows = np.flatnonzero(triples.subjects != triples.words)
        rows = rows[np.lexsort((triples.words[rows], triples.relations[rows]))]
        return triples.take(rows), rows < len(true.words)
