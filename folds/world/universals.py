"""Applying the scope of each universal to the entities that satisfy its restriction.

The universals of a document that have one restriction are one *kind*. A kind holds their scopes
once, and each entity that satisfies it *bears* them, so nothing is copied from entity to entity.
"""

from typing import NamedTuple

import polars as pl

_entity, _holder, _context = pl.col("entity"), pl.col("holder"), pl.col("context")
_restricting = pl.col("restricting")
_truth = pl.col("positive").sum() / (pl.col("positive") + pl.col("negative")).sum()


class Applied(NamedTuple):
    tuples: pl.DataFrame  # each with its `holder`: an entity, or a kind
    bearers: pl.DataFrame  # `entity` has the tuples of `holder`, to a `degree`
    atomic: pl.DataFrame  # the `holder` of each kind whose restriction is one `trait`


def apply_universals(tuples: pl.DataFrame, nodes: pl.DataFrame) -> Applied:
    """`tuples` are those of `entity_tuples`."""
    tuples = tuples.with_columns(universal=nodes["universal"].gather(tuples["entity"]))
    plain = tuples.filter(~pl.col("universal"))
    quantified = tuples.filter("universal")
    kinds = _kinds(quantified, nodes)
    quantified = quantified.join(kinds.select("entity", "witness"), on="entity")
    # The witness of a kind is its first variable, which alone keeps its restriction.
    quantified = quantified.filter(~_restricting | (_entity == pl.col("witness")))
    quantified = quantified.with_columns(entity="witness").drop("witness")
    kind_holder = _entity + nodes.height
    held = pl.concat(
        [
            plain.with_columns(holder=_entity),
            quantified.with_columns(
                holder=pl.when(_restricting).then(_entity).otherwise(kind_holder)
            ),
        ]
    )

    conditions = kinds.filter((_entity == pl.col("witness")) & pl.col("simple"))
    conditions = conditions.select(
        "witness", "document", "traits", size=pl.col("traits").list.len()
    )
    satisfiers = _satisfiers(held, conditions, nodes)
    satisfied = satisfiers.filter(~nodes["universal"].gather(satisfiers["entity"]))
    needless = satisfied.select(entity="witness")
    whole = pl.lit(1, pl.Float32)
    bearers = pl.concat(
        [
            held.select("entity", "holder").unique().with_columns(degree=whole),
            satisfiers.select("entity", holder=pl.col("witness") + nodes.height, degree="degree"),
        ]
    )
    atomic = conditions.filter(pl.col("size") == 1).select(
        holder=pl.col("witness") + nodes.height, trait=pl.col("traits").list.first()
    )
    return Applied(held, bearers.join(needless, on="entity", how="anti"), atomic)


def _kinds(quantified: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """Each universal variable's `witness`, and the `traits` of its restriction.

    A restriction is `simple` if it only affirms one-place predicates. Any other ("dogs that
    chase cats") is a kind by itself, which only its witness satisfies.
    """
    is_plain = pl.col("trait") & pl.col("closed") & (pl.col("negative") == 0)
    kinds = quantified.group_by("entity").agg(
        traits=_context.filter(_restricting).unique().sort(),
        simple=_restricting.any() & (is_plain | ~_restricting).all(),
    )
    kinds = kinds.with_columns(document=nodes["document"].gather(kinds["entity"]))
    first = _entity.min().over("document", "simple", "traits")
    return kinds.with_columns(witness=pl.when("simple").then(first).otherwise(_entity))


def _satisfiers(held: pl.DataFrame, conditions: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """The other entities of its document that satisfy each kind. Fuzzy "and" is the minimum."""
    wanted = conditions.explode("traits", empty_as_null=False).rename({"traits": "context"})
    traits = held.filter("trait").select("entity", "context", "positive", "negative")
    traits = traits.with_columns(document=nodes["document"].gather(traits["entity"]))
    traits = traits.join(wanted, on=("document", "context"), how="semi")
    traits = traits.group_by("document", "entity", "context").agg(degree=_truth)
    return (
        traits.join(wanted, on=("document", "context"))
        .group_by("entity", "witness")
        .agg(pl.col("degree").min(), whole=pl.len() == pl.col("size").first())
        .filter(pl.col("whole") & (pl.col("degree") > 0) & (_entity != pl.col("witness")))
    )
