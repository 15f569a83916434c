"""The model world of one shard, summed from entities into words."""

from typing import NamedTuple

import polars as pl

from folds.contexts import is_local, pack
from folds.counting.lexical import lexical_tuples
from folds.counting.summing import COUNTS, summed
from folds.counting.topics import topical_tuples
from folds.settings import FoldsSettings
from folds.world.entities import describe_nodes, shard_atoms
from folds.world.lexicon import Index
from folds.world.mentions import Mentions
from folds.world.tuples import EVERYTHING, entity_tuples, shared_out
from folds.world.universals import Applied, apply_universals

_word, _degree, _share = pl.col("word"), pl.col("degree"), pl.col("share")
_positive, _negative = pl.col("positive"), pl.col("negative")
_WORD_STEP = pack(1, 0) - pack(0, 0)


class Counts(NamedTuple):
    """A *pool* holds what reaches the whole corpus: the tuples of a name, or of all of a noun.

    A name's pool is numbered -1 - its symbol, and a noun's pool by its symbol.
    """

    words: pl.DataFrame  # word, context, COUNTS
    pooled: pl.DataFrame  # holder (a pool), context, COUNTS
    shares: pl.DataFrame  # word, holder (a pool), share

    @classmethod
    def without_pools(cls, words: pl.DataFrame) -> "Counts":
        shares = words.clear().select("word", holder="word", share="positive")
        return cls(words, words.clear().rename({"word": "holder"}), shares)


def count_world(
    mentions: Mentions, lexicon: Index, settings: FoldsSettings, first_node: int
) -> Counts:
    nodes = describe_nodes(mentions, lexicon, settings, first_node)
    atoms = shard_atoms(mentions, nodes, lexicon, settings)
    applied = apply_universals(entity_tuples(atoms, nodes, settings), nodes)
    predicated = _predicated(applied, lexicon)
    members = _members(predicated, applied, settings)

    tuples = _with_pools(applied, nodes, settings)
    columns = ("holder", "context", *COUNTS)
    staying = tuples.filter(pl.col("pool").is_null()).select(columns)
    if settings.mass == "entities":  # μ sums the magnitudes of whole coordinates
        staying = summed(staying, "holder")
    shares = members.join(applied.bearers, on="entity").group_by("word", "holder")
    words = shared_out(shares.agg(share=_degree.sum()), staying)
    topical = topical_tuples(mentions, nodes, lexicon) if settings.topics else ()
    words = pl.concat([words, *lexical_tuples(mentions, nodes, atoms, lexicon, settings), *topical])

    pooled = tuples.drop_nulls("pool").with_columns(holder="pool").select(columns)
    pool_shares = _pool_shares(members, predicated, nodes, settings)
    return Counts(summed(words), summed(pooled, "holder"), pool_shares)


def _noun_of(trait: pl.Expr) -> pl.Expr:
    """The symbol w of the context w(#), or null for any other context."""
    return pl.when(trait % _WORD_STEP == pack(0, 0)).then(trait // _WORD_STEP).cast(pl.Int32)


def _predicated(applied: Applied, lexicon: Index) -> pl.DataFrame:
    """The positive and negative count of each word for each entity."""
    unary = applied.tuples.filter("trait").select(
        "holder", "positive", "negative", word=_noun_of(pl.col("context"))
    )
    return (
        applied.bearers.join(unary.filter(_word < lexicon.words), on="holder")
        .group_by("entity", "word")
        .agg((_positive * _degree).sum(), (_negative * _degree).sum())
    )


def _members(predicated: pl.DataFrame, applied: Applied, settings: FoldsSettings) -> pl.DataFrame:
    """The entities that make up each word: those of which it is affirmed and never denied."""
    members = predicated.filter((_positive > 0) & (_negative == 0)).select("entity", "word")
    if settings.mass == "entities":
        entities = applied.bearers.select(pl.col("entity").unique())
        members = pl.concat([members, entities.with_columns(word=pl.lit(EVERYTHING, pl.Int32))])
    return members


def _name_pool(name: pl.Series) -> pl.Series:
    return (-1 - name).cast(pl.Int32)


def _with_pools(applied: Applied, nodes: pl.DataFrame, settings: FoldsSettings) -> pl.DataFrame:
    """The tuples, each with the `pool` that takes it out of its document, or null."""
    tuples = applied.tuples.with_columns(pool=pl.lit(None, pl.Int32))
    if settings.shared_names:
        name = _name_pool(nodes["name"].gather(tuples["entity"]))
        tuples = tuples.with_columns(
            pool=pl.when(~pl.col("universal") & ~is_local(pl.col("context"))).then(name)
        )
    if settings.pools_universals:
        leaves = pl.col("closed")
        if settings.universals == "taxonomy":
            leaves &= _noun_of(pl.col("context")).is_not_null()
        nouns = applied.atomic.select("holder", noun=_noun_of(pl.col("trait")))
        tuples = tuples.join(nouns, on="holder", how="left")
        tuples = tuples.with_columns(pool=pl.coalesce("pool", pl.when(leaves).then("noun")))
    return tuples


def _pool_shares(
    members: pl.DataFrame, predicated: pl.DataFrame, nodes: pl.DataFrame, settings: FoldsSettings
) -> pl.DataFrame:
    """How many of each word's entities bear each name, and satisfy each noun."""
    whole = pl.lit(1, pl.Float32)
    parts = [members.clear().select("word", holder="entity", share=whole)]
    if settings.shared_names:
        name = _name_pool(nodes["name"].gather(members["entity"]))
        parts.append(members.select("word", holder=name, share=whole).drop_nulls())
    if settings.pools_universals:
        satisfied = predicated.filter(_positive > 0).select(
            "entity", holder="word", degree=_positive / (_positive + _negative)
        )
        both = members.join(satisfied, on="entity")
        parts.append(both.select("word", "holder", share=_degree))
    return pl.concat(parts).group_by("word", "holder").agg(_share.sum())
