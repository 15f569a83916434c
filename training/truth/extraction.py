"""What one shard's facts say does and does not hold of one entity, as triples of words."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from funcsem.graphs.corpus import Shard
from funcsem.graphs.fact import UNIVERSAL
from funcsem.graphs.graph import NO_NODE, PAST, PLURAL
from funcsem.graphs.logic.lexicon import KINDS
from funcsem.graphs.logic.typed import MARK
from funcsem.linking.cache import shard_relations
from funcsem.linking.relations import COORDINATION
from funcsem.truth import properties
from funcsem.truth.properties import BE, COMPOUND, DOES, HAVE, LISTED, MENTIONS, UNDERGOES

# What is a "genus of birds" or a "piece of furniture" is a bird, or furniture.
_GROUPS = ("genus", "family", "subfamily", "order", "class", "subspecies", "piece", "item")


class Source(IntEnum):
    """How a statement was made. The first are the best to cite."""

    DEFINITION = 0  # of the article's subject, in its first sentence
    GENERIC = 1  # of a whole kind, a name, or the article's subject
    EXAMPLE = 2  # "birds such as owls", "owls and other birds"
    ALTERNATIVE = 3  # "red or green"
    INDIVIDUAL = 4  # of one member of the kind, in a typed formula
    SUBKIND = 5  # of a part of the kind: "male lions have manes"
    HINTED = 6  # "birds like owls", "a bird with wings", "an oak tree"
    PARTICULAR = 7  # of some members of the kind, or on some occasion
    IMPLIED = 8  # "the bird's wing"


class ShardStatements(NamedTuple):
    """The `statements` of so many `sentences`. Their subjects and objects are rows of `lexicon`."""

    lexicon: pl.DataFrame  # lemma, pos, excess (uses as a name, less other uses)
    statements: pl.DataFrame  # subject, relation, object, source, weight, truth, sentence
    sentences: int


class _Reader:
    """Arrays over the shard's nodes have one more element, which stands for NO_NODE."""

    def __init__(self, shard: Shard) -> None:
        words, self.links = shard_relations(shard)
        nodes = shard.table("nodes", "lemma", "pos", "features", "binding", "entity", "sentence")
        self.lemmas, self.size = nodes["lemma"], nodes.height
        self._hashes = self._of_nodes(self.lemmas.hash())
        self.lexicon = words.group_by("lemma", "pos", maintain_order=True).agg(
            excess=2 * pl.col("name").sum().cast(pl.Int32) - pl.len().cast(pl.Int32)
        )
        numbered = self.lexicon.drop("excess").with_row_index("word")
        words = words.join(numbered, on=["lemma", "pos"], maintain_order="left")
        self.words = words
        self.word = self._of_words(words["word"].cast(pl.Int32), NO_NODE)
        self.noun, self.verb, self.adjective = (self._of_words(words["pos"] == t) for t in "nva")
        self.name = self._of_words(words["name"])
        self.preposition = self._of_nodes(nodes["pos"] == "p")
        self.sentence = self._of_nodes(nodes["sentence"])
        features = self._of_nodes(nodes["features"])
        self.past, self.plural = features & PAST > 0, features & PLURAL > 0
        facts = shard.table("facts").filter(pl.col("weight") > 0)
        self.node, self.arg0, self.arg1, self.arg2, self.arg3, self.restricts = (
            facts[name].to_numpy() for name in ("node", "arg0", "arg1", "arg2", "arg3", "restricts")
        )
        self.weight, self.truth = facts["weight"].to_numpy(), facts["truth"].to_numpy()
        sentences = shard.table("sentences", "document", "title")
        self.sentences = sentences.height
        self._find_topics(sentences)
        self._find_generics(nodes)

    def _of_nodes(self, column: pl.Series) -> np.ndarray:
        values = column.to_numpy()
        return np.append(values, np.zeros(1, values.dtype))

    def _of_words(self, column: pl.Series, default: int = 0) -> np.ndarray:
        values = column.to_numpy()
        spread = np.full(self.size + 1, default, values.dtype)
        spread[self.words["node"].to_numpy()] = values
        return spread

    def _spelt(self, *lemmas: str) -> np.ndarray:
        return np.isin(self._hashes, pl.Series(lemmas).hash().to_numpy(), kind="sort")

    def _marked(self, nodes: np.ndarray) -> np.ndarray:
        marks = np.zeros(self.size + 1, bool)
        marks[nodes] = True
        marks[NO_NODE] = False
        return marks

    def _find_topics(self, sentences: pl.DataFrame) -> None:
        nouns = self.lexicon.with_row_index("word").filter(pl.col("pos") == "n")
        titles = sentences.select(
            lemma=pl.col("title").str.to_lowercase().str.replace_all(" ", "+")
        )
        topics = titles.join(nouns, on="lemma", how="left", maintain_order="left")["word"]
        self.topic = topics.cast(pl.Int32).fill_null(NO_NODE).to_numpy()[self.sentence]
        self.is_topic = (self.word == self.topic) & self.noun
        self.opening = sentences["document"].is_first_distinct().to_numpy()[self.sentence]

    def _find_generics(self, nodes: pl.DataFrame) -> None:
        entity = self._of_nodes(nodes["entity"])
        antecedent = np.where(self._spelt("pron"), entity, np.arange(self.size + 1))
        universal = (self._of_nodes(nodes["binding"]) == UNIVERSAL)[antecedent]
        narrowed = self._marked(self.restricts[self.node != self.restricts])
        narrowed |= self._marked(self.arg1[self._spelt("compound")[self.node]])
        narrowed = narrowed[antecedent]
        whole = universal | self.is_topic | self.name
        self.source = np.select(
            [whole & narrowed, self.is_topic & self.opening, whole],
            [Source.SUBKIND, Source.DEFINITION, Source.GENERIC],
            Source.PARTICULAR,
        ).astype(np.int8)

    def _stated(
        self,
        facts: np.ndarray,
        subjects: np.ndarray,
        relation: str | pl.Series,
        objects: np.ndarray,
        source: Source | None = None,
    ) -> pl.DataFrame:
        """The statements of the facts numbered `facts`, between two nodes each."""
        is_passing = self.past[self.node[facts]] & ~self.name[subjects]
        is_passing |= self.restricts[facts] != NO_NODE
        sources = np.where(is_passing, Source.PARTICULAR, self.source[subjects])
        frame = pl.DataFrame(
            {
                "subject": self.word[subjects],
                "object": self.word[objects],
                "source": (sources if source is None else np.full(len(facts), source)),
                "weight": self.weight[facts],
                "truth": self.truth[facts],
                "sentence": self.sentence[self.node[facts]],
            },
            schema_overrides={"source": pl.Int8},
        )
        named = pl.lit(relation) if isinstance(relation, str) else relation
        return frame.with_columns(relation=named).filter(self.noun[subjects])

    def kinds(self) -> Iterator[pl.DataFrame]:
        node, arg0, arg1, arg2 = self.node, self.arg0, self.arg1, self.arg2
        # "A kind of bird" says bird and not kind, and "the wing of a bird" is no kind at all.
        said = np.flatnonzero(
            self.noun[node]
            & ~self.name[node]
            & (arg0 != node)
            & ~self._spelt(*KINDS, *_GROUPS)[node]
        )
        yield self._stated(said, arg0[said], BE, node[said])
        is_group = self._marked(arg0[self._spelt(*_GROUPS)[node] & (arg0 != node)])
        said = np.flatnonzero(self._spelt("of")[node] & is_group[arg1] & ~self.name[arg2])
        said = said[self.noun[arg2[said]]]
        yield self._stated(said, arg1[said], BE, arg2[said])
        is_class = self.noun[arg1] & ~self.name[arg1]
        for source, lemmas in (
            (Source.EXAMPLE, ("such+as",)),
            (Source.HINTED, ("like", "include", "including", "especially")),
        ):
            said = np.flatnonzero(self._spelt(*lemmas)[node] & is_class)
            if source is Source.HINTED:
                said = said[self.plural[arg1[said]]]
            yield self._stated(said, arg2[said], BE, arg1[said], source)

    def predications(self) -> Iterator[pl.DataFrame]:
        node, arg1, arg2, arg3 = self.node, self.arg1, self.arg2, self.arg3
        is_verb = self.verb[node]
        said = np.flatnonzero(self.adjective[node] | is_verb)
        yield self._stated(said, arg1[said], DOES, node[said])
        said = np.flatnonzero(is_verb)
        yield self._stated(said, arg2[said], UNDERGOES, node[said])
        said = np.flatnonzero(is_verb & self.noun[arg2])
        yield self._stated(said, arg1[said], self.lemmas.gather(node[said]), arg2[said])
        said = np.flatnonzero(is_verb & self.noun[arg3])
        verbs = self.lemmas.gather(node[said])
        names = {verb: properties.third_argument(verb) for verb in verbs.unique()}
        yield self._stated(said, arg2[said], verbs.replace(names), arg3[said])

    def prepositions(self) -> Iterator[pl.DataFrame]:
        node, arg1, arg2 = self.node, self.arg1, self.arg2
        is_phrase = self.preposition[node] & self.noun[arg2]
        said = np.flatnonzero(is_phrase & self.noun[arg1])
        yield self._stated(said, arg1[said], self.lemmas.gather(node[said]), arg2[said])
        # The subject of "eaten in Italy" is what is eaten, and that of "lives in Italy" who lives.
        verbs = np.flatnonzero(self.verb[node] | self.adjective[node])
        events = pl.DataFrame({"event": node[verbs], "fact": verbs})
        phrases = pl.DataFrame({"event": arg1[is_phrase], "phrase": np.flatnonzero(is_phrase)})
        joined = events.join(phrases, on="event", maintain_order="left_right")
        said, phrase = joined["fact"].to_numpy(), joined["phrase"].to_numpy()
        subjects = np.where(arg2[said] == NO_NODE, arg1[said], arg2[said])
        pairs = self.lemmas.gather(node[said]) + "\0" + self.lemmas.gather(node[phrase])
        names = {p: properties.verb_with_preposition(*p.split("\0", 1)) for p in pairs.unique()}
        yield self._stated(said, subjects, pairs.replace(names), arg2[phrase])
        for lemmas, relation, whole, part, source in (
            (("with", "without"), HAVE, arg1, arg2, Source.HINTED),
            (("of", "poss"), HAVE, arg2, arg1, Source.IMPLIED),
            (("compound", "compound_name"), COMPOUND, arg1, arg2, Source.HINTED),
        ):
            said = np.flatnonzero(self._spelt(*lemmas)[node] & self.noun[part])
            yield self._stated(said, whole[said], relation, part[said], source)

    def _unlinked(
        self, subjects: np.ndarray, relation: str, nodes: np.ndarray, source: Source | np.ndarray
    ) -> pl.DataFrame:
        """Statements that rest on no fact. `subjects` are words."""
        return pl.DataFrame({"subject": subjects, "object": self.word[nodes]}).with_columns(
            source=pl.Series(np.broadcast_to(source, len(nodes)), dtype=pl.Int8),
            weight=pl.lit(1, pl.Float32),
            truth=pl.lit(1, pl.Float32),
            sentence=self.sentence[nodes],
            relation=pl.lit(relation),
        )

    def lists(self) -> Iterator[pl.DataFrame]:
        pairs = self.links.filter(pl.col("label").is_in(COORDINATION))
        first, second = pairs["head"].to_numpy(), pairs["dependent"].to_numpy()
        is_wider = self._marked(self.arg1[self._spelt("other")[self.node]])[second]
        is_wider &= self.noun[first] & self.noun[second]
        yield self._unlinked(self.word[first[is_wider]], BE, second[is_wider], Source.EXAMPLE)
        source = np.where(pairs["label"] == "or", Source.ALTERNATIVE, Source.PARTICULAR)[~is_wider]
        first, second = first[~is_wider], second[~is_wider]
        yield self._unlinked(self.word[first], LISTED, second, source)
        yield self._unlinked(self.word[second], LISTED, first, source)

    def mentions(self) -> Iterator[pl.DataFrame]:
        nodes = np.flatnonzero((self.topic != NO_NODE) & (self.word != NO_NODE))
        source = np.where(self.opening[nodes], Source.DEFINITION, Source.PARTICULAR)
        yield self._unlinked(self.topic[nodes], MENTIONS, nodes, source)

    def typed_sentences(self) -> np.ndarray:
        return self.sentence[self._spelt(MARK)]


