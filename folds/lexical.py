"""What a text shows of words themselves: lists, contrasts, and the subjects of articles."""

from collections.abc import Iterator

import polars as pl

from folds.contexts import ARTICLE, LISTED, OPPOSED, pack
from folds.entities import first_connected
from folds.lexicon import Index
from folds.mentions import NAME_TAG, Mentions
from folds.settings import FoldsSettings
from folds.tuples import counted, of_word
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
    if settings.articles:
        yield from _articles(mentions, words, lexicon, settings.articles)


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


def _articles(
    mentions: Mentions, words: pl.DataFrame, lexicon: Index, weight: float
) -> Iterator[pl.DataFrame]:
    """An article's subject is the word of its title, as its first sentence uses that word."""
    compounds = mentions.compounds.with_columns(
        symbol=lexicon.find(mentions.compounds)
    ).drop_nulls()
    columns = ("node", "sentence", "document", "lemma", "pos", "symbol")
    used = pl.concat([words.select(columns), compounds.select(columns)])
    title = mentions.sentences["title"].gather(used["sentence"])
    lemma = pl.col("lemma")
    titled = used.filter((lemma == title) | (lemma + "s" == title))
    subjects = titled.sort("node", "symbol").unique("document", keep="first")
    common = used.filter(pl.col("pos") != NAME_TAG).select("document", "sentence", "symbol")
    said = common.join(subjects.select("document", subject="symbol"), on="document")
    subject = pl.col("subject")
    yield said.select(of_word(subject, pack(ARTICLE, 1, 2, _symbol), counted(weight=weight)))
    yield said.select(of_word(_symbol, pack(ARTICLE, 2, 1, subject), counted(weight=weight)))
