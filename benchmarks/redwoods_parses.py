"""spaCy's parses of the Redwoods sentences that have a gold graph, cached as CoNLL-U."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from funcsem.graphs.reading import documents
from funcsem.storage import replacing


@cache
def _pipeline(model: str) -> Any:
    import spacy

    return spacy.load(model, exclude=["ner"])


def _rows(span: Any) -> Iterator[str]:
    for token in span:
        head = 0 if token.head == token else token.head.i - span.start + 1
        cells = (token.text, token.lemma_, token.pos_, token.tag_, token.morph, head, token.dep_)
        yield "\t".join(str(cell) or "_" for cell in (token.i - span.start + 1, *cells, "", ""))


def _lines(profile: Path, model: str) -> Iterator[str]:
    for document in documents(profile):
        yield f"# newdoc id = {document.id}\n# title = {document.title}"
        texts = (" ".join(sentence.text.split()) for sentence in document.sentences)
        for sentence, parse in zip(document.sentences, _pipeline(model).pipe(texts), strict=True):
            for span in parse.sents:
                yield from (f"# sent_id = {sentence.id}", f"# text = {span.text}", *_rows(span), "")


def parsed(profile: Path, model: str, folder: Path) -> Path:
    """A profile's text without markup, in its own documents. Each sentence has its item's id."""
    path = folder / f"{profile.name}.conllu"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_text("\n".join(_lines(profile, model)) + "\n", encoding="utf-8")
    return path
