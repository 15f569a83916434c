"""A word's sense in a context, as a distribution over the words that could stand for it.

With x the mean entity of a use of the word c, a substitute s has probability proportional to
t_s(x) × count(s)^φ × exp(κ × similarity(c, s)). The similarity offers words for every sense of c,
and their truth of x chooses among them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_expit, softmax

from funcsem.fds.asking.inference import Inference
from funcsem.in_context.neighbours import LIKENESS, Neighbours, relatedness
from funcsem.in_context.vectors import entry_of
from funcsem.model import Situation
from funcsem.space import Space
from funcsem.vocabulary import UNKNOWN, Vocabulary

_POWER = 2  # chosen on senses-dev and coinco-pairs-dev


@dataclass
class Senses:
    """The substitutes of each focus, by a model's `inference`, `vocabulary` and `space`."""

    inference: Inference
    vocabulary: Vocabulary
    space: Space

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.vocabulary, self.space.matrix)

    def neighbours(self, situations: Sequence[Situation]) -> list[np.ndarray]:
        """The words that are offered for each focus: others of its part of speech, and like it.

        None has a lemma that the graph has already, which would be true of the focus by its topic.
        """
        found, heads = self._neighbours.of(_foci(situations)), self._neighbours.heads
        said = (heads[[word for word in own.words if word != UNKNOWN]] for own in situations)
        paired = zip(found, said, strict=True)
        return [near[~np.isin(heads[near], lemmas)] for (near, _), lemmas in paired]

    def _logits(self, fields: np.ndarray, words: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        """The logit of the truth of each of `words[i]`, at the mean entity under `fields[i]`."""
        for entity, asked in zip(self.inference.means(fields), words, strict=True):
            yield self.inference.own_logits(np.tile(entity, (len(asked), 1)), asked.clip(0))

    def scores(
        self, situations: Sequence[Situation], words: Sequence[np.ndarray]
    ) -> list[np.ndarray]:
        """The log probability, but for a constant, of each of `words[i]` for focus i.

        It is NaN for UNKNOWN. Where a focus has no word, its context alone decides.
        """
        truths, found = self._logits(self.inference.focus_fields(situations), words), []
        for own, logits, asked in zip(_foci(situations), truths, words, strict=True):
            scores = log_expit(logits) + self._neighbours.log_weights[asked]
            if own != UNKNOWN:
                scores += LIKENESS * self.space.matrix(np.array([own]), asked)[0]
            found.append(np.where(asked == UNKNOWN, np.nan, scores))
        return found

    def distributions(
        self, situations: Sequence[Situation], others: Sequence[np.ndarray]
    ) -> list[dict[int, float]]:
        """The probability of each of the `neighbours` of focus i and of `others[i]`, best first."""
        paired = zip(self.neighbours(situations), others, strict=True)
        words, found = [np.union1d(near, more[more != UNKNOWN]) for near, more in paired], []
        for own, scores in zip(words, self.scores(situations, words), strict=True):
            order, chances = np.argsort(-scores), softmax(scores) if len(scores) else scores
            found.append(dict(zip(own[order].tolist(), chances[order].tolist(), strict=True)))
        return found

    def substitutes(
        self, situations: Sequence[Situation], among: Sequence[str] = ()
    ) -> Iterator[list[tuple[str, float]]]:
        """Each focus's distribution in words, or only at those `among` some: NaN if unknown."""
        vocabulary = self.vocabulary
        asked = {
            tag: np.array([entry_of(vocabulary, word, tag) for word in among], int)
            for tag in {"", *vocabulary.tags}
        }
        others = [asked["" if c == UNKNOWN else vocabulary.tags[c]] for c in _foci(situations)]
        for entries, found in zip(others, self.distributions(situations, others), strict=True):
            if among:
                yield list(zip(among, (found.get(e, np.nan) for e in entries), strict=True))
            else:
                yield [(vocabulary.lemmas[e].replace("+", " "), p) for e, p in found.items()]

    def relatedness(self, situations: Sequence[Situation]) -> np.ndarray:
        """The `relatedness` of each focus in the first half to that of its pair in the second.

        The word is hidden, as its own field would favour the same neighbours in every context.
        """
        near = self._neighbours.of(_foci(situations))
        fields = self.inference.focus_fields(situations, hidden=True)
        fits = list(self._logits(fields, [own.words for own in near]))
        return relatedness(near, fits, self.space.units.__getitem__, _POWER)


def _foci(situations: Sequence[Situation]) -> list[int]:
    return [situation.words[situation.focus] for situation in situations]
