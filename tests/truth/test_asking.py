"""`ask` and `truth` as users meet them, on the sample."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import funcsem
from funcsem.errors import FuncsemError, UnknownWord
from funcsem.fds.questions import likeliest, reading, truth
from funcsem.truth import ask, holds, is_true_of
from funcsem.truth.language.reading import MAX_CHARACTERS

COWS = "most x.(cow(x) -> exists y.(grass(y) & eat(x,y)))"
FORMAT_1 = Path(__file__).parents[1] / "release" / "formats" / "1"
KNOWN = {
    "all x.(dog(x) -> mammal(x))": True,
    "all x.(mammal(x) -> dog(x))": False,
    "exists x.(mammal(x) & dog(x))": True,
    "all x.(whale(x) -> fish(x))": False,
    "all x.(penguin(x) -> -fly(x))": True,
    "most x.(eagle(x) -> fly(x))": True,
    "all x.(bird(x) -> fly(x))": False,
    COWS: True,
    "most x.(grass(x) -> exists y.(cow(y) & eat(x,y)))": False,
}


@pytest.mark.parametrize("name", ["folds", "fds"])
def test_what_the_sample_says_is_believed(request, name):
    answers = ask(request.getfixturevalue(name), KNOWN)
    wrong = [a for a in answers if abs(a.probability - KNOWN[a.statement]) > 0.35]
    assert not wrong


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("∀x (Penguins(x) → ¬fly(x))", "all x.(penguin(x) -> -fly_v(x))"),
        ("exists x.bird(x) | exists x.fly(x)", "exists x.bird(x) | exists x.fly(x)"),
        ("all x.(fly(x) -> black(x))", "all x.(fly(x) -> black_a(x))"),
        (
            "all x.(fish(x) -> exists y.(sea(y) & exists e.(live(e,x) & in(e,y))))",
            "all x.(fish(x) -> exists y.(sea(y) & live_in(x,y)))",
        ),
        (
            "exists e.(birds(e) & exists y.(wing(y) & have(e,y)))",
            "exists e.(bird(e) & exists y.(wing(y) & have(e,y)))",
        ),
        (
            "all x.(bird(x) -> exists y.(wings(y) & has(x,y)))",
            "all x.(bird(x) -> exists y.(wing(y) & have(x,y)))",
        ),
    ],
)
def test_a_formula_is_shown_as_it_was_read(world, written, read):
    lines = [
        "all x.(penguin(x) -> (-fly_v(x) & black_a(x)))",
        "all x.(bird(x) -> (fly_v(x) & exists y.(wing(y) & have(x,y))))",
        "all x.(fish(x) -> exists y.(sea(y) & live(x,y)))",
        "exists x.(fly_n(x) & black_a(x))",
    ]
    assert ask(world(lines), written)[0].formula == read


def test_english_is_read_with_its_logic(folds, english):
    readings = {
        "Penguins don’t fly": "most x.(penguin(x) -> -fly_v(x))",
        "Every whale is a mammal.": "all x.(whale(x) -> mammal(x))",
        "no dog is a bird": "all x.(dog(x) -> -bird(x))",
        "Some birds swim and fly.": "exists x.(bird(x) & swim_v(x) & fly_v(x))",
        "Black cats are birds or dogs.": "most x.((cat(x) & black_a(x)) -> (bird(x) | dog(x)))",
        "Sharks live in water.": "most x.(shark(x) -> exists y.(water(y) & live_in(x,y)))",
        "The whale is a kind of fish.": "most x.(whale(x) -> fish(x))",
        "Cows rarely swim.": "few x.(cow(x) -> swim_v(x))",
        "Cats bark.": "most x.(cat(x) -> bark_v(x))",
        "Milk is white": "most x.(milk(x) -> white_a(x))",
        "A cow is kept in a field.": "most x.(cow(x) -> exists y.(field(y) & keep_in(x,y)))",
        "Owls hunt at night": "most x.(owl(x) -> exists y.(night(y) & hunt_at(x,y)))",
        "There are no green cows": "-exists x.(cow(x) & green_a(x))",
        "Everything that flies is a bird": "all x.((thing(x) & fly_v(x)) -> bird(x))",
        "A knife is used to cut": "most x.(knife(x) -> cut_v(x))",
        "A few birds swim": "exists x.(bird(x) & swim_v(x))",
        "Most of the birds fly": "most x.(bird(x) -> fly_v(x))",
        "Birds do not always fly": "exists x.(bird(x) & -fly_v(x))",
        "Apples taste sweet": "most x.(apple(x) -> sweet_a(x))",
        "If an animal is a dog, it is a mammal": "all x.((animal(x) & dog(x)) -> mammal(x))",
        "Birds without wings swim": (
            "most x.((bird(x) & -exists y.(wing(y) & have(x,y))) -> swim_v(x))"
        ),
        "Spiders have eight legs": "most x.(spider(x) -> exists y.(leg(y) & have_8(x,y)))",
        "The whale is the largest animal": "most x.(whale(x) -> most_large_animal(x))",
        "A knife is used to cut bread": "most x.(knife(x) -> exists y.(bread(y) & cut(x,y)))",
        "A wheel is part of a car": "most x.(wheel(x) -> exists y.(car(y) & have(y,x)))",
    }
    assert {a.statement: a.formula for a in ask(folds, readings, settings=english)} == readings


def test_a_second_model_gets_its_own_answers_from_the_first_ones_parses(
    folds, fds, english, monkeypatch
):
    statements = ["Penguins do not fly.", "Most whales are not fish.", "Cows can eat grass."]
    alone = ask(fds, statements[::-1], settings=english)[::-1]
    first = ask(folds, statements, settings=english)
    monkeypatch.delattr("funcsem.graphs.parsers.parse")
    assert ask(folds, statements, settings=english) == first != alone
    second = ask(fds, statements, settings=english)
    assert [a.probability for a in second] == approx([a.probability for a in alone])


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("Two dogs bark.", "a number"),
        ("Cats are bigger than mice.", "a comparison"),
        ("Birds take off.", "'off' did not reach"),
        ("It is a bird.", "a pronoun"),
        ("Dogs must swim.", "'must' with a clause"),
        ("Black Beauty is a horse.", "not learned 'Black_Beauty'"),
        ("Do penguins fly?", "a question"),
        ("Dogs believe that cats fly.", "'believe' with a clause"),
        ("Only birds fly.", "'only'"),
        ("every bird", "without a verb"),
        ("Dogs are mammals. Cats are birds.", "one sentence"),
    ],
)
def test_english_that_would_be_misjudged_is_refused(folds, english, statement, cause):
    with pytest.raises(FuncsemError, match=cause):
        ask(folds, statement, settings=english)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (" ", "empty"),
        ("all x.(dog(x) -> ", "expected"),
        ("dog(x)", "no quantifier binds x"),
        ("most x.(dog(x) & black(x))", "needs an arrow"),
        ("dog(_)", "said of nothing"),
        ("exists x y.(dog(x) & cat(y) & x != y)", "identity"),
        ("all x.(dog(x) -> exists y.(cat(y) & mammal(x,y)))", "no verb"),
        ("dog(Cat) & " * MAX_CHARACTERS + "dog(Cat)", "limit"),
        ("-" * 500 + "dog(Cat)", "nested too deeply"),
        (
            "all w.(dog(w) -> all x.(dog(x) -> all y.(dog(y) -> all z.(cat(z) -> "
            "(eat(w,x) & eat(y,z))))))",
            "4 variables",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_is_refused_with_its_cause(folds, statement, cause):
    with pytest.raises(FuncsemError, match=cause):
        ask(folds, statement)


def test_an_unknown_word_is_named(folds):
    with pytest.raises(UnknownWord, match=r"'sheeep'.*'sheep'"):
        ask(folds, "all x.(sheeep(x) -> mammal(x))")


def test_many_words_at_once_get_the_answers_of_each_alone(folds):
    words = ["eagle", "cow", "whale"]
    formulae = ["fly_v(x)", "-mammal(x)", "exists y.(grass(y) & eat(x,y))", "zzz(x)"]
    table = holds(folds, formulae, words)
    assert table[:, 0] == approx(is_true_of(folds, words, "fly_v"))
    assert table[:, 1] == approx(1 - is_true_of(folds, words, "mammal"))
    assert table[1, 2] == approx(ask(folds, COWS)[0].probability, abs=0.05)
    assert np.isnan(table[:, 3]).all()
    some = np.eye(3, 4, dtype=bool)
    assert holds(folds, formulae, words, some) == approx(np.where(some, table, np.nan), nan_ok=True)


def test_the_command_cites_sentences_for_and_against(cli, folds):
    statement = "-exists x.(whale(x) & fish(x))"
    [found] = json.loads(cli("ask", folds.stored.path, statement, "--json").stdout)
    [answer] = ask(folds, statement, why=2)
    assert found == answer.as_json() and list(found) == ["statement", "formula", "probability"]
    citations = answer.reasons[0].citations
    assert (False, "whale: not fish", "Whales are not fish.") in citations
    assert any(supports and "fish" in sentence for supports, _, sentence in citations)
    assert "against [whale: not fish] Whales are not fish." in str(answer)


def test_a_batch_gets_an_answer_or_a_reason_for_each_statement(cli, folds):
    lines = f"\ufeff{COWS}\r\n\n all x.(sheeep(x) -> dog(x))\n"
    result = cli("ask", folds.stored.path, "dog(", "-", "--json", input=lines, ok=False)
    broken, answered, unknown = json.loads(result.stdout)
    assert answered == ask(folds, COWS)[0].as_json()
    assert broken["probability"] is None and "expected" in broken["refused"]
    assert unknown["probability"] is None and "'sheeep'" in unknown["refused"]
    assert "2 of 3 statements were refused" in result.stderr
    assert [a.statement for a in ask(folds, ["dog(", COWS], skip_unread=True)] == [COWS]


def test_folds_answers_a_formula_without_jax(folds):
    script = (
        "import sys, funcsem; from funcsem.truth import ask; "
        f"ask(funcsem.load(sys.argv[1]), {COWS!r}); assert 'jax' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, folds.stored.path], check=True)


@pytest.mark.parametrize("name", ["fds", "folds"])
def test_a_format_1_model_is_told_how_to_get_truth_values(name):
    with pytest.raises(FuncsemError, match=f"funcsem train {name} CORPUS"):
        ask(funcsem.load(FORMAT_1 / name), COWS)


def test_what_a_noun_eats_is_not_true_of_it(folds, fds):
    """The sample says that eagles catch fish. Its network is too small to be sure either way."""
    assert truth(folds, "eagles", ["fish"])[0][1] < 0.3
    assert truth(fds, "eagles", ["fish"])[0][1] < 0.5


def test_truth_gives_probabilities_of_any_part_of_speech(fds):
    found = dict(truth(fds, "eagles", ["bird", "car", "fly"]))
    assert min(found["bird_n"], found["fly_v"]) > 0.7 and found["car_n"] < 0.3
    assert likeliest(fds, "eagle", 1)[0][0] == "bird_n"
    grazer = dict(truth(fds, "mammal that eats grass", ["cow", "shark", "mammal"]))
    assert min(grazer["cow_n"], grazer["mammal_n"]) > 0.7 and grazer["shark_n"] < 0.5
    assert "eat_v (subject cow_n, object something)" in reading(fds, "cow eat ?")


@pytest.mark.parametrize("context", ["every bird", "red apple", "penguin not fly", "dog cat"])
def test_truth_refuses_what_it_would_misread(fds, context):
    with pytest.raises(FuncsemError, match="funcsem ask"):
        truth(fds, context, ["animal"])
