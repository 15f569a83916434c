"""What a text shows of words themselves: lists and contrasts."""

from collections.abc import Iterator

import polars as pl

from folds.contexts import LISTED, OPPOSED, pack
from folds.settings import FoldsSettings
from folds.world.entities import first_connected
from folds.world.lexicon import Index
from folds.world.mentions import Mentions
from folds.world.tuples import counted, of_word
from funcsem.graphs.logic.lexicon import DISJUNCTIONS, LIST_COMMA, REPLACING
from funcsem.graphs.relations import ROLES

_CONTRASTING = sorted({*DISJUNCTIONS, *REPLACING, "versus"})
_LIST_REACH = 3
_symbol, _left, _right = pl.col("symbol"), pl.col("left"), pl.col("right")


def lexical_tuples(
    mentions: Mentions,
    nodes: pl.DataFrame,
    atoms: pl.DataFrame,
    lexicon: Index,
    settings: FoldsSettings,
) -> Iterator[pl.DataFrame]:
    is_word = pl.col("content") & (_symbol < lexicon.words)
    words, symbols = nodes.filter(is_word), nodes.select("sentence", pl.when(is_word).then(_symbol))
    if settings.coordination or settings.contrasts:
        conjuncts = _conjuncts(mentions, nodes)
    if settings.coordination:
        listed = _both_ways(conjuncts, symbols)
        yield listed.select(of_word(_left, pack(LISTED, 1, 2, _right), counted()))
    if settings.contrasts:
        alternatives = conjuncts.filter("contrasts").select("head", "dependent")
        opposed = _both_ways(pl.concat([alternatives, _ends_of_ranges(atoms, nodes)]), symbols)
        prefixed = words.join(lexicon.negated_stems, on="symbol")
        prefixed = prefixed.select("sentence", left="symbol", right="stem")
        opposed = pl.concat([opposed, prefixed])
        yield opposed.select(of_word(_left, pack(OPPOSED, 1, 2, _right), counted(truth=0.0)))
        yield opposed.select(of_word(_right, pack(OPPOSED, 1, 2, _right), counted()))


def _conjuncts(mentions: Mentions, nodes: pl.DataFrame) -> pl.DataFrame:
    """Each member of a list with the next few, and whether the list `contrasts` them."""
    stored, links = mentions.stored, mentions.shard.table("links", "source", "target", "role")
    is_conjunction = (stored["pos"] == "c") | (stored["lemma"] == LIST_COMMA)
    links = links.filter(is_conjunction.gather(links["source"]) & links["role"].is_in(ROLES))
    lists = first_connected(links.drop("role"), nodes.height)
    members = links.select(
        head="target",
        list=lists.gather(links["target"]),
        contrasts=stored["lemma"].gather(links["source"]).is_in(_CONTRASTING),
    ).filter(nodes["content"].gather(links["target"]))
    members = members.sort("list", "head")
    return pl.concat(
        members.with_columns(
            # Of "a, b or c", only b and c are set against each other.
            pl.col("contrasts") & (gap == 1),
            dependent=pl.col("head").shift(-gap),
        ).filter(pl.col("list") == pl.col("list").shift(-gap))
        for gap in range(1, _LIST_REACH + 1)
    )


def _ends_of_ranges(atoms: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """The two ends of "from hot to cold"."""
    prepositions = atoms.filter(pl.col("pos") == "p")
    lemmas = nodes["lemma"].gather(prepositions["node"])
    starts = prepositions.filter(lemmas == "from").select("arg1", head="arg2")
    ends = prepositions.filter(lemmas == "to").select("arg1", dependent="arg2")
    return starts.join(ends, on="arg1").drop("arg1")


def _both_ways(pairs: pl.DataFrame, symbols: pl.DataFrame) -> pl.DataFrame:
    """Pairs of nodes (`head`, `dependent`) as pairs of different words, in either order."""
    head, dependent = (symbols[pairs[end]] for end in ("head", "dependent"))
    pairs = head.select("sentence", left="symbol", right=dependent["symbol"])
    pairs = pairs.filter(_left != _right)
    return pl.concat([pairs, pairs.select("sentence", left=_right, right=_left)])
