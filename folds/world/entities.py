"""Which variables are one entity, and the atoms that a shard asserts of them."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from folds.contexts import FIRST_ENTITY
from folds.settings import FoldsSettings
from folds.world.lexicon import Index
from folds.world.mentions import NAME_TAG, Mentions, row_of
from funcsem.graphs.fact import UNIVERSAL
from funcsem.graphs.graph import NO_NODE

SLOTS = ("arg0", "arg1", "arg2", "arg3")
_node, _pos, _symbol = pl.col("node"), pl.col("pos"), pl.col("symbol")


def describe_nodes(
    mentions: Mentions, lexicon: Index, settings: FoldsSettings, first_node: int
) -> pl.DataFrame:
    """The nodes, each with its `symbol`, its `entity`, that entity's `noun`, and its `filler`.

    An entity goes by its first node, and has a `name` (a symbol) or is `universal`, or neither.
    """
    nodes = mentions.nodes.with_columns(symbol=lexicon.find(mentions.nodes))
    nodes = nodes.with_columns(entity=_entities(nodes, mentions.facts, settings.coreference))
    name = _first_of_entity(nodes, _pos == NAME_TAG)
    noun = _first_of_entity(nodes, _pos == "n")
    if settings.fillers == "entities":
        filler = pl.coalesce(name, pl.col("entity").cast(pl.Int64) + FIRST_ENTITY + first_node)
    else:
        own = pl.when(pl.col("content") & (_pos != NAME_TAG)).then(_symbol)
        filler = pl.coalesce(own, noun, name, _symbol)
    is_universal = (pl.col("binding") == UNIVERSAL).gather("entity")
    return nodes.with_columns(
        name=name, noun=noun, filler=filler, universal=is_universal & (settings.universals != "off")
    )


def _entities(nodes: pl.DataFrame, facts: pl.DataFrame, coreference: bool) -> pl.Series:
    """Merge what a copula equates, the uses of a name in a document, and coreferent mentions."""
    # "Cats and dogs are pets" has two facts for one node, and does not make a cat a dog.
    equated = facts.filter(_node != pl.col("arg0")).unique("node", keep="none")
    equated = equated.filter((pl.col("truth") > 0.5) & (pl.col("weight") == 1))
    names = nodes.filter(_pos == NAME_TAG)
    edges = [
        equated.select("node", same="arg0"),
        names.select("node", same=_node.min().over("document", "lemma")),
    ]
    if coreference:
        edges.append(nodes.select("node", same="entity").filter(_node != pl.col("same")))
    return first_connected(pl.concat(edges), nodes.height)


def first_connected(edges: pl.DataFrame, count: int) -> pl.Series:
    """For each of `count` nodes, the first that `edges` (two columns) connect it to."""
    graph = coo_array((np.ones(edges.height, bool), edges.to_numpy().T), shape=(count, count))
    components = connected_components(graph, directed=False)[1]
    return row_of(pl.Series(components), count).gather(components)


def _first_of_entity(nodes: pl.DataFrame, wanted: pl.Expr) -> pl.Series:
    """For each node, the symbol of its entity's first `wanted` mention, or null."""
    chosen = nodes.select("entity", "symbol", keep=wanted & _symbol.is_not_null()).filter("keep")
    return chosen["symbol"].gather(row_of(chosen["entity"], nodes.height)).gather(nodes["entity"])


def shard_atoms(
    mentions: Mentions, nodes: pl.DataFrame, lexicon: Index, settings: FoldsSettings
) -> pl.DataFrame:
    """The facts that count, each with its `predicate`, and null in its empty slots."""
    facts = mentions.facts
    is_description = np.zeros(nodes.height + 1, bool)  # the last place stands for NO_NODE
    is_description[facts.filter(_node != pl.col("arg0"))["node"]] = True
    # A copula's own atom only repeats what its complement now says of the subject.
    repeats = (
        is_description[facts["arg2"]]
        | ((facts["arg1"] == facts["arg2"]) & (facts["arg1"] != NO_NODE)).to_numpy()
    )
    own = nodes.select("symbol", "pos", "content")[facts["node"]]
    atoms = (
        facts.hstack(own)
        .filter(~repeats)
        .with_columns(
            *(pl.when(pl.col(slot) != NO_NODE).then(slot).alias(slot) for slot in SLOTS),
            pl.col("weight").clip(lower_bound=settings.supposed),
            predicate=_symbol,
            via=pl.lit(0, pl.Int64),
        )
        .filter(pl.col("weight") > 0)
    )
    compounds = mentions.compounds.select("node", predicate=lexicon.find(mentions.compounds))
    compounds = atoms.drop("predicate").join(compounds.drop_nulls(), on="node")
    parts = [atoms, compounds.with_columns(pos=pl.lit("n"))]
    if settings.prepositions:
        parts.append(_through_prepositions(atoms, lexicon))
    return pl.concat(parts, how="diagonal").drop_nulls("predicate").drop("symbol")


def _through_prepositions(atoms: pl.DataFrame, lexicon: Index) -> pl.DataFrame:
    """live(e, x) and in(e, y) also make one atom, in whose third slot y is related to x."""
    prepositions = atoms.filter(_pos == "p").select(
        event="arg1", arg3="arg2", via=lexicon.preposition_number(_symbol), held="truth"
    )
    verbs = atoms.filter(_pos.is_in(["v", "a"])).drop("arg3", "via")
    joined = verbs.join(prepositions.drop_nulls(), left_on="arg0", right_on="event")
    return joined.with_columns(truth=pl.min_horizontal("truth", "held")).drop("held", "arg0")
