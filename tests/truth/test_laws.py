"""The laws of probability and of quantifiers, on random statements, and a planted world."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from funcsem.truth import ask, holds, is_true_of

nouns = st.sampled_from(["dog", "bird", "animal", "fish", "cow", "grass", "penguin"])
verbs = st.sampled_from(["eat", "have", "hunt", "live_in"])
atoms = st.one_of(
    nouns.map("{}(x)".format),
    st.sampled_from(["fly_v", "swim_v", "large_a", "black_a"]).map("{}(x)".format),
    st.builds("exists y.({}(y) & {}(x,y))".format, nouns, verbs),
    st.builds("most y.({}(y) -> {}(y,x))".format, nouns, verbs),
)
scopes = st.recursive(
    atoms,
    lambda parts: (
        parts.map("-{}".format)
        | st.builds("({} {} {})".format, parts, st.sampled_from(["&", "|", "->", "<->"]), parts)
    ),
    max_leaves=3,
)
restrictions = nouns.map("{}(x)".format) | st.builds("({}(x) & {})".format, nouns, atoms)
statements = st.one_of(
    st.builds(
        "{} x.({} -> {})".format, st.sampled_from(["all", "most", "few"]), restrictions, scopes
    ),
    st.builds("exists x.({} & {})".format, restrictions, scopes),
)


def chances(model, *formulae):
    return [answer.probability for answer in ask(model, formulae)]


@given(statements, statements)
def test_connectives_follow_the_laws_of_probability(folds, s, t):
    forms = (s, t, f"-{s}", f"{s} & {t}", f"{s} | {t}", f"{s} -> {t}", f"{s} & -{s}")
    p, q, negation, both, either, conditional, contradiction = chances(folds, *forms)
    assert negation == approx(1 - p) and contradiction == 0
    assert both <= min(p, q) and either == approx(p + q - both)
    assert conditional == approx(1 - p + both)


@given(restrictions, scopes, scopes)
def test_all_is_no_likelier_than_most_nor_most_than_some(folds, kind, scope, other):
    every, most, some, narrower = chances(
        folds,
        f"all x.({kind} -> {scope})",
        f"most x.({kind} -> {scope})",
        f"exists x.({kind} & {scope})",
        f"most x.({kind} -> ({scope} & {other}))",
    )
    assert narrower <= most and every <= most <= some


@given(nouns, scopes)
def test_no_is_the_negation_of_some(folds, noun, scope):
    no, some = chances(folds, f"all x.({noun}(x) -> -{scope})", f"exists x.({noun}(x) & {scope})")
    assert no == approx(1 - some)


@given(st.sampled_from(["all", "most"]), nouns, verbs, nouns)
def test_a_formula_and_its_passive_agree(folds, quantifier, agent, verb, patient):
    active, passive = chances(
        folds,
        f"{quantifier} x.({agent}(x) -> exists y.({patient}(y) & {verb}(x,y)))",
        f"{quantifier} y.({patient}(y) -> exists x.({agent}(x) & {verb}(x,y)))",
    )
    assert active == passive


@given(statements)
def test_the_formula_as_read_is_read_back_as_itself(folds, statement):
    [first] = ask(folds, statement)
    [second] = ask(folds, first.formula)
    assert (second.formula, second.probability) == (first.formula, approx(first.probability))


def test_an_english_sentence_and_its_passive_agree(folds, english):
    pairs = [
        ("Cows eat grass.", "Grass is eaten by cows."),
        ("Some eagles hunt some fish.", "Some fish are hunted by some eagles."),
        ("The cat chased the mouse.", "The mouse was chased by the cat."),
    ]
    answers = ask(folds, [sentence for pair in pairs for sentence in pair], settings=english)
    found = [answer.probability for answer in answers]
    assert found[::2] == approx(found[1::2]) and found[0] > 0.8


SHARES = {
    ("dog", "black_a"): 0.35,
    ("dog", "bark_v"): 1.0,
    ("dog", "swim_v"): 0.7,
    ("duck", "black_a"): 0.15,
    ("duck", "bark_v"): 0.0,
    ("duck", "swim_v"): 0.85,
}


@pytest.mark.parametrize("named", [False, True], ids=["variables", "constants"])
def test_a_planted_world_has_its_true_shares(world, named):
    size, lines = 200, []
    for (kind, predicate), share in SHARES.items():
        for member in range(size):
            sign, name = "" if member < share * size else "-", f"{kind}{member}"
            about_name = f"{kind}({name}) & {sign}{predicate}({name})"
            lines.append(about_name if named else f"exists x.({kind}(x) & {sign}{predicate}(x))")
    model = world(lines)
    for (kind, predicate), share in SHARES.items():
        assert is_true_of(model, kind, predicate) == approx([share], abs=0.06)
        forms = [f"{q} x.({kind}(x) -> {predicate}(x))" for q in ("all", "most", "few")]
        found = np.array(chances(model, *forms, f"exists x.({kind}(x) & {predicate}(x))"))
        expected = [share == 1, share > 0.5, share <= 0.25, share > 0]
        assert (found > 0.5).tolist() == expected, (kind, predicate, found)
    both = holds(model, ["black_a(x) & swim_v(x)", "-black_a(x) | bark_v(x)"], "dog")
    assert both[0] == approx([0.35 * 0.7, 1], abs=0.06)
