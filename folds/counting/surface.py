"""Contexts from the order of words alone, against which logical contexts are tested."""

import polars as pl

from folds.contexts import NEIGHBOUR, OFFSETS, pack
from folds.counting.summing import summed
from folds.world.lexicon import TOKEN_TAG, Index
from folds.world.tuples import counted, of_word
from funcsem.graphs.corpus import Shard
from funcsem.graphs.relations import content_words

_sentence, _symbol = pl.col("sentence"), pl.col("symbol")


def shard_tokens(shard: Shard) -> pl.DataFrame:
    """Each `sentence`'s lemmas in text order: its tokens, or failing that its graph's words."""
    sentences = shard.table("sentences", "sentence", "lemmas").filter(pl.col("lemmas") != "")
    tokens = sentences.select("sentence", lemma=pl.col("lemmas").str.split(" "))
    nodes = shard.table("nodes")
    words = content_words(nodes).join(sentences, on="sentence", how="anti")
    words = words.sort("sentence", nodes["start"].gather(words["node"]), "node")
    both = [tokens.explode("lemma", empty_as_null=False), words.select("sentence", "lemma")]
    return pl.concat(both).with_columns(pos=pl.lit(TOKEN_TAG))


def tally_tokens(shard: Shard) -> pl.DataFrame:
    tally = shard_tokens(shard).group_by("lemma", "pos").agg(count=pl.len().cast(pl.Int64))
    return tally.with_columns(attested=pl.lit(None, pl.Int64), titled=False)


def count_surface(shard: Shard, lexicon: Index) -> pl.DataFrame:
    tokens = shard_tokens(shard)
    tokens = tokens.select("sentence", symbol=lexicon.find(tokens))
    parts = [
        tokens.with_columns(neighbour=_symbol.shift(-offset))
        .filter(_sentence == _sentence.shift(-offset))
        .drop_nulls()
        .select(of_word(_symbol, pack(NEIGHBOUR, slot, 0, pl.col("neighbour")), counted()))
        for slot, offset in enumerate(OFFSETS)
    ]
    return summed(pl.concat(parts))
