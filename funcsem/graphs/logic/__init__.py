"""From a graph to its logical form, and to the flat facts that models count."""

from funcsem.graphs.fact import Reading
from funcsem.graphs.graph import Graph
from funcsem.graphs.logic import typed
from funcsem.graphs.logic.facts import FactReader
from funcsem.graphs.logic.form import FormulaWriter, NoLogicalForm
from funcsem.graphs.logic.formula import Formula
from funcsem.graphs.logic.typed_facts import TypedFactReader

__all__ = ["Formula", "NoLogicalForm", "logical_form", "read_facts"]


def logical_form(graph: Graph) -> Formula:
    """A formula without free variables. Raises `NoLogicalForm` if the graph allows none."""
    if typed.is_typed(graph) and (formula := typed.from_graph(graph)):
        return formula
    return FormulaWriter(graph).formula()


def read_facts(graph: Graph) -> Reading:
    """What a sentence says of the world. Any graph has a reading, however ill formed."""
    if typed.is_typed(graph) and (formula := typed.from_graph(graph)):
        return TypedFactReader(graph).reading(formula, typed.from_graph(graph, "ARG2"))
    return FactReader(graph).reading(len(graph.nodes))
