"""The symbols of a model world: its words first, then prepositions, then other predicates."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from folds.contexts import MAX_PREPOSITIONS, MAX_SYMBOLS
from folds.mentions import NAME_TAG
from funcsem.errors import FuncsemError
from funcsem.graphs.relations import CONTENT_TAGS

SPELLING = ("lemma", "pos")
TOKEN_TAG = "token"  # a word of surface contexts, which has no part of speech
# Names and compounds are many, so they need this many times the least count of a word.
_STRICTNESS = 4
# A noun that is also a commoner name ("turkey") stays apart from it, unless the noun is so rare
# that it is likelier to be the name mistagged.
_HOMONYM_COUNT = 10
_HOMONYM_RATIO = 50

_lemma, _pos, _count = pl.col("lemma"), pl.col("pos"), pl.col("count")


@dataclass(frozen=True)
class Lexicon:
    symbols: pl.DataFrame  # lemma, pos, count: a symbol's number is its row
    words: int

    def numbered(self) -> pl.DataFrame:
        """The `symbol` of each lemma and part of speech. A name may go by its noun's."""
        table = self.symbols.select(*SPELLING, symbol=pl.int_range(pl.len()))
        names = table.filter(_pos == "n").with_columns(pos=pl.lit(NAME_TAG))
        return pl.concat([table, names.join(table, on=SPELLING, how="anti")])

    def find(self, spellings: pl.DataFrame) -> pl.Series:
        """The symbol of each row of `spellings`, or null."""
        found = spellings.select(SPELLING).join(
            self.numbered(), on=SPELLING, how="left", maintain_order="left"
        )
        return found["symbol"]


def choose_symbols(tallies: Iterable[pl.DataFrame], min_frequency: float) -> Lexicon:
    """From each shard's `lemma`, `pos`, `count`, and `attested` (null but for a compound)."""
    tally = pl.DataFrame()
    for part in tallies:
        tally = part if tally.is_empty() else pl.concat([tally, part])
        if tally.n_chunks() > 16:
            tally = _summed(tally)
    tally = _summed(tally)
    is_single = pl.col("attested").is_null()
    is_content = _pos.is_in([*CONTENT_TAGS, NAME_TAG, TOKEN_TAG])
    least = min_frequency * tally.filter(is_single & is_content)["count"].sum()

    compounds = tally.filter(
        (_count >= least)
        & (pl.col("attested") > 0)
        & (pl.col("titled") | (pl.col("attested") >= _STRICTNESS * least))
    )
    singles = _with_names_merged(tally.filter(is_single)).filter(_count >= least)
    is_word = _pos.is_in([*CONTENT_TAGS, TOKEN_TAG]) & (
        pl.col("common") + _count / _STRICTNESS >= least
    )
    symbols = pl.concat(
        [
            singles.select(*SPELLING, "count", word=is_word),
            compounds.select(*SPELLING, "count", word=True),
        ]
    )
    symbols = symbols.group_by(SPELLING).agg(_count.sum(), pl.col("word").any())
    if not symbols["word"].any():
        raise FuncsemError(
            "The corpus has no noun, verb or adjective that is frequent enough to learn. "
            "See what was read with `funcsem show`, or lower the setting min_frequency."
        )
    order = ("word", _pos == "p", "count", *SPELLING)
    symbols = symbols.sort(order, descending=[True, True, True, False, False]).head(MAX_SYMBOLS)
    return Lexicon(symbols.select(*SPELLING, "count"), int(symbols["word"].sum()))


def preposition_number(symbol: pl.Expr, lexicon: Lexicon) -> pl.Expr:
    """The `via` of a context for one of the commonest prepositions, and otherwise null."""
    number = symbol - lexicon.words + 1
    return pl.when(number.is_between(1, MAX_PREPOSITIONS)).then(number)


def _summed(tally: pl.DataFrame) -> pl.DataFrame:
    is_compound = pl.col("attested").is_not_null().alias("compound")
    return (
        tally.group_by(*SPELLING, is_compound)
        .agg(_count.sum(), pl.col("attested").sum(), pl.col("titled").any())
        .select(*SPELLING, "count", pl.when("compound").then("attested"), "titled")
        .rechunk()
    )


def _with_names_merged(singles: pl.DataFrame) -> pl.DataFrame:
    """Names become nouns, but for homonyms. `common` counts the uses that are not names."""
    nouns = singles.filter(_pos == "n").select("lemma", noun="count")
    noun = pl.col("noun").fill_null(0)
    is_name = _pos == NAME_TAG
    is_apart = (noun >= _HOMONYM_COUNT) & _count.is_between(noun, noun * _HOMONYM_RATIO)
    return (
        singles.join(nouns, on="lemma", how="left")
        .with_columns(
            pos=pl.when(is_name & ~is_apart).then(pl.lit("n")).otherwise(_pos),
            common=pl.when(is_name).then(0).otherwise(_count),
        )
        .group_by(SPELLING)
        .agg(_count.sum(), pl.col("common").sum())
    )
