"""Quoting a sentence for a word, and saying what in it stands for that word."""

from functools import cache

import polars as pl

from funcsem.graphs.corpus import Corpus
from funcsem.linking.relations import content_words

Citation = tuple[str | None, str | None]  # a `Occurrence`'s sentence and mention
_NODE_COLUMNS = ("lemma", "pos", "sense", "constant", "sentence", "entity", "start", "end")


class Sentences:
    """The sentences of a corpus, read a shard at a time."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._tables = cache(self._read)

    def cite(self, shard: int, sentence: int, lemma: str) -> Citation:
        """A sentence that uses `lemma`, or has a pronoun or other mention that refers to it.

        A sentence whose link to the word is any longer than that is not quoted.
        """
        texts, nodes = self._tables(shard)
        text, own = texts[sentence], nodes.filter(pl.col("sentence") == sentence)
        quoted = " ".join(text.split()) or None
        # A compound's or a whole name's last word is the node that its contexts are about.
        spellings = [lemma, lemma.rpartition("+")[2]]
        if _spelt(own, spellings).height:
            return quoted, None
        chains = nodes.filter(pl.col("entity").is_in(own["entity"].implode()))
        mentions = own.filter(pl.col("entity").is_in(_spelt(chains, spellings)["entity"].implode()))
        for start, end in mentions.filter(pl.col("start") >= 0).select("start", "end").iter_rows():
            return quoted, text[start:end].strip(" .,;:!?")
        return None, None

    def _read(self, number: int) -> tuple[pl.Series, pl.DataFrame]:
        shard = self._corpus.shards[number]
        return shard.table("sentences", "text")["text"], shard.table("nodes", *_NODE_COLUMNS)


def _spelt(nodes: pl.DataFrame, lemmas: list[str]) -> pl.DataFrame:
    """Those of `nodes` that are themselves a use of one of `lemmas`."""
    words = content_words(nodes.with_columns(entity=pl.int_range(pl.len(), dtype=pl.Int32)))
    return nodes[words.filter(pl.col("lemma").is_in(lemmas))["node"]]
