"""What an estimator is given, and what it returns."""

from typing import NamedTuple

from jax import Array

from funcsem.fds.parameters import Parameters
from funcsem.fds.semantics import Rivals


class Observed(NamedTuple):
    """A batch whose words are rows of a small gathered table."""

    rows: Array  # (node,)
    present: Array  # (node,) false for padding
    denied: Array  # (node,)
    head: Array
    dependent: Array
    candidates: Array  # (group, candidate) rows; the groups are equal runs of nodes
    rivals: Rivals


class Chains(NamedTuple):
    """The Markov chains that persist between steps. Empty for the hidden-word estimator."""

    words: Array  # (predicate, C): the active units last sampled for each word
    negatives: Array  # (graph, 3, unit): situations from the RBM alone


class Estimate(NamedTuple):
    gradient: Parameters  # of the batch's summed objective, for ascent
    chains: Chains
    diagnostics: dict[str, Array]
