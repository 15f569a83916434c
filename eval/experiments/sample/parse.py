"""Parse the sample again after editing it: python -m eval.experiments.sample.parse [MODEL]"""

import lzma
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from eval.experiments.sample import PARSED, TEXT

if TYPE_CHECKING:
    from spacy.tokens import Doc


def articles() -> Iterator[tuple[str, list[str]]]:
    """Each title with its sentences. The text has no abbreviations, so a full stop ends one."""
    for article in TEXT.read_text(encoding="utf-8").strip().split("\n\n"):
        heading, paragraph = article.splitlines()
        yield heading.removeprefix("# "), re.split(r"(?<=\.) ", paragraph)


def _conllu_lines(sentence: "Doc") -> Iterator[str]:
    yield f"# text = {sentence.text}"
    for token in sentence:
        head = 0 if token.head == token else token.head.i + 1
        word = (token.i + 1, token.text, token.lemma_, token.pos_, token.tag_, str(token.morph))
        spacing = "" if token.whitespace_ else "SpaceAfter=No"
        yield "\t".join(str(field) or "_" for field in (*word, head, token.dep_, "", spacing))
    yield ""


def _mend_titles(sentence: "Doc", titles: set[str]) -> None:
    """The parser takes "Owls" for a name, and "axes" for the plural of "axis"."""
    for token in sentence:
        forms = {token.lower_.removesuffix(ending) for ending in ("", "s", "es")}
        if token.pos_ in ("NOUN", "PROPN") and (found := forms & titles):
            token.lemma_, token.pos_, token.tag_ = min(found), "NOUN", token.tag_.replace("P", "")


def main(model: str = "en_core_web_sm") -> None:
    import spacy

    parser = spacy.load(model, exclude=["ner"])
    lines, titles = [], {title.lower() for title, _ in articles()}
    for title, sentences in articles():
        lines += [f"# newdoc id = {title.lower()}", f"# title = {title}"]
        unparsed = [parser.make_doc(sentence) for sentence in sentences]
        for token in (token for sentence in unparsed for token in sentence):
            token.is_sent_start = token.i == 0
        for number, sentence in enumerate(parser.pipe(unparsed), 1):
            _mend_titles(sentence, titles)
            lines += [f"# sent_id = {title.lower()}-{number}", *_conllu_lines(sentence)]
    PARSED.write_bytes(lzma.compress(("\n".join(lines) + "\n").encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