def _with_individuals(
    statements: pl.DataFrame, typed: np.ndarray, names: np.ndarray
) -> pl.DataFrame:
    """In formulae, what holds of a constant holds of one member of its first kind."""
    is_typed, source = pl.col("sentence").is_in(typed), pl.col("source")
    individual = pl.lit(Source.INDIVIDUAL.value, pl.Int8)
    statements = statements.with_columns(
        source=pl.when(is_typed & (source == Source.PARTICULAR)).then(individual).otherwise(source)
    )
    said = statements.filter(is_typed)
    kinds = said.filter(pl.col("subject").is_in(names), relation=BE, truth=1, weight=1)
    kinds = kinds.unique("subject", keep="first")
    ends = pl.col("subject", "object")
    of_kinds = said.filter(pl.any_horizontal(ends.is_in(kinds["subject"].implode()))).with_columns(
        ends.replace(kinds["subject"], kinds["object"]), source=individual
    )
    return pl.concat([statements, of_kinds])


def shard_statements(shard: Shard, only_kinds: bool = False) -> ShardStatements:
    """What `shard` says of nouns and names, or with `only_kinds` just what they are."""
    reader = _Reader(shard)
    parts = [reader.kinds, reader.lists]
    if not only_kinds:
        parts += [reader.predications, reader.prepositions, reader.mentions]
    statements = pl.concat(frame for part in parts for frame in part())
    statements = statements.filter(pl.col("object") != NO_NODE)
    if only_kinds:
        statements = statements.filter(relation=BE)
    if len(typed := reader.typed_sentences()):
        statements = _with_individuals(statements, typed, reader.word[reader.name])
    return ShardStatements(reader.lexicon, statements, reader.sentences)
