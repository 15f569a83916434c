"""A shard's nodes as spellings of symbols, and the compounds that neighbouring nodes make."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from funcsem.graphs.corpus import Shard
from funcsem.graphs.relations import content_words

NAME_TAG = "name"
_NODE_COLUMNS = ("lemma", "pos", "sense", "constant", "start", "end", "sentence")
# The logic reads "without" as a denied "with".
_RESPELT = {"without": "with"}

_lemma, _pos = pl.col("lemma"), pl.col("pos")


def as_lemma(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[\s_]+", "+")


def row_of(nodes: pl.Series, count: int) -> pl.Series:
    """For each of `count` nodes, its first place in `nodes`, or null. Quicker than a join."""
    rows = np.full(count, -1, np.int32)
    rows[nodes.to_numpy()[::-1]] = np.arange(len(nodes))[::-1]
    return pl.Series(rows).set(pl.Series(rows < 0), None)


def _whole_names(nodes: pl.DataFrame) -> pl.Series:
    """For the last of each run of names in the text, all their words. Otherwise null."""
    names = nodes.filter(pl.col("name") & (pl.col("start") >= 0)).sort("sentence", "start")
    follows = (pl.col("start") == pl.col("end").shift() + 1) & (pl.col("sentence").diff() == 0)
    runs = names.group_by(run=(~follows).fill_null(True).cum_sum()).agg(
        pl.col("node").last(), pl.col("word").str.join("+")
    )
    return runs["word"].gather(row_of(runs["node"], nodes.height))


@dataclass(frozen=True)
class Mentions:
    shard: Shard
    whole_names: bool = False  # spell the last word of "Lake Erie" as lake+erie

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """`document`, `text`, and the `title` as a lemma, without a sense in brackets."""
        table = self.shard.table("sentences", "document", "title", "text")
        return table.with_columns(as_lemma(pl.col("title").str.replace(r"\s*\(.*", "")))

    @cached_property
    def facts(self) -> pl.DataFrame:
        return self.shard.table("facts")

    @cached_property
    def stored(self) -> pl.DataFrame:
        return self.shard.table("nodes", *_NODE_COLUMNS, "binding", "entity")

    @cached_property
    def nodes(self) -> pl.DataFrame:
        """The stored nodes, with a name's spelling as its lemma, and `content` for a word."""
        nodes = self.stored.with_columns(node=pl.int_range(pl.len(), dtype=pl.Int32))
        words = content_words(nodes.with_columns(entity="node"))
        rows = row_of(words["node"], nodes.height)
        nodes = nodes.with_columns(words["name"].gather(rows), word=words["lemma"].gather(rows))
        if self.whole_names:
            nodes = nodes.with_columns(word=pl.coalesce(_whole_names(nodes), "word"))
        return nodes.select(
            "node",
            "start",
            "end",
            "sentence",
            "binding",
            "entity",
            lemma=pl.coalesce("word", _lemma.replace(_RESPELT)),
            pos=pl.when("name")
            .then(pl.lit(NAME_TAG))
            .when(pl.col("word").is_not_null() | (_pos == "p"))
            .then(_pos)
            .otherwise(pl.lit("")),
            content=pl.col("word").is_not_null(),
            document=self.sentences["document"].gather(nodes["sentence"]),
        )

    @cached_property
    def compounds(self) -> pl.DataFrame:
        """Each noun with the word written just before it, however the parser joined the two.

        One use is `attested` if it looks like a compound: its head is a common noun, and its
        modifier a noun or an -ing form whose object it is not, or the two are the document's title.
        """
        words = self.nodes.filter(pl.col("content") & (pl.col("start") >= 0))
        words = words.sort(pl.col("sentence").cast(pl.Int64) * 2**31 + pl.col("start"))
        modifier, head = words.head(-1), words.tail(-1)
        adjacent = (
            (head["sentence"] == modifier["sentence"])
            & (head["start"] == modifier["end"] + 1)
            & head["pos"].is_in(["n", NAME_TAG])
        )
        modifier, head = modifier.filter(adjacent), head.filter(adjacent)
        sentences = self.sentences[head["sentence"]]
        length = modifier["end"] - modifier["start"]
        facts = row_of(self.facts["node"], self.nodes.height).gather(modifier["node"])
        pairs = head.with_columns(
            written=sentences["text"].str.slice(modifier["start"], length).str.to_lowercase(),
            first=modifier["lemma"],
            first_pos=modifier["pos"],
            object=self.facts["arg2"].gather(facts),
            common=_pos == "n",
            title=sentences["title"],
        )
        is_participle = pl.col("written").str.contains(r"^\w+(ing|ed)$")
        first = pl.when(is_participle).then("written").otherwise("first")
        lemma = pl.concat_str(first, _lemma, separator="+")
        is_attributive = pl.col("written").str.ends_with("ing") & (
            pl.col("object") != pl.col("node")
        )
        titled = pl.col("common") & (lemma == pl.col("title"))
        looks_right = pl.col("common") & ((pl.col("first_pos") == "n") | is_attributive)
        return pairs.select(
            "node",
            "sentence",
            "document",
            lemma=lemma,
            pos=pl.lit("n"),
            attested=(titled | looks_right).fill_null(False),
            titled=titled,
        )

    def tally(self) -> pl.DataFrame:
        """How often each predicate and each possible compound occurs."""
        has_fact = row_of(self.facts["node"], self.nodes.height).is_not_null()
        used = self.nodes.select("lemma", "pos").filter(has_fact)
        singles = used.group_by("lemma", "pos").agg(count=pl.len().cast(pl.Int64))
        compounds = self.compounds.group_by("lemma", "pos").agg(
            pl.len().cast(pl.Int64).alias("count"),
            pl.col("attested").sum().cast(pl.Int64),
            pl.col("titled").any(),
        )
        return pl.concat([singles, compounds], how="diagonal")
