"""The symbols of a model world: its words first, then prepositions, then other predicates."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from folds.contexts import MAX_PREPOSITIONS, MAX_SYMBOLS
from folds.settings import FoldsSettings
from folds.world.mentions import NAME_TAG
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
_NEGATIVE_PREFIXES = {"a": "un in im il ir dis non anti", "v": "un dis de", "n": "dis non anti"}
_MIN_STEM = 3
_MIN_PENDING = 2_000_000

_lemma, _pos, _count = pl.col("lemma"), pl.col("pos"), pl.col("count")


@dataclass(frozen=True)
class Lexicon:
    symbols: pl.DataFrame  # lemma, pos, count: a symbol's number is its row
    words: int

    def index(self) -> "Index":
        table = self.symbols.select(*SPELLING, symbol=pl.int_range(pl.len()))
        # A name that is not listed apart goes by the noun of its spelling.
        names = table.filter(_pos == "n").with_columns(pos=pl.lit(NAME_TAG))
        both = pl.concat([table, names]).unique(SPELLING, keep="first")
        both = both.select("symbol", digest=_digest(both)).sort("digest")
        stems = _negated_stems(table.head(self.words))
        return Index(self.words, both["digest"].to_numpy(), both["symbol"].to_numpy(), stems)


@dataclass(frozen=True)
class Index:
    """A lexicon as each task needs it: small to send, and quick to search."""

    words: int
    digests: np.ndarray
    symbols: np.ndarray
    negated_stems: pl.DataFrame  # each `symbol` that negates a `stem`, as unhappy does happy

    def find(self, spellings: pl.DataFrame) -> pl.Series:
        """The symbol of each row of `spellings`, or null."""
        known = pl.DataFrame({"digest": self.digests, "symbol": self.symbols})
        asked = pl.DataFrame({"digest": _digest(spellings)})
        return asked.join(known, on="digest", how="left", maintain_order="left")["symbol"]

    def preposition_number(self, symbol: pl.Expr) -> pl.Expr:
        """The `via` of a context for one of the commonest prepositions, and otherwise null."""
        number = symbol - self.words + 1
        return pl.when(number.is_between(1, MAX_PREPOSITIONS)).then(number)


def _digest(spellings: pl.DataFrame) -> pl.Series:
    return spellings["lemma"].hash(1) ^ spellings["pos"].hash(2)


def _negated_stems(words: pl.DataFrame) -> pl.DataFrame:
    stems = words.filter(_lemma.str.len_chars() >= _MIN_STEM).rename({"symbol": "stem"})
    negated = [
        stems.filter(_pos == pos).with_columns(lemma=prefix + _lemma)
        for pos, prefixes in _NEGATIVE_PREFIXES.items()
        for prefix in prefixes.split()
    ]
    full = stems.filter(_lemma.str.ends_with("ful"))
    negated.append(full.with_columns(_lemma.str.replace("ful$", "less")))
    return pl.concat(negated).join(words, on=SPELLING).select("symbol", "stem")


def choose_symbols(tallies: Iterable[pl.DataFrame], settings: FoldsSettings) -> Lexicon:
    """From each shard's `lemma`, `pos`, `count`, and `attested` (null but for a compound)."""
    parts: list[pl.DataFrame] = []
    for part in tallies:
        parts.append(part)
        if sum(map(len, parts[1:])) > max(len(parts[0]), _MIN_PENDING):
            parts = [_summed(pl.concat(parts))]
    tally = _summed(pl.concat(parts))
    is_single = pl.col("attested").is_null()
    is_content = _pos.is_in([*CONTENT_TAGS, NAME_TAG, TOKEN_TAG])
    least = settings.min_frequency * int(tally.filter(is_single & is_content)["count"].sum())

    compounds = tally.filter(
        (_count >= max(least, settings.min_count))
        & (pl.col("attested") > 0)
        & (pl.col("titled") | (pl.col("attested") >= _STRICTNESS * least))
    )
    singles = _with_names_merged(tally.filter(is_single), settings.names_are_constants)
    singles = singles.filter(_count >= least)
    is_word = (
        _pos.is_in([*CONTENT_TAGS, TOKEN_TAG])
        & (_count >= settings.min_count)
        & (pl.col("common") + _count / _STRICTNESS >= least)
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
            "See what was read with `funcsem show`, or lower min_count and min_frequency."
        )
    order = ("word", _pos == "p", "count", *SPELLING)
    symbols = symbols.sort(order, descending=[True, True, True, False, False]).head(MAX_SYMBOLS)
    return Lexicon(symbols.select(*SPELLING, "count"), int(symbols["word"].sum()))


def _summed(tally: pl.DataFrame) -> pl.DataFrame:
    is_compound = pl.col("attested").is_not_null().alias("compound")
    return (
        tally.group_by(*SPELLING, is_compound)
        .agg(_count.sum(), pl.col("attested").sum(), pl.col("titled").any())
        .select(*SPELLING, "count", pl.when("compound").then("attested"), "titled")
    )


def _with_names_merged(singles: pl.DataFrame, constants: bool) -> pl.DataFrame:
    """Names become nouns, but for homonyms. `common` counts the uses that are not names."""
    nouns = singles.filter(_pos == "n").select("lemma", noun="count")
    noun = pl.col("noun").fill_null(0)
    is_name = _pos == NAME_TAG
    is_apart = _count <= noun * _HOMONYM_RATIO
    if not constants:  # a constant would bring the noun all that the corpus says of its bearer
        is_apart &= (noun >= _HOMONYM_COUNT) & (_count >= noun)
    return (
        singles.join(nouns, on="lemma", how="left")
        .with_columns(
            pos=pl.when(is_name & ~is_apart).then(pl.lit("n")).otherwise(_pos),
            common=pl.when(is_name).then(0).otherwise(_count),
        )
        .group_by(SPELLING)
        .agg(_count.sum(), pl.col("common").sum())
    )
