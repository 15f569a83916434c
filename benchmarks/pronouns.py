"""The built-in resolver's precision and recall on third-person pronouns, against GUM's chains.

    python benchmarks/pronouns.py $FUNCSEM_DATA/ud/en_gum-ud-dev.conllu.xz

The resolver sees gold trees and the title, and no `Entity=` marks. Its weights were set on the
even-numbered documents.
"""

import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from funcsem.graphs.coreference import resolve
from funcsem.graphs.dependencies import from_conllu
from funcsem.graphs.graph import FEMININE, FIRST_PERSON, MASCULINE, NEUTER, SECOND_PERSON, Document

KINDS = {MASCULINE: "he, she", FEMININE: "he, she", NEUTER: "it", 0: "they"}


def documents(path: str) -> Iterator[Document]:
    with lzma.open(path, "rt", encoding="utf-8") as stream:
        for text in stream.read().split("# newdoc id = ")[1:]:
            name, _, rest = text.partition("\n")
            title = re.search(r"^# meta::title = (.*)", rest, re.MULTILINE)
            sentences = [from_conllu(block) for block in rest.strip().split("\n\n")]
            yield Document(sentences, name, title[1] if title else "")


def tally(document: Document) -> Counter[tuple[str, str]]:
    """Counts of anaphoric, resolved and correct pronouns, by kind.

    `entity` is right if the first mention of the pronoun's chain, which is what the corpus
    stores, is in its gold chain. `link` asks that only of the chain's previous mention.
    """
    gold = resolve(document)
    unmarked = [replace(sentence, chains={}) for sentence in document.sentences]
    found = resolve(replace(document, sentences=unmarked))
    counts: Counter[tuple[str, str]] = Counter()
    latest: dict[int, int] = {}
    offset = 0
    for sentence in document.sentences:
        nodes = sentence.graph.nodes
        for at, node in sorted(enumerate(nodes, offset), key=lambda pair: pair[1].start):
            first = found.get(at, at)
            previous, latest[first] = latest.get(first, first), at
            if node.lemma != "pron" or node.features & (FIRST_PERSON | SECOND_PERSON):
                continue
            truth = gold.get(at, at)
            for kind in ("all", KINDS[node.features & (MASCULINE | FEMININE | NEUTER)]):
                counts[kind, "anaphoric"] += at in gold
                if at in found:
                    counts[kind, "resolved"] += 1
                    counts[kind, "entity"] += at in gold and gold.get(first, first) == truth
                    counts[kind, "link"] += at in gold and gold.get(previous, previous) == truth
        offset += len(nodes)
    return counts


def report(name: str, chosen: list[Document], kinds: tuple[str, ...] = ("all",)) -> None:
    counts = sum(map(tally, chosen), Counter())
    for kind in kinds:
        resolved, anaphoric = counts[kind, "resolved"], counts[kind, "anaphoric"]
        scores = "".join(
            f"{counts[kind, measure] / total:10.3f}"
            for measure in ("link", "entity")
            for total in (resolved, anaphoric)
        )
        print(f"{name:22}{kind:9}{anaphoric:9}{scores}")


if __name__ == "__main__":
    gum = list(documents(sys.argv[1]))
    print(f"{'documents':22}{'pronouns':9}anaphoric    link P    link R  entity P  entity R")
    report("even (tuning)", gum[::2])
    report("odd (held out)", gum[1::2], ("all", "he, she", "it", "they"))
    report("all", gum)
    report("biographies, guides", [d for d in gum if re.match("GUM_(bio|voyage)_", d.id)])
