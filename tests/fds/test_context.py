"""Sentences as contexts, their entities, and substitutes, on the sample."""

import json
import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine
from scipy.special import logit, softmax

import funcsem
from funcsem.errors import FuncsemError
from funcsem.fds.asking import running
from funcsem.fds.asking.contexts import Contexts, word_graphs
from funcsem.graphs.dependencies import from_conllu
from funcsem.in_context import ADJECTIVE, OBJECT, Filling, Token, texts
from funcsem.in_context.neighbours import FREQUENCY, LIKENESS, Neighbours
from funcsem.linking import sentences as linking
from funcsem.model import Situation
from funcsem.vocabulary import UNKNOWN, Vocabulary
from funcsem_cli import build_app

english = pytest.mark.skipif("FUNCSEM_SPACY_MODEL" not in os.environ, reason="needs a parser")


def parsed(*tokens):
    """From `form lemma tag head relation` for each token."""
    rows = (token.split() for token in tokens)
    lines = (
        f"{n}\t{form}\t{lemma}\t_\t{tag}\t_\t{head}\t{relation}\t_\t_"
        for n, (form, lemma, tag, head, relation) in enumerate(rows, 1)
    )
    return from_conllu("\n".join(lines))


COWS = parsed("Cows cow NNS 2 nsubj", "eat eat VBP 0 ROOT", "grass grass NN 2 dobj")
BEARS = parsed(
    *("Polar polar JJ 2 amod", "bears bear NNS 5 nsubj", "do do VBP 5 aux", "not not RB 5 neg"),
    *("eat eat VB 0 ROOT", "zorbs zorb NNS 5 dobj"),
)


@pytest.fixture(scope="module")
def sentences(corpus):
    return [own for document in islice(corpus.documents(), 30) for own in document.sentences]


def test_every_kind_of_context_gives_the_same_entity(model):
    graph = Situation(("cow", "eat_v", "grass"), ((1, "ARG1", 0), (1, "ARG2", 2)), 0)
    formula = "exists x y.(cow(x) & grass(y) & eat(x,y))"
    kinds = [graph, "cow eat grass", COWS, COWS.graph, formula, "*cow*(x) & grass(y) & eat(x,y)"]
    first, *others = model.mean_entities(kinds)
    np.testing.assert_allclose(others, [first] * len(others), atol=1e-5)
    assert model.log_likelihood(COWS) == pytest.approx(model.log_likelihood(graph), abs=1e-4)
    small = Situation(("cow", "small_a"), ((1, "ARG1", 0),), 0)
    np.testing.assert_allclose(*model.mean_entities([small, "cow(x) & small(x)"]), atol=1e-5)
    assert not np.allclose(model.mean_entities(replace(graph, denied=(1,))), first, atol=1e-3)


def test_entities_are_the_network_s_means_at_their_places(model):
    found = model.entities(COWS)
    assert [(own.word, found.text[own.start : own.end]) for own in found] == [
        ("cow_n", "Cows"),
        ("eat_v", "eat"),
        ("grass_n", "grass"),
    ]
    np.testing.assert_allclose(found["eat"].mean, model.mean_entities("cow eat? grass"), atol=1e-5)
    assert (found[0].mean == found["cows"].mean).all() and found.means.shape == (3, 64)
    with pytest.raises(FuncsemError, match="0 times"):
        found["car"]
    assert [own.known for own in model.entities(BEARS)][-2:] == [True, False]


def test_a_sentence_has_the_same_entities_in_any_company(model, sentences, monkeypatch):
    monkeypatch.setattr(texts, "_AT_ONCE", 400)
    monkeypatch.setattr(running, "_MANY_NODES", 512)
    together = list(model.entities(iter(sentences)))
    assert [own.text for own in together] == [own.text for own in sentences]
    for number in (0, 1, 399, 400, len(sentences) - 1):
        alone = model.entities(sentences[number])
        np.testing.assert_allclose(together[number].means, alone.means, atol=1e-5)
    assert list(model.entities([])) == []


