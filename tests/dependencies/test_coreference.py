import pytest

from funcsem.graphs.coreference import resolve
from funcsem.graphs.dependencies import from_conllu
from funcsem.graphs.graph import Document

TAGS = {"the": "DT", "a": "DT", "no": "DT"} | dict.fromkeys(
    ["it", "he", "she", "they", "her", "herself"], "PRP"
)


def sentence(text):
    """Subject, verb and object. The verb follows the first noun; `word=mark` is an `Entity=`."""
    words = [word.partition("=")[::2] for word in text.split()]
    verb = 2 + (TAGS.get(words[0][0]) == "DT")
    lines = []
    for at, (form, mark) in enumerate(words, 1):
        tag = TAGS.get(form, "NNP" if form.istitle() else "NNS" if form.endswith("s") else "NN")
        head, relation = (at + 1, "det") if tag == "DT" else (verb, "nsubj" if at < verb else "obj")
        if at == verb:
            tag, head, relation = "VBD", 0, "root"
        misc = f"Entity={mark}" if mark else "_"
        lines.append(f"{at}\t{form}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t{misc}")
    return from_conllu("\n".join(lines))


def resolved(text, title=""):
    document = Document([sentence(part) for part in text.split(". ")], title=title)
    words = [s.text[node.start : node.end] for s in document.sentences for node in s.graph.nodes]
    return [f"{words[later]}={words[first]}" for later, first in sorted(resolve(document).items())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a fox chased a vole. it slept", "it=fox"),
        ("a fox chased voles. they hid", "they=voles"),
        ("a man met a woman. she smiled. he left", "she=woman he=man"),
        ("Mara saw her", ""),
        ("Mara saw herself", "herself=Mara"),
        ("no fox came. it rained", ""),
        ("a fox barked. the fox ran. a fox slept", "fox=fox"),
        ("Mara sang. Ivo thanked Mara", "Mara=Mara"),
        ("it rained. it snowed. they left", "it=it"),
    ],
)
def test_the_resolver(text, expected):
    assert resolved(text) == expected.split()


def test_a_distant_pronoun_is_the_articles_subject():
    text = "the otter swam. " + "voles hid. " * 5 + "it dived"
    assert resolved(text) == []
    assert resolved(text, title="Otter (animal)") == ["it=otter"]


def test_marks_from_an_outside_resolver_win():
    text = "a=(e1-animal fox=e1) chased a=(e2-animal vole=e2). it=(e2-animal) slept"
    assert resolved(text) == ["it=vole"]
