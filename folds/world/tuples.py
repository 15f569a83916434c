"""The paper's 4-tuples: a context, what it is said of, and a positive and a negative count.

Each also keeps the first sentence that affirms it and the first that denies it, for `explain`.
"""

import polars as pl

from folds.contexts import BLANK, pack
from folds.counting.summing import COUNTS, NO_SENTENCE
from folds.settings import FoldsSettings
from folds.world.entities import SLOTS

# A word that is true of every entity. Its vector is μ of equation 11.
EVERYTHING = -1
_via, _truth = pl.col("via"), pl.col("truth")


def counted(truth: pl.Expr | float = 1.0, weight: pl.Expr | float = 1.0) -> list[pl.Expr]:
    """The columns `COUNTS` for something that the row's `sentence` says."""
    truth = truth if isinstance(truth, pl.Expr) else pl.lit(truth)
    sentence, nowhere = pl.col("sentence").cast(pl.UInt32), pl.lit(NO_SENTENCE, pl.UInt32)
    return [
        (truth * weight).cast(pl.Float32).alias("positive"),
        ((1 - truth) * weight).cast(pl.Float32).alias("negative"),
        pl.when(truth >= 0.5).then(sentence).otherwise(nowhere).alias("affirmed_in"),
        pl.when(truth < 0.5).then(sentence).otherwise(nowhere).alias("denied_in"),
    ]


def of_word(word: pl.Expr | str, context: pl.Expr, counts: list[pl.Expr]) -> list[pl.Expr]:
    """The columns of a table of words' counts."""
    word = pl.col(word) if isinstance(word, str) else word
    return [word.cast(pl.Int32).alias("word"), context.alias("context"), *counts]


def shared_out(shares: pl.DataFrame, tuples: pl.DataFrame) -> pl.DataFrame:
    """Give each `word` its `share` of the tuples of each `holder`."""
    positive, negative = pl.col("positive"), pl.col("negative")
    is_mass = pl.col("word") == EVERYTHING
    magnitude = (positive * positive + negative * negative).sqrt()
    return shares.join(tuples, on="holder").select(
        "word",
        "context",
        (pl.when(is_mass).then(magnitude).otherwise(positive) * pl.col("share")).alias("positive"),
        (pl.when(is_mass).then(0).otherwise(negative) * pl.col("share")).alias("negative"),
        *COUNTS[2:],
    )


def entity_tuples(
    atoms: pl.DataFrame, nodes: pl.DataFrame, settings: FoldsSettings
) -> pl.DataFrame:
    """Abstract each atom over each of its arguments in turn.

    A tuple is `restricting` if it belongs to the restriction of its own universal variable, and
    `closed` if its atom has no other variable. A `trait` is a context with no filler.
    """
    entity, filler = nodes["entity"], nodes["filler"]
    is_variable = nodes["name"].is_null()
    atoms = atoms.with_columns(
        variables=pl.sum_horizontal(is_variable.gather(atoms[slot]) for slot in SLOTS[1:])
    )
    # An event is still one of eating if it is denied: the denial is in its other contexts.
    is_event = pl.col("pos").is_in(["v", "a"])
    predicate = pl.col("predicate")
    parts = []
    for slot, column in enumerate(SLOTS):
        marked = atoms.filter(pl.col(column).is_not_null())
        if slot in (0, 3):
            marked = marked.filter(pl.col("content") if slot == 0 else _via == 0)
        marked = marked.with_columns(
            entity=entity.gather(marked[column]),
            closed=pl.col("variables") == (is_variable.gather(marked[column]) if slot else 0),
        ).with_columns(restricting=pl.col("restricts") == pl.col("entity"))
        truth = pl.when(is_event).then(1.0).otherwise(_truth) if slot == 0 else _truth
        parts.append(_tuples(marked, pack(predicate, slot, via=_via), truth, trait=True))
        for other in range(1, len(SLOTS)):
            if other == slot:
                continue
            filled = marked if other == 3 else marked.filter(_via == 0)
            filled = filled.with_columns(filler=filler.gather(filled[SLOTS[other]]))
            filled = filled.drop_nulls("filler")
            heads = [predicate] if slot else []
            if settings.blank_predicates or not slot:
                heads.append(pl.lit(BLANK, pl.Int64))
            for head in heads:
                context = pack(head, slot, other, pl.col("filler"), _via)
                parts.append(_tuples(filled, context, _truth, trait=False))
    return pl.concat(parts)


def _tuples(atoms: pl.DataFrame, context: pl.Expr, truth: pl.Expr, trait: bool) -> pl.DataFrame:
    return atoms.select(
        "entity",
        context.alias("context"),
        *counted(truth, pl.col("weight")),
        "restricting",
        "closed",
        trait=pl.repeat(trait, pl.len()),
    )
