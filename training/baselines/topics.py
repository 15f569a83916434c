"""Topical contexts for the count baseline: what a word is mentioned with, linked to it or not."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from funcsem.counts import low_rank_vectors, ppmi, summed
from funcsem.graphs.corpus import Corpus, Shard
from funcsem.linking.encoding import EncodedCorpus, WordGraphs
from funcsem.vocabulary import UNKNOWN, Vocabulary

_PASSAGE = 32  # a longer sentence counts as several, which keeps the pairs linear in its length
_CONTEXT_WORDS = 10_000


def _subjects(shard: Shard, vocabulary: Vocabulary) -> np.ndarray:
    """The word of each document's title, or UNKNOWN."""
    titled = shard.table("sentences", "document", "title").unique("document")
    subjects = np.full(titled["document"].to_numpy().max(initial=0) + 1, UNKNOWN)
    for document, title in titled.iter_rows():
        word = vocabulary.find(title, "n")
        subjects[document] = vocabulary.find(title.removesuffix("s"), "n") if word < 0 else word
    return subjects


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def topic_counts(graphs: WordGraphs, subjects: np.ndarray, words: int) -> sparse.coo_array:
    """How often each word has each topical context. Axes: (word, context).

    There are three blocks of contexts, each with a column for every common word: the words of its
    sentences, the words of the document about it, and the subjects of the documents that use it.

    Args:
        graphs: A shard, in a vocabulary that has its commonest words first.
        subjects: The word that each document is about, or UNKNOWN. Axes: (document,).
        words: The size of the vocabulary.
    """
    place = np.arange(len(graphs.word))
    passage = place - (place - np.searchsorted(graphs.graph, graphs.graph)) % _PASSAGE
    used = _ones(passage, graphs.word, (len(place), words)).sign()
    together = used.T.tocsr() @ used[:, :_CONTEXT_WORDS]
    together.setdiag(0)
    together.eliminate_zeros()
    subject = subjects[graphs.document]
    titled = subject != UNKNOWN
    about = _ones(subject[titled], graphs.word[titled], (words, words))
    blocks = [together, about[:, :_CONTEXT_WORDS], about.T.tocsr()[:, :_CONTEXT_WORDS]]
    return sparse.hstack(blocks, format="csr").tocoo()


def topic_vectors(corpus: Corpus, encoded: EncodedCorpus, rank: int, seed: int) -> np.ndarray:
    """PPMI of the `topic_counts` of `corpus`, in the words of `encoded`, reduced by an SVD.

    `rank` and `seed` are those of the SVD. Axes: (word, dimension).
    """
    vocabulary, words = encoded.vocabulary, len(encoded.vocabulary)

    def parts() -> Iterator[sparse.coo_array]:
        for shard, graphs in zip(corpus.shards, encoded, strict=True):
            yield topic_counts(graphs, _subjects(shard, vocabulary), words)

    counts = summed(parts(), (words, 3 * min(words, _CONTEXT_WORDS)))
    return low_rank_vectors(ppmi(counts), vocabulary.counts, rank, seed, iterations=1)
