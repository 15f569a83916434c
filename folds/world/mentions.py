"""A shard's nodes as spellings of symbols, and the compounds that neighbouring nodes make."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from folds.settings import FoldsSettings
from funcsem.arrays import NONE, first_rows, groups, in_order, look_up, run_starts
from funcsem.graphs.corpus import Shard
from funcsem.graphs.fact import UNIVERSAL
from funcsem.linking.relations import conjunct_pairs, content_words

NAME_TAG = "name"
_PREDICATE = ("lemma", "pos", "sense", "constant")
# The logic reads "without" as a denied "with".
_RESPELT = {"without": "with"}
_lemma, _pos = pl.col("lemma"), pl.col("pos")


class Tag(IntEnum):
    """What kind of predicate a node has. Those up to NAME are content words."""

    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    NAME = 3
    PREPOSITION = 4
    PRONOUN = 5
    OTHER = 6


_TAGS = {"n": Tag.NOUN, "v": Tag.VERB, "a": Tag.ADJECTIVE, NAME_TAG: Tag.NAME, "p": Tag.PREPOSITION}


class Mentions(NamedTuple):
    """All that the model world needs of a shard but its facts, with no strings."""

    digests: np.ndarray  # of each distinct spelling
    spelling: np.ndarray  # for each node, as are the next five
    tag: np.ndarray
    sentence: np.ndarray
    universal: np.ndarray
    antecedent: np.ndarray
    titled: np.ndarray  # whether it is the word of its document's title
    documents: np.ndarray  # for each sentence, as is the next
    lengths: np.ndarray  # in characters
    compound_heads: np.ndarray  # for each possible compound, as are the next two
    compound_spelling: np.ndarray
    compound_titled: np.ndarray
    first_conjuncts: np.ndarray  # for each pair of nodes in one list, as is the next
    second_conjuncts: np.ndarray


def digest(spellings: pl.DataFrame) -> np.ndarray:
    """A 64-bit hash of each row's `lemma` and `pos`."""
    return (spellings["lemma"].hash(1) ^ spellings["pos"].hash(2)).to_numpy()


def find_mentions(shard: Shard, settings: FoldsSettings) -> tuple[Mentions, pl.DataFrame]:
    """The shard's mentions, and its tally for `choose_symbols`."""
    stored = shard.table("nodes", *_PREDICATE, "start", "end", "sentence", "binding", "entity")
    facts = shard.table("facts", "node", "arg2")
    sentences = shard.table("sentences", "document", "title", "text")
    spellings, spelling = _spellings(stored, settings.names_are_constants)
    tags = _pos.replace_strict(
        {pos: int(tag) for pos, tag in _TAGS.items()}, default=int(Tag.OTHER)
    )
    tags = pl.when((_lemma == "pron") & (_pos == "")).then(int(Tag.PRONOUN)).otherwise(tags)
    tag = spellings.select(tags.cast(pl.UInt8)).to_series().to_numpy()[spelling]

    fact = first_rows(facts["node"].to_numpy(), stored.height)
    objects = look_up(facts["arg2"].to_numpy(), fact)
    compounds = _compounds(stored, spellings["lemma"], spelling, tag, objects, sentences["text"])
    heads, sentence = compounds["node"].to_numpy(), stored["sentence"].to_numpy()
    titles = _title_digests(sentences)[sentence]
    compound_titled = _is_title(compounds["lemma"], np.arange(len(heads)), titles[heads])
    titled = pl.Series(compound_titled & (tag[heads] == Tag.NOUN))
    compounds = compounds.select(
        "lemma", pos=pl.lit("n"), count=pl.lit(1, pl.Int64), attested="looks_right", titled=titled
    ).with_columns(attested=(pl.col("attested") | pl.col("titled")).cast(pl.Int64))
    singles = spellings.with_columns(
        count=np.bincount(spelling[fact != NONE], minlength=len(spellings))
    )
    tally = pl.concat([singles, compounds], how="diagonal")
    tally = tally.with_columns(digest=digest(tally))

    listed = [np.empty(0, np.int32)] * 2
    if settings.coordination:
        words = pl.DataFrame({"node": np.flatnonzero(tag <= Tag.NAME).astype(np.int32)})
        pairs = conjunct_pairs(stored, shard.table("links", "source", "target", "role"), words)
        listed = [pairs[end].to_numpy() for end in ("head", "dependent")]
    mentions = Mentions(
        tally["digest"].to_numpy(),
        spelling.astype(np.int32),
        tag,
        sentence,
        stored["binding"].to_numpy() == UNIVERSAL,
        stored["entity"].to_numpy(),
        _is_title(spellings["lemma"], spelling, titles),
        sentences["document"].to_numpy(),
        sentences["text"].str.len_bytes().to_numpy(),
        heads,
        np.arange(len(spellings), len(tally), dtype=np.int32),
        compound_titled,
        *listed,
    )
    # Most pairs that end in a name are parts of a longer name, and are too many to tally.
    is_tallied = np.append(singles["count"].to_numpy() > 0, tag[heads] == Tag.NOUN)
    return mentions, tally.filter(is_tallied)