def test_sentences_get_the_graphs_that_training_would(model, sentences):
    [linked] = texts.link_texts(sentences, model.vocabulary, {})
    graphs = linking.word_graphs(linked.relations, model.shape["labels"])
    situations = [own.situation for own in word_graphs(linked, range(len(sentences)))]
    again, _ = model.inference._graphs(situations)
    for ours, theirs in zip(again[:-1], graphs[:-1], strict=True):
        np.testing.assert_array_equal(ours, theirs)


@given(st.lists(st.integers(1, 64), min_size=1, max_size=30))
def test_no_document_is_cut_or_overlaps_another(sizes):
    documents = np.repeat(np.arange(len(sizes)), sizes)
    places = running._end_to_end(documents, 64)
    assert (np.diff(places) > 0).all()
    assert all(len({*places[documents == n] // 64}) == 1 for n in range(len(sizes)))


def test_a_long_graph_is_answered_among_short_ones(model):
    chain = Situation(("cow", "grass") * 40, tuple((n, "and", n + 1) for n in range(79)), 70)
    mixed = model.mean_entities(["cow eat ?", chain, "car"])
    alone = [model.mean_entities(context) for context in ("cow eat ?", chain, "car")]
    np.testing.assert_allclose(mixed, alone, atol=1e-5)


@pytest.mark.parametrize(
    ("written", "tidied"),
    [("A  “big”\ncow  eats", 'A "big" cow eats'), ("<b>Big</b> [[farm|cow]] eats", "Big cow eats")],
)
def test_a_word_is_found_in_the_text_as_it_was_written(written, tidied):
    places, start = texts._places(tidied, written), tidied.index("cow")
    assert written[places[start] : places[start + 2] + 1] == "cow"


@pytest.mark.parametrize(
    ("marked", "focus", "neighbours"),
    [
        ("*Polar bears* do not eat zorbs", "polar+bear_n", {"eat_v"}),
        ("Polar *bears* do not eat zorbs", "bear_n", {"polar_a", "eat_v"}),
        ("*Polar* bears do not eat zorbs", "polar_a", {"bear_n"}),
        ("Polar bears *do* not eat zorbs", "do_v", set()),
    ],
)
def test_any_marked_word_gets_a_node(marked, focus, neighbours):
    vocabulary = Vocabulary(["polar+bear", "polar", "bear", "eat", "do"], list("nanvv"), [9] * 5)
    [linked] = texts.link_texts([BEARS], vocabulary, {})
    [graph] = word_graphs(linked, range(1))
    found = Contexts(vocabulary, {})._at(graph, Token.marked(marked))
    words = [None if word == UNKNOWN else vocabulary[word] for word in found.words]
    linked_to = [words[h + d - found.focus] for h, _, d in found.links if found.focus in (h, d)]
    assert words[found.focus] == focus and set(linked_to) == neighbours
    assert [words[node] for node in found.denied] == ["eat_v"]


def test_substitutes_follow_their_equation(model):
    among = ["hay", "car", "leaf"]
    [answer] = funcsem.substitutes(model, "cow eat *grass*", among=[*among, "zzzz"])
    entity = model.entities(COWS)["grass"].mean
    truths = np.array([model.semantic_function(word)(entity) for word in among])
    counts = model.vocabulary.counts[model.vocabulary.indices(among)]
    logs = np.log(truths * counts**FREQUENCY)
    expected = softmax(logs + LIKENESS * model.similarity("grass", among))
    found = np.array([dict(answer.substitutes)[word] for word in among])
    np.testing.assert_allclose(found / found.sum(), expected, rtol=1e-3)
    assert answer.substitutes[-1] == ("zzzz", None)


def test_the_context_chooses_among_a_word_s_substitutes(model):
    marked = ["*animal* eat grass", "*animal* hunt deer"]
    answers = funcsem.substitutes(model, marked, among=["cow", "tiger"])
    grazer, hunter = (dict(answer.substitutes) for answer in answers)
    assert grazer["cow"] / grazer["tiger"] > 2 * hunter["cow"] / hunter["tiger"]
    left = [Token.marked(marked[0])] * 3
    right = list(map(Token.marked, [marked[0], "*animal* eat hay", marked[1]]))
    same, near, far = model.token_relatedness(left, right)
    assert same == pytest.approx(1, abs=1e-5) and same > near > far


def test_a_use_s_sense_is_the_mean_of_the_neighbours_that_fit_its_gap(model):
    texts, found = ["*animal* eat grass", "*animal* hunt deer"], []
    neighbours = Neighbours(model.vocabulary, model.space.matrix)
    [(near, prior)] = neighbours.of([model.vocabulary.require("animal")])
    for text in texts:
        [fits] = logit(model.truth_in_context([text.replace("*animal*", "?")], near))
        weights = prior * np.maximum(fits - np.average(fits, weights=prior), 0) ** 2
        found.append(weights @ model.vectors(near))
    left, right = ([Token.marked(text)] for text in texts)
    assert model.token_relatedness(left, right) == pytest.approx([1 - cosine(*found)], abs=1e-3)
    with pytest.raises(FuncsemError, match="not of 3 and 1"):
        model.token_relatedness(left * 3, right)


def test_a_slot_s_fit_is_that_of_its_situation(model):
    fillings = [Filling("eat", OBJECT, "grass"), Filling("bird", ADJECTIVE, "small")]
    found = model.slot_fits([*fillings, Filling("eat", OBJECT, "zzzz"), Filling("zz", OBJECT, "a")])
    slots = [
        Situation((None, "eat_v"), ((1, "ARG2", 0),), 0),
        Situation((None, "bird"), ((0, "ARG1", 1),), 0),
    ]
    expected = model.fit_in_context(slots, ["grass", "small"]).diagonal()
    np.testing.assert_allclose(found, [*expected, np.nan, np.nan], atol=1e-4)


def test_a_sentence_draws_its_graph_with_substitutes(model, sentences):
    found = list(model.entities([sentences[0], COWS]))[1]
    drawn = [own.text for own in ElementTree.fromstring(found._repr_svg_()).iterfind(".//{*}text")]
    after_cow = drawn[[own.startswith("_cow_n") for own in drawn].index(True) + 1 :]
    assert after_cow[:3] == [word for word, _ in found.substitutes(3)[0]]


def test_the_command_answers_each_sentence_or_says_why_not(model, capsys):
    asked = ["cow eat *grass*", "no mark", "*zzzz*(x) & cow(x)"]
    command = ["substitutes", str(model.stored.path), *asked, "--top", "3", "--json"]
    with pytest.raises(FuncsemError, match="2 of 3 sentences"):
        build_app()(command, standalone_mode=False)
    grass, unmarked, unknown = json.loads(capsys.readouterr().out)
    [expected] = funcsem.substitutes(model, asked[0], 3)
    assert grass == {
        "sentence": asked[0],
        "word": "grass",
        "substitutes": [{"word": w, "score": pytest.approx(s)} for w, s in expected.substitutes],
    }
    assert "asterisks" in unmarked["refused"] and "not learned" in unknown["refused"]


@english
def test_english_takes_the_same_path(model, capsys):
    contexts = ["Cows eat grass.", "The cows have eaten *grass*.", "The cows have eaten ?."]
    expected = model.mean_entities(["cow eat grass", "cow eat grass?", "cow eat ?"])
    np.testing.assert_allclose(model.mean_entities(contexts), expected, atol=1e-5)
    text = "The  cow’s calf sleeps.\n\nEagles   catch **fish**."
    two, empty, long = model.entities([text, "", "cow " * texts.MAX_CHARACTERS])
    assert [text[own.start : own.end] for own in two] == [
        *("cow", "calf", "sleeps", "Eagles", "catch", "fish")
    ]
    assert len(empty) == len(long) == 0 and "limit" in capsys.readouterr().err
    with pytest.raises(FuncsemError, match="zorblax"):
        model.mean_entities("The *zorblax* sleeps.")


@english
def test_the_manual_s_code_runs(model, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "context.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    exec(code.replace('"models/fds"', repr(str(model.stored.path))), {})
    assert capsys.readouterr().out.count("(3, 64)") == 4
