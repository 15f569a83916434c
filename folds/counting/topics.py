"""What a word is mentioned with: the other words of its sentences, and of the article about it.

These contexts are no part of equation 1. They serve the cosine, and the evidence for a property.
"""

from collections.abc import Iterator

import polars as pl

from folds.contexts import ARTICLE, DEFINITION, SENTENCE, pack
from folds.world.lexicon import Index
from folds.world.mentions import NAME_TAG, Mentions
from folds.world.tuples import counted, of_word

_PASSAGE = 32  # a longer sentence counts as several, which keeps the pairs linear in its length
_symbol, _pos, _other = pl.col("symbol"), pl.col("pos"), pl.col("other")


def topical_tuples(
    mentions: Mentions, nodes: pl.DataFrame, lexicon: Index
) -> Iterator[pl.DataFrame]:
    columns = ("node", "sentence", "document", "lemma", "pos", "symbol")
    compounds = mentions.compounds.with_columns(symbol=lexicon.find(mentions.compounds))
    pronouns = nodes.filter(pl.col("lemma") == "pron").with_columns(symbol="noun", pos=pl.lit("n"))
    used = pl.concat(
        part.select(columns) for part in (nodes.filter("content"), compounds, pronouns)
    ).filter(_symbol < lexicon.words)
    common = used.filter(_pos != NAME_TAG)
    yield _in_sentences(common)
    yield from _in_articles(common, _subjects(used, mentions))


def _in_sentences(words: pl.DataFrame) -> pl.DataFrame:
    words = words.unique(("sentence", "symbol"), keep="first").sort("node", "symbol")
    place = pl.int_range(pl.len())
    starts = pl.when(pl.col("sentence").is_first_distinct()).then(place).forward_fill()
    words = words.with_columns(passage=place - (place - starts) % _PASSAGE)
    nouns = words.filter(_pos == "n").select("passage", "sentence", "symbol")
    pairs = nouns.join(words.select("passage", other="symbol"), on="passage")
    return pairs.filter(_symbol != _other).select(
        of_word(_symbol, pack(SENTENCE, 1, 2, _other), counted())
    )


def _subjects(words: pl.DataFrame, mentions: Mentions) -> pl.DataFrame:
    """An article's subject is the word of its title, as it first uses that word."""
    title, lemma = mentions.sentences["title"].gather(words["sentence"]), pl.col("lemma")
    titled = words.filter((lemma == title) | (lemma + "s" == title))
    subjects = titled.sort("node", "symbol").unique("document", keep="first")
    return subjects.select("document", other="symbol", opening="sentence")


def _in_articles(words: pl.DataFrame, subjects: pl.DataFrame) -> Iterator[pl.DataFrame]:
    said = words.select("document", "sentence", "symbol").join(subjects, on="document")
    yield said.select(of_word(_other, pack(ARTICLE, 1, 2, _symbol), counted()))
    yield said.select(of_word(_symbol, pack(ARTICLE, 2, 1, _other), counted()))
    defining = said.filter(pl.col("sentence") == pl.col("opening"))
    yield defining.select(of_word(_other, pack(DEFINITION, 1, 2, _symbol), counted()))