def _distinct(rows: pl.DataFrame, digests: np.ndarray) -> tuple[pl.DataFrame, np.ndarray]:
    """One of `rows` for each digest, and which of those each row is."""
    distinct, numbers = groups(digests)
    return rows[first_rows(numbers, len(distinct))], numbers


def _spellings(stored: pl.DataFrame, whole_names: bool) -> tuple[pl.DataFrame, np.ndarray]:
    """The distinct spellings (`lemma`, `pos`), and the number of each node's."""
    hashes = (stored[name].hash(seed).to_numpy() for seed, name in enumerate(_PREDICATE))
    predicates, numbers = _distinct(stored.select(_PREDICATE), np.bitwise_xor.reduce(list(hashes)))
    own = pl.int_range(pl.len(), dtype=pl.Int32)
    words = content_words(predicates.with_columns(sentence=own, entity=own))
    rows = pl.Series(first_rows(words["node"].to_numpy(), len(predicates))).replace(NONE, None)
    predicates = predicates.with_columns(
        words["name"].gather(rows), word=words["lemma"].gather(rows)
    )
    spellings = predicates.select(
        lemma=pl.coalesce("word", _lemma.replace(_RESPELT)),
        pos=pl.when("name")
        .then(pl.lit(NAME_TAG))
        .when(pl.col("word").is_not_null() | (_pos == "p"))
        .then(_pos)
        .otherwise(pl.lit("")),
    )
    if whole_names:
        names = _in_text_order(stored, (spellings["pos"] == NAME_TAG).to_numpy()[numbers])
        run = np.cumsum(np.append(True, ~_adjacent(stored, names[:-1], names[1:])))[: len(names)]
        parts = spellings[numbers[names]].with_columns(run=run, node=names)
        whole = parts.group_by("run").agg(_lemma.str.join("+"), pl.col("pos", "node").last())
        numbers[whole["node"]] = len(spellings) + np.arange(len(whole))
        spellings = pl.concat([spellings, whole.select("lemma", "pos")])
    spellings, merged = _distinct(spellings, digest(spellings))
    return spellings, merged[numbers]


def _in_text_order(stored: pl.DataFrame, wanted: np.ndarray) -> np.ndarray:
    """The `wanted` nodes that have a place in the text."""
    sentence, start = (stored[name].to_numpy() for name in ("sentence", "start"))
    nodes = np.flatnonzero(wanted & (start >= 0))
    return nodes[in_order(sentence[nodes].astype(np.int64) * 2**31 + start[nodes])[1]]


def _adjacent(stored: pl.DataFrame, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sentence, start, end = (stored[name].to_numpy() for name in ("sentence", "start", "end"))
    return (sentence[first] == sentence[second]) & (start[second] == end[first] + 1)


def _compounds(
    stored: pl.DataFrame,
    lemmas: pl.Series,
    spelling: np.ndarray,
    tag: np.ndarray,
    objects: np.ndarray,
    texts: pl.Series,
) -> pl.DataFrame:
    """Each noun (`node`) with the word written just before it, however the parser joined the two.

    One use `looks_right` if its head is a common noun, and its modifier a noun or an -ing form
    whose object it is not.
    """
    words = _in_text_order(stored, tag <= Tag.NAME)
    first, head = words[:-1], words[1:]
    kept = _adjacent(stored, first, head) & ((tag[head] == Tag.NOUN) | (tag[head] == Tag.NAME))
    first, head = first[kept], head[kept]
    place = stored.select("sentence", "start", "end")[first]
    written = texts.gather(place["sentence"]).str.slice(
        place["start"], place["end"] - place["start"]
    )
    pairs = pl.DataFrame(
        {
            "node": head,
            "written": written.str.to_lowercase(),
            "first": lemmas.gather(spelling[first]),
            "lemma": lemmas.gather(spelling[head]),
            "common": tag[head] == Tag.NOUN,
            "after_noun": tag[first] == Tag.NOUN,
            "governed": objects[first] == head,
        }
    )
    is_participle = pl.col("written").str.contains(r"^\w+(ing|ed)$")
    modifier = pl.when(is_participle).then("written").otherwise("first")
    is_attributive = pl.col("written").str.ends_with("ing") & ~pl.col("governed")
    return pairs.select(
        "node",
        lemma=pl.concat_str(modifier, _lemma, separator="+"),
        looks_right=pl.col("common") & (pl.col("after_noun") | is_attributive),
    )


def _title_digests(sentences: pl.DataFrame) -> np.ndarray:
    """For each sentence, a hash of its document's title as a lemma, without a sense in brackets."""
    opens = run_starts(sentences["document"].to_numpy())
    titles = sentences["title"].filter(opens).str.replace(r"\s*\(.*", "").str.to_lowercase()
    return titles.str.replace_all(r"[\s_]+", "+").hash().to_numpy()[np.cumsum(opens) - 1]


def _is_title(lemmas: pl.Series, rows: np.ndarray, titles: np.ndarray) -> np.ndarray:
    """Whether `lemmas[rows]`, or its plural, has the digest in `titles`."""
    singular, plural = (forms.hash().to_numpy()[rows] for forms in (lemmas, lemmas + "s"))
    return (singular == titles) | (plural == titles)
