"""Each construction gives the same facts from its MRS and from its dependency parse.

constructions.mrs is written by hand in the ERG's style, one line for each row of the table.
constructions.conllu is spaCy's parse (en_core_web_sm 3.8.0), corrected where a comment says so.
"""

import tomllib
from pathlib import Path

import pytest

from funcsem.graphs.fact import UNIVERSAL
from funcsem.graphs.graph import NO_NODE
from funcsem.graphs.logic import logical_form, read_facts
from funcsem.graphs.logic.formula import free_variables
from funcsem.graphs.logic.lexicon import predicate
from funcsem.graphs.reading import documents

HERE = Path(__file__).parent
EXPECTED = tomllib.loads((HERE / "constructions.toml").read_text(encoding="utf-8"))


def spelt(graph):
    """The facts in the notation that constructions.toml explains."""
    facts, binding = read_facts(graph)

    def word(at):
        return "_" if at == NO_NODE else graph.nodes[at].constant or predicate(graph.nodes[at])

    def atom(fact):
        terms = [fact.arg0] if graph.nodes[fact.node].sort == "x" else fact[2:5]
        terms = ",".join(map(word, terms)).rstrip(",_")
        truth = {0: "-", 1: ""}.get(round(fact.truth, 3), f"{fact.truth:.1f}:")
        weight = {0: "?", 1: ""}.get(fact.weight, f"*{fact.weight:.2g}")
        place = "" if fact.restricts == NO_NODE else f"@{word(fact.restricts)}"
        return f"{truth}{word(fact.node)}({terms}){weight}{place}"

    atoms = [atom(fact) for fact in facts]
    atoms += [f"all:{word(variable)}" for variable in binding if binding[variable] == UNIVERSAL]
    return sorted(a for a in atoms if a not in {f"{word(f.node)}({word(f.node)})" for f in facts})


@pytest.fixture(scope="module", params=["mrs", "conllu"])
def graphs(request):
    source = documents(HERE / f"constructions.{request.param}")
    found = [sentence.graph for document in source for sentence in document.sentences]
    return request.param, dict(zip(EXPECTED, found, strict=True))


@pytest.mark.parametrize("text", EXPECTED)
def test_facts(graphs, text):
    front_end, graph = graphs[0], graphs[1][text]
    expected = EXPECTED[text]
    expected = expected if isinstance(expected, str) else expected[front_end]
    assert spelt(graph) == sorted(expected.split())


def test_every_construction_has_a_closed_formula(graphs):
    assert len(graphs[1]) >= 60
    assert not any(free_variables(logical_form(graph)) for graph in graphs[1].values())
