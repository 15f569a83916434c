"""The stored corpus: shards of whole documents, each shard four Parquet tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from funcsem.graphs.fact import Fact, Reading
from funcsem.graphs.graph import NO_NODE, Document, Graph, Link, Node, Sentence
from funcsem.storage import Stored, replacing

_Schema = dict[str, Any]
_NODE: _Schema = dict.fromkeys(Node._fields[:5], pl.String) | dict.fromkeys(
    Node._fields[5:], pl.Int32
)
_LINK: _Schema = {"source": pl.Int32, "target": pl.Int32, "role": pl.String, "post": pl.String}
_FACT: _Schema = dict.fromkeys(Fact._fields, pl.Int32) | {"truth": pl.Float32, "weight": pl.Float32}
_SENTENCE: _Schema = {
    "document": pl.Int32,
    "document_id": pl.String,
    "title": pl.String,
    "id": pl.String,
    "text": pl.String,
    "lemmas": pl.String,
    "top": pl.Int32,
    "index": pl.Int32,
}
TABLES = ("sentences", "nodes", "links", "facts")


def table_name(table: str, shard: int) -> str:
    return f"{table}/{shard:06d}.parquet"


def _frame(rows: Sequence[tuple[Any, ...]], schema: _Schema) -> pl.DataFrame:
    return pl.DataFrame(list(zip(*rows, strict=True)) or None, schema=schema, orient="col")


class ShardBuilder:
    """Collects analysed documents, and turns them into a shard's tables."""

    def __init__(self) -> None:
        self._documents = 0
        self._sentences: list[tuple[Any, ...]] = []
        self._sizes: list[tuple[int, int, int]] = []
        self._nodes: list[Node] = []
        self._links: list[Link] = []
        self._facts: list[Fact] = []
        self._bindings: dict[int, int] = {}
        self._antecedents: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._sentences)

    def add(
        self, document: Document, readings: Iterable[Reading], antecedents: dict[int, int]
    ) -> None:
        """`antecedents` maps a mention to the first of its chain, counting the document's nodes."""
        first = len(self._nodes)
        for mention, antecedent in antecedents.items():
            self._antecedents[first + mention] = first + antecedent
        heading = (self._documents, document.id, document.title)
        for sentence, reading in zip(document.sentences, readings, strict=True):
            graph, offset = sentence.graph, len(self._nodes)
            lemmas = " ".join(sentence.lemmas)
            self._sentences.append(
                (*heading, sentence.id, sentence.text, lemmas, graph.top, graph.index)
            )
            self._sizes.append((len(graph.nodes), len(graph.links), len(reading.facts)))
            self._nodes += graph.nodes
            self._links += graph.links
            self._facts += reading.facts
            for variable, binding in reading.binding.items():
                self._bindings[offset + variable] = binding
        self._documents += 1

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every reference to a node becomes its row in the shard's `nodes` table."""
        sizes = np.array(self._sizes, dtype=np.int32).reshape(-1, 3)
        numbers = np.arange(len(sizes), dtype=np.int32)
        offsets = np.cumsum(sizes[:, 0], dtype=np.int32) - sizes[:, 0]

        def placed(frame: pl.DataFrame, owners: np.ndarray, *references: str) -> pl.DataFrame:
            shift = pl.Series(offsets[owners])
            return frame.with_columns(
                pl.when(pl.col(name) != NO_NODE).then(pl.col(name) + shift).otherwise(NO_NODE)
                for name in references
            ).with_columns(sentence=owners)

        binding = np.zeros(len(self._nodes), np.int8)
        binding[list(self._bindings)] = list(self._bindings.values())
        entity = np.arange(len(self._nodes), dtype=np.int32)
        entity[list(self._antecedents)] = list(self._antecedents.values())
        of_nodes, of_links, of_facts = (np.repeat(numbers, counts) for counts in sizes.T)
        nodes = placed(_frame(self._nodes, _NODE), of_nodes)
        return {
            "sentences": placed(_frame(self._sentences, _SENTENCE), numbers, "top", "index"),
            "nodes": nodes.with_columns(binding=binding, entity=entity),
            "links": placed(_frame(self._links, _LINK), of_links, "source", "target"),
            "facts": placed(_frame(self._facts, _FACT), of_facts, *Fact._fields[:5], "restricts"),
        }

    def write(self, folder: Path, shard: int) -> None:
        for table, frame in self.tables().items():
            path = folder / table_name(table, shard)
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as temporary, temporary.open("wb") as stream:
                frame.write_parquet(stream, compression_level=1, statistics=False)


@dataclass(frozen=True)
class Shard:
    """A handle on one shard: small enough to send to a worker, which then reads the tables."""

    stored: Stored
    number: int

    def table(self, table: str, *columns: str) -> pl.DataFrame:
        path = self.stored.file(table_name(table, self.number))
        return pl.read_parquet(path, columns=list(columns) or None, glob=False)

    def documents(self) -> Iterator[Document]:
        """The shard as Python objects: for inspection, and far slower than `table`."""
        sentences, nodes, links = (self.table(table) for table in TABLES[:3])
        bounds = np.arange(sentences.height + 1)
        node_at = np.searchsorted(nodes["sentence"], bounds).tolist()
        link_at = np.searchsorted(links["sentence"], bounds).tolist()

        def graph(number: int, top: int, index: int) -> Graph:
            first, last = node_at[number : number + 2]
            own_links = links[link_at[number] : link_at[number + 1]].select(Link._fields)
            return Graph(
                [Node(*row) for row in nodes[first:last].select(Node._fields).iter_rows()],
                [Link(s - first, t - first, *label) for s, t, *label in own_links.iter_rows()],
                max(top - first, NO_NODE),
                max(index - first, NO_NODE),
            )

        for _, rows in sentences.group_by("document", maintain_order=True):
            members = [
                Sentence(
                    graph(row["sentence"], row["top"], row["index"]),
                    row["text"],
                    row["id"],
                    row["lemmas"].split(),
                )
                for row in rows.iter_rows(named=True)
            ]
            yield Document(members, rows["document_id"][0], rows["title"][0])


class Corpus:
    """A corpus directory, as `funcsem.read` makes it."""

    def __init__(self, path: str | Path) -> None:
        self.stored = Stored.open(path, "corpus")
        self.path = self.stored.path
        names = sorted(n for n in self.stored.manifest["files"] if n.startswith("sentences/"))
        self.shards = [Shard(self.stored, int(Path(name).stem)) for name in names]

    @property
    def counts(self) -> dict[str, Any]:
        """Sentences `seen`, `kept`, `repaired` and `skipped` (by reason)."""
        return self.stored.manifest["counts"]

    def __len__(self) -> int:
        return self.counts["kept"]

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r})"

    def documents(self) -> Iterator[Document]:
        for shard in self.shards:
            yield from shard.documents()
