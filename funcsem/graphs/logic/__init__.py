"""From a graph to its logical form, and to the flat facts that models count."""

from funcsem.graphs.fact import Reading
from funcsem.graphs.graph import Graph
from funcsem.graphs.logic.facts import FactReader

__all__ = ["read_facts"]


def read_facts(graph: Graph) -> Reading:
    """What a sentence says of the world. Any graph has a reading, however ill formed."""
    return FactReader(graph).reading(len(graph.nodes))
