"""Where a count came from: a sentence's number, packed so that the least is the best to cite.

A source is indirect if the sentence speaks of the word's entity without using the word.
"""

import numpy as np

NOWHERE = 2**32 - 1
INDIRECT = 2**31
_SENTENCE_BITS = 28  # later sentences than this can number are counted, and never cited
_BEST_LENGTH, _LENGTH_STEP, _LENGTH_GRADES = 45, 25, 8  # in characters
OBSCURE = (_LENGTH_GRADES - 1) << _SENTENCE_BITS  # the worst grade, whatever the length


def sentence_sources(lengths: np.ndarray, first: int) -> np.ndarray:
    """The sources for sentences of these `lengths`, numbered from `first`. Short ones are best."""
    numbers = first + np.arange(len(lengths))
    grades = np.abs(lengths.astype(np.int64) - _BEST_LENGTH) // _LENGTH_STEP
    sources = grades.clip(max=_LENGTH_GRADES - 1) << _SENTENCE_BITS | numbers
    return np.where(numbers < 2**_SENTENCE_BITS - 1, sources, NOWHERE).astype(np.uint32)


def sentence_of(sources: np.ndarray) -> np.ndarray:
    """The number in the corpus of each source's sentence, or -1."""
    return np.where(sources == NOWHERE, -1, sources.astype(np.int64) % 2**_SENTENCE_BITS)
