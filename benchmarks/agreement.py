"""How far spaCy's parses, converted, agree with gold ERG graphs of the same sentences.

    python benchmarks/agreement.py en_core_web_sm PARSES $FUNCSEM_DATA/redwoods/ws21[1-4]

The items scored are the (head lemma, label, dependent lemma) links of `funcsem.graphs.relations`,
matched within each sentence, without coreference. The converter was developed on ws201 to ws210.
spaCy's parses are kept in the folder PARSES, and used again.
"""

import sys
from collections import Counter
from pathlib import Path

from redwoods_parses import parsed

from funcsem.graphs.corpus import ShardBuilder
from funcsem.graphs.fact import Reading
from funcsem.graphs.graph import Document, Sentence
from funcsem.graphs.reading import documents
from funcsem.graphs.relations import COORDINATION, ROLES, content_words, word_links

Triples = Counter[tuple[int, str, str, str]]  # item, head, label, dependent
GROUPS = {
    "roles and conjuncts": lambda label: True,
    "all roles": lambda label: label not in COORDINATION,
    "argument roles": lambda label: label in ROLES,
    "compounds": lambda label: label == "compound",
    "copula, apposition": lambda label: label == "be",
    "conjuncts": lambda label: label in COORDINATION,
    "prepositions, others": lambda label: label not in (*ROLES, *COORDINATION, "compound", "be"),
}


def triples(items: list[list[Sentence]]) -> Triples:
    """An item is one gold sentence, which spaCy may have cut into several."""
    builder = ShardBuilder()
    for sentences in items:
        builder.add(Document(sentences), [Reading([], {})] * len(sentences), {})
    tables = builder.tables()
    words = content_words(tables["nodes"])
    lemmas = dict(words.select("node", "lemma").iter_rows())
    item_of = tables["sentences"]["document"].gather(tables["nodes"]["sentence"]).to_list()
    links = word_links(tables["nodes"], tables["links"], words)
    return Counter(
        (item_of[head], lemmas[head], label, lemmas[dependent])
        for head, label, dependent in links.iter_rows()
    )


def report(gold: Triples, found: Triples) -> None:
    print(f"{'':22}{'gold':>8}{'precision':>11}{'recall':>8}{'F1':>7}")
    for name, belongs in GROUPS.items():
        wanted, made, both = (
            sum(count for (_, _, label, _), count in side.items() if belongs(label))
            for side in (gold, found, gold & found)
        )
        f1 = 2 * both / (wanted + made)
        print(f"{name:22}{wanted:8}{both / made:11.3f}{both / wanted:8.3f}{f1:7.3f}")


def by_item(path: Path) -> dict[str, list[Sentence]]:
    items: dict[str, list[Sentence]] = {}
    for document in documents(path):
        for sentence in document.sentences:
            items.setdefault(sentence.id, []).append(sentence)
    return items


def main(model: str, parses: str, *profiles: str) -> None:
    gold, found = [], []
    for profile in map(Path, profiles):
        own = by_item(parsed(profile, model, Path(parses)))
        for item, sentences in by_item(profile).items():
            gold.append(sentences)
            found.append(own.get(item, []))
    print(f"{len(gold):,} sentences")
    report(triples(gold), triples(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
