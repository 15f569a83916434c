"""How many sentences get a closed logical form, and how fast facts are read.

    python benchmarks/logic.py [INPUT...]

The default input is Redwoods. The peer is PyDelphin, which stops short of a logical form: its
nearest work is `scope.representatives`, which groups a DMRS by label and finds each group's head.
"""

import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from delphin import dmrs, scope

from eval.datasets import corpus_inputs
from funcsem.graphs.graph import NO_NODE, Graph
from funcsem.graphs.logic import NoLogicalForm, logical_form, read_facts
from funcsem.graphs.logic.formula import free_variables
from funcsem.graphs.reading import documents

TIMED = 5000


def outcome(graph: Graph) -> str:
    try:
        return "open" if free_variables(logical_form(graph)) else "closed"
    except NoLogicalForm as error:
        return str(error).partition(" binds ")[0]


def as_pydelphin(graph: Graph) -> dmrs.DMRS:
    nodes = [dmrs.Node(at, node.lemma, node.sort or None) for at, node in enumerate(graph.nodes)]
    top = None if graph.top == NO_NODE else graph.top
    return dmrs.DMRS(top, top, nodes, [dmrs.Link(*link) for link in graph.links])


def microseconds(function: Callable[[Any], Any], items: Sequence[Any]) -> float:
    start = time.process_time()
    for item in items:
        function(item)
    return (time.process_time() - start) / len(items) * 1e6


def main(inputs: list[str]) -> None:
    source = documents(inputs or corpus_inputs("redwoods"), {"coreference": False})
    outcomes: Counter[str] = Counter()
    sample = []
    for document in source:
        outcomes.update(outcome(sentence.graph) for sentence in document.sentences)
        sample += [sentence.graph for sentence in document.sentences[::10]]
    for name, count in outcomes.most_common():
        print(f"{count:>7,}  {count / outcomes.total():7.2%}  {name}")

    sample = sample[:TIMED]
    warnings.simplefilter("ignore")
    ours = microseconds(read_facts, sample)
    theirs = microseconds(scope.representatives, [as_pydelphin(graph) for graph in sample])
    print(f"read_facts: {ours:.0f} µs of CPU a sentence, on {len(sample):,} sentences")
    print(f"PyDelphin's scope.representatives: {theirs:.0f} µs ({theirs / ours:.1f} times as long)")


if __name__ == "__main__":
    main(sys.argv[1:])
