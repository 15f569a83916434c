"""A shard as the lines of tokens that skip-gram reads."""

import numpy as np
import polars as pl

from funcsem.graphs.corpus import Shard
from funcsem.linking.encoding import WordGraphs


def _lines(tokens: pl.DataFrame) -> pl.Series:
    return tokens.group_by("line", maintain_order=True).agg(pl.col("token").str.join(" "))["token"]


def _graph_lemmas(shard: Shard, sentences: pl.Series) -> pl.Series:
    """The words and names of each sentence's graph, in the order of the text."""
    nodes = shard.table("nodes", "sentence", "start", "lemma", "pos", "constant")
    nodes = nodes.filter(pl.col("sentence").is_in(sentences.implode()))
    is_word, constant = pl.col("pos") != "", pl.col("constant")
    spelling = pl.when(is_word).then("lemma").otherwise(constant.str.to_lowercase())
    words = nodes.filter(is_word | (constant != "")).sort("sentence", "start", maintain_order=True)
    return _lines(words.select(line="sentence", token=spelling.str.replace_all(r"\s+", "+")))


def lemma_lines(shard: Shard) -> tuple[pl.Series, bool]:
    """The lemmas of each sentence of `shard`, and whether they had to come from its graphs."""
    sentences = shard.table("sentences", "sentence", "lemmas")
    bare = sentences["lemmas"] == ""
    lines = sentences["lemmas"].filter(~bare)
    if not bare.any():
        return lines, False
    from_graphs = _graph_lemmas(shard, sentences["sentence"].filter(bare))
    # A rare sentence of only punctuation does not make the corpus one without tokens.
    return pl.concat([lines, from_graphs]), 100 * len(from_graphs) > sentences.height


def triple_lines(graphs: WordGraphs) -> pl.Series:
    """The subject, verb and object of each of `graphs`, as their numbers in the vocabulary."""
    place = np.ones(len(graphs.word), np.int8)
    place[graphs.dependent] = 2 * graphs.label  # the labels are ARG1 (0) and ARG2 (1)
    tokens = pl.DataFrame({"line": graphs.graph, "place": place, "token": graphs.word})
    return _lines(tokens.sort("line", "place").cast({"token": pl.String}))
