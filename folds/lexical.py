"""What a text shows of words themselves: lists, contrasts, and the subjects of articles."""

from collections.abc import Iterator

import polars as pl

from folds.contexts import ARTICLE, LISTED, OPPOSED, pack
from folds.lexicon import Lexicon
from folds.mentions import NAME_TAG, Mentions
from folds.settings import FoldsSettings
from folds.tuples import counted, of_word
from funcsem.graphs.logic.lexicon import LIST_COMMA
from funcsem.graphs.relations import COORDINATION, word_links

_NEGATIVE_PREFIXES = {
    "a": "un in im il ir dis non non- anti anti-",
    "v": "un dis de",
    "n": "dis non non- anti anti-",
}
_MIN_STEM = 3
_symbol, _left, _right = pl.col("symbol"), pl.col("left"), pl.col("right")


def lexical_tuples(
    mentions: Mentions,
    nodes: pl.DataFrame,
    atoms: pl.DataFrame,
    lexicon: Lexicon,
    settings: FoldsSettings,
) -> Iterator[pl.DataFrame]:
    words = nodes.filter(pl.col("content") & (_symbol < lexicon.words))
    if settings.coordination or settings.contrasts:
        conjuncts = _conjuncts(mentions, words)
    if settings.coordination:
        listed = _both_ways(conjuncts, words)
        yield listed.select(of_word(_left, pack(LISTED, 1, 2, _right), counted()))
    if settings.contrasts:
        alternatives = conjuncts.filter(pl.col("label") == "or").drop("label")
        opposed = _both_ways(pl.concat([alternatives, _ends_of_ranges(atoms, nodes)]), words)
        prefixed = words.join(_negated_stems(lexicon), on="symbol")
        prefixed = prefixed.select("sentence", left="symbol", right="stem")
        opposed = pl.concat([opposed, prefixed])
        yield opposed.select(of_word(_left, pack(OPPOSED, 1, 2, _right), counted(truth=0.0)))
        yield opposed.select(of_word(_right, pack(OPPOSED, 1, 2, _right), counted()))
    if settings.articles:
        yield from _articles(mentions, words, lexicon, settings.articles)


def _conjuncts(mentions: Mentions, words: pl.DataFrame) -> pl.DataFrame:
    stored, links = mentions.stored, mentions.shard.table("links", "source", "target", "role")
    is_conjunction = (stored["pos"] == "c") | (stored["lemma"] == LIST_COMMA)
    pairs = word_links(stored, links.filter(is_conjunction.gather(links["source"])), words)
    return pairs.filter(pl.col("label").is_in(COORDINATION))


def _ends_of_ranges(atoms: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """The two ends of "from hot to cold"."""
    prepositions = atoms.filter(pl.col("pos") == "p")
    lemmas = nodes["lemma"].gather(prepositions["node"])
    starts = prepositions.filter(lemmas == "from").select("arg1", head="arg2")
    ends = prepositions.filter(lemmas == "to").select("arg1", dependent="arg2")
    return starts.join(ends, on="arg1").drop("arg1")


def _both_ways(pairs: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Pairs of nodes (`head`, `dependent`) as pairs of different words, in either order."""
    pairs = pairs.join(words.select("sentence", head="node", left="symbol"), on="head")
    pairs = pairs.join(words.select(dependent="node", right="symbol"), on="dependent")
    pairs = pairs.filter(_left != _right).select("sentence", "left", "right")
    return pl.concat([pairs, pairs.select("sentence", left=_right, right=_left)])


def _negated_stems(lexicon: Lexicon) -> pl.DataFrame:
    """Each word (`symbol`) that is another word (`stem`) with a negative prefix, or with -less."""
    words = lexicon.symbols.head(lexicon.words).with_columns(symbol=pl.int_range(pl.len()))
    lemma = pl.col("lemma")
    stems = words.filter(lemma.str.len_chars() >= _MIN_STEM).rename({"symbol": "stem"})
    negated = [
        stems.filter(pl.col("pos") == pos).with_columns(lemma=prefix + lemma)
        for pos, prefixes in _NEGATIVE_PREFIXES.items()
        for prefix in prefixes.split()
    ]
    full = stems.filter(lemma.str.ends_with("ful"))
    negated.append(full.with_columns(lemma.str.replace("ful$", "less")))
    return pl.concat(negated).join(words, on=("lemma", "pos")).select("symbol", "stem")


def _articles(
    mentions: Mentions, words: pl.DataFrame, lexicon: Lexicon, weight: float
) -> Iterator[pl.DataFrame]:
    """An article's subject is the word of its title, as its first sentence uses that word."""
    compounds = mentions.compounds.select("node", "lemma", symbol=lexicon.find(mentions.compounds))
    compounds = compounds.drop_nulls().join(words.drop("lemma", "symbol"), on="node")
    used = pl.concat([words, compounds.with_columns(pos=pl.lit("n"))], how="diagonal")
    title = mentions.sentences["title"].gather(used["sentence"])
    lemma = pl.col("lemma")
    titled = used.filter((lemma == title) | (lemma + "s" == title))
    subjects = titled.sort("node", "symbol").unique("document", keep="first")
    common = used.filter(pl.col("pos") != NAME_TAG).select("document", "sentence", "symbol")
    said = common.join(subjects.select("document", subject="symbol"), on="document")
    subject = pl.col("subject")
    yield said.select(of_word(subject, pack(ARTICLE, 1, 2, _symbol), counted(weight=weight)))
    yield said.select(of_word(_symbol, pack(ARTICLE, 2, 1, subject), counted(weight=weight)))
