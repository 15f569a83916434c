"""The model world of one shard: its entities, what holds of them, and the words true of each."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from folds.contexts import noun_of
from folds.settings import FoldsSettings
from folds.world.entities import Atoms, Nodes, as_atoms, describe_nodes, shard_atoms
from folds.world.lexicon import Index
from folds.world.mentions import Mentions
from folds.world.tuples import entity_tuples
from folds.world.universals import Applied, apply_universals


class World(NamedTuple):
    mentions: Mentions
    nodes: Nodes
    atoms: Atoms
    applied: Applied
    predicated: csr_array  # positive + negative·i for each entity (row) and word (column)

    def members(self) -> csr_array:
        """1 where a word is affirmed of an entity and never denied. Axes: (entity, word)."""
        members = self.predicated.real.copy()
        members.data[:] = (self.predicated.data.real > 0) & (self.predicated.data.imag == 0)
        members.eliminate_zeros()
        return members


def build_world(
    mentions: Mentions,
    facts: pl.DataFrame,
    lexicon: Index,
    settings: FoldsSettings,
    first_node: int,
) -> World:
    """The world of a shard's `mentions` and `facts`, whose first node is `first_node` overall."""
    stated = as_atoms(facts)
    nodes = describe_nodes(mentions, stated, lexicon, settings, first_node)
    atoms = shard_atoms(stated, mentions.tag, nodes, lexicon, settings)
    applied = apply_universals(entity_tuples(atoms, mentions.tag, nodes, settings), atoms, nodes)
    return World(mentions, nodes, atoms, applied, _predicated(applied, lexicon.words))


def _predicated(applied: Applied, words: int) -> csr_array:
    word = noun_of(applied.tuples.context)
    rows = np.flatnonzero((word >= 0) & (word < words))
    truth, weight = applied.tuples.truth[rows], applied.tuples.weight[rows]
    counts = (truth + (1 - truth) * np.complex64(1j)) * weight
    shape = (applied.bearers.shape[1], words)
    return applied.bearers @ csr_array((counts, (applied.holder[rows], word[rows])), shape=shape)
