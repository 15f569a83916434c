"""A file that is sent to the workers in blocks gives the records that it gives whole."""

import pickle

import pytest
from delphin import dmrs
from delphin.codecs import dmrsjson, dmrspenman, dmrx, mrsjson, mrx, simpledmrs, simplemrs

from funcsem.graphs.reading import blocks
from funcsem.graphs.reading.batches import Cutter, unpacked
from funcsem.graphs.reading.inputs import find
from funcsem.graphs.reading.settings import ReadSettings

SETTINGS = ReadSettings()
WHOLE = 10**6


def cut(path, block, longest=WHOLE):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK", block)
        patch.setattr(blocks, "_MAX_BLOCK", longest)
        pieces = pickle.loads(pickle.dumps(list(Cutter(SETTINGS, None).pieces(find(path)))))
    return len(pieces), list(unpacked(pieces, SETTINGS))


def records(passages):
    return [(p.heading, r.line, r.text.strip("[], \n")) for p in passages for r in p.records]


@pytest.mark.parametrize("indent", [False, True])
@pytest.mark.parametrize("codec", [simplemrs, mrx, mrsjson, simpledmrs, dmrx, dmrsjson, dmrspenman])
def test_every_codec(save, good, codec, indent):
    structure = simplemrs.decode(good)
    if codec.CODEC_INFO["representation"] == "dmrs":
        structure = dmrs.from_mrs(structure)
    path = save("graphs", codec.dumps([structure] * 30, indent=indent))
    for block in (257, 1000):
        assert records(cut(path, block)[1]) == records(cut(path, WHOLE)[1])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_documents_stay_whole(save, conllu, good, line_end):
    titles = ["⌊δOtterδ⌋", "It swims.", "It dives."] * 9
    for content in (
        "\ufeff" + conllu(30),
        "".join(f"SENT: {title}\n{good}\n\n" for title in titles),
        "".join(f"[{n}] (1 of 1) {{1}} `{t}'\n\n{good}\n\x04\n" for n, t in enumerate(titles)),
    ):
        path = save("a", content.replace("\n", line_end).encode())
        (count, found), (_, expected) = cut(path, 300), cut(path, WHOLE)
        assert count > 5
        assert records(found) == records(expected)
        assert [len(p.records) for p in found] == [len(p.records) for p in expected]


def test_a_long_document_keeps_its_title(save, conllu):
    first, second, _ = conllu(1).split("\n\n")
    path = save("a", "\n\n".join([first, *[second] * 60, conllu(2)]))
    count, found = cut(path, 300, longest=900)
    assert count > 3
    assert records(found) == records(cut(path, WHOLE)[1])


def test_what_cannot_be_cut_is_streamed(save, good):
    path = save("a", good * 9 + good.replace("\n", " ") * 9 + good * 9)
    assert records(cut(path, 300, longest=900)[1]) == records(cut(path, WHOLE)[1])


def test_a_profile_travels_with_its_tables(cases):
    (piece,) = Cutter(SETTINGS, None).pieces(find(cases / "16_profile"))
    (passage,) = unpacked([piece._replace(path=cases / "elsewhere")], SETTINGS)
    assert [record.id for record in passage.records] == ["10", "20", "30"]
