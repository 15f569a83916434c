"""Plain text, and its two parsers."""

import json
import sys

import polars as pl
import pytest

import funcsem
from funcsem.errors import FuncsemError
from funcsem.graphs.batches import Cutter
from funcsem.graphs.formats import markup
from funcsem.graphs.inputs import find
from funcsem.graphs.parsers.sentences import split_sentences
from funcsem.graphs.reading import ReadSettings

# Speaks ACE's protocol. It replays what its "grammar" holds for a sentence, or dies, or hangs.
FAKE_ACE = """
import json, sys, time
if sys.argv[1] == "-V":
    sys.exit(print("ACE version 0.9.34"))
replies = json.load(open(sys.argv[2]))
if not replies:
    sys.exit("this is not a grammar image")
for line in sys.stdin:
    if "Hang" in line:
        time.sleep(60)
    if line.strip() not in replies:
        sys.exit("out of memory")
    print(replies[line.strip()] + "\\n\\n", flush=True)
"""


def paragraphs(path, **settings):
    passages = Cutter(ReadSettings(**settings), None).passages(find(path))
    return [(*p.heading, [record.text for record in p.records]) for p in passages]


def test_wrapped_lines_are_joined_and_headings_are_not(save):
    text = (
        "Otters\nThe otter is a playful animal that is found all over\nEurope, in\nrivers.\n"
        "It dives.\n\nfish are its food\n"
    )
    ((_, _, found),) = paragraphs(save("a.txt", text))
    assert found == [
        "Otters",
        "The otter is a playful animal that is found all over Europe, in rivers.",
        "It dives.",
        "fish are its food",
    ]


def test_every_layout_of_articles_gives_the_same_documents(save, tmp_path):
    row = {"id": "7", "title": "Otter", "text": "Otters swim & dive.\nThey eat fish."}
    escaped = row["text"].replace("&", "&amp;")
    pl.DataFrame([row]).write_parquet(tmp_path / "rows")
    paths = [
        tmp_path / "rows",
        save("lines", json.dumps(row) + "\n" + json.dumps(row | {"text": ""})),
        save("wiki_00", json.dumps(row | {"url": "wiki?curid=7", "text": escaped})),
        save(
            "wiki_01", f'<doc id="7" url="wiki?curid=7" title="Otter">\nOtter\n\n{escaped}\n</doc>'
        ),
    ]
    for path in paths:
        assert paragraphs(path) == [("7", "Otter", ["Otters swim & dive.", "They eat fish."])]


@pytest.mark.parametrize("opening", ["```jsonl", "// exported today", "# articles"])
def test_json_lines_after_a_comment_are_not_prose(save, opening):
    *_, last = paragraphs(save("a", opening + '\n{"id": 7, "text": "Otters swim."}'))
    assert last == ("7", "", ["Otters swim."])


def test_a_parser_gets_composed_text_without_controls():
    assert markup.plain("\x1b[32mA  cafe\u0301\x1b[0m ot\xadter\0") == "A café otter"


def test_text_under_another_name(tmp_path):
    pl.DataFrame({"body": ["Otters swim."]}).write_parquet(tmp_path / "rows")
    assert paragraphs(tmp_path / "rows", text_field="body") == [("", "", ["Otters swim."])]
    with pytest.raises(FuncsemError, match=r"Set text_field to one of \['body'\]"):
        paragraphs(tmp_path / "rows")


def test_sentences_by_rule():
    found = split_sentences('Dr. J. Lutra saw 2.5 otters, e.g. Tarka. "Why?" Élise asked.')
    assert list(found) == ["Dr. J. Lutra saw 2.5 otters, e.g. Tarka.", '"Why?"', "Élise asked."]


def test_spacy(save, read, problems, spacy_model):
    rows = [{"id": 1, "text": "The ⌊>otter>⌋ eats  fish. It swims.\n" + "x" * 20_000}, {"id": 2}]
    corpus = read(save("a.jsonl", "\n".join(map(json.dumps, rows))), spacy_model=spacy_model)
    (document,) = corpus.documents()
    assert [s.text for s in document.sentences] == ["The otter eats fish.", "It swims."]
    assert document.sentences[0].lemmas == ["the", "otter", "eat", "fish"]
    found = sorted((problem["line"], problem["reason"]) for problem in problems(corpus))
    assert found == [(1, "record too long"), (2, "no text")]


def test_a_missing_parser_is_explained(save, read):
    with pytest.raises(FuncsemError, match="spacy download"):
        read(save("a.txt", "Otters swim."), spacy_model="no_such_model")
    with pytest.raises(FuncsemError, match="Install ACE"):
        read(save("a.txt", "Otters swim."), grammar="erg.dat", ace="no-such-program")


@pytest.fixture
def ace(save):
    program = save("fake ace", f"#!{sys.executable} -S\n{FAKE_ACE}")
    program.chmod(0o755)
    return lambda replies: {
        "ace": str(program),
        "grammar": str(save("grammar.dat", json.dumps(replies))),
        "ace_seconds": 1,
    }


def test_ace_is_restarted_when_it_dies_or_hangs(save, read, problems, ace, good):
    replies = {
        "The otter swims.": f'(:results . (((:mrs . "{good.strip()}")))) (:readings . 1)',
        "Slow.": '(:results . ()) (:readings . 0) (:error . "timeout")',
    }
    text = "The otter swims. Die. The otter swims.\nHang.\nSlow. The otter swims.\n"
    corpus = read(save("a.txt", text), **ace(replies))
    assert [s.text for s in next(corpus.documents()).sentences] == ["The otter swims."] * 3
    assert [(p["line"], p["reason"], p["detail"]) for p in problems(corpus)] == [
        (1, "parser died or hung", "out of memory"),
        (2, "parser died or hung", ""),
        (3, "unparsed", "timeout"),
    ]


def test_a_bad_grammar_stops_the_read(save, read, ace):
    with pytest.raises(FuncsemError, match="not a grammar image"):
        read(save("a.txt", "One. Two. Three. Four."), **ace({}))


def test_a_real_session_of_ace_replayed_in_parallel(real_data, save, ace, sentences, tmp_path):
    session = real_data / "formats/ace/pydelphin-first40"
    asked = session.with_suffix(".stdin").read_text().splitlines()
    replies = dict(
        zip(asked, session.with_suffix(".stdout").read_text().split("\n\n\n"), strict=False)
    )
    halves = [json.dumps({"text": "\n".join(half)}) for half in (asked[:20], asked[20:])]
    settings = ace(replies) | {"shard_size": 1, "ace_seconds": 30}
    corpus = funcsem.read(save("a.jsonl", "\n".join(halves)), tmp_path / "c", settings, workers=2)
    graphs = [s.graph for document in corpus.documents() for s in document.sentences]
    assert graphs == [sentence.graph for sentence in sentences(session.with_suffix(".stdout"))]
