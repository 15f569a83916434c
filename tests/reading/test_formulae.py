"""Formulae as textbooks, data sets and provers spell them."""

import pytest

from funcsem.errors import BadRecord
from funcsem.graphs.formats import fol
from funcsem.graphs.logic import logical_form

BIRDS = "all x.(Heron(x) -> Bird(x))"
FLYING = "all {0}.(heron({0}) -> flies({0}))"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fol_textbook_spellings.fol", [BIRDS, BIRDS, BIRDS, "Heron(pip)"]),
        ("fol_year_constant.fol", ["Hatched(pip,y2019)", "Heron(pip)"]),
        (
            "fol_xor.fol",
            ["all x.(Heron(x) -> ((Male(x) | Female(x)) & -(Male(x) & Female(x))))", BIRDS],
        ),
        ("fol_tptp_fof.p", [FLYING.format("X"), "heron(pip)"]),
        ("fol_prover9_wrapper.in", [FLYING.format("x"), "heron(pip)"]),
    ],
)
def test_cases(sentences, read, cases, name, expected):
    assert [str(logical_form(s.graph)) for s in sentences(cases / "formulae" / name)] == expected
    assert not read(cases / "formulae" / name).counts["skipped"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("∀x. ∀y. R(x,y) → S(x)", "all x.all y.(R(x,y) -> S(x))"),
        ("(∀x. P(x) → Q(x)) → R", "all x.(P(x) -> Q(x)) -> R"),
        ("all x.P(x) -> Q", "(all x.P(x)) -> Q"),
        ("(∀x)(∃y)R(x,y)", "all x.exists y.R(x,y)"),
        (r"\forall x (P(x) \to \neg Q(x) \land R(x))", "all x.(P(x) -> (-Q(x) & R(x)))"),
        ("P(a) <- Q(a) & R(a)", "(Q(a) & R(a)) -> P(a)"),
        ("Worth(c++, 42.3billion).", "Worth(c++,42.3billion)"),
    ],
)
def test_spellings(typed, meant):
    assert fol.looks_like_formula(typed)
    assert fol.parse(typed) == fol.parse(meant)


def test_without_a_dot_a_free_variable_is_a_slip():
    with pytest.raises(BadRecord, match="no quantifier binds x"):
        fol.parse("∀x Heron(x) → Bird(x)")


def test_exclusive_ors_cannot_double_without_limit():
    with pytest.raises(BadRecord, match="too many"):
        fol.parse(" ⊕ ".join(["P(a)"] * 40))


@pytest.mark.parametrize(
    "content",
    [
        "set(auto).\n%BEGIN\nformulas(x).\nEND%\nformulas(sos).\n  -eats(X,y) % a comment.\n"
        "  | food(y) # label(one).\nend_of_list.\nformulas(goals).\nfood(X). end_of_list.",
        "/* One.\n Two. */\ncnf(one, axiom,\n  ~eats('X',Y) | food(Y), file('a.p', one)).\n"
        "fof(two, conjecture, ? [A, B] : eats(A,B)).",
    ],
)
def test_a_provers_free_variables_are_universal_and_its_goals_are_no_facts(save, read, content):
    corpus = read(save("problem", content))
    ((sentence,),) = (document.sentences for document in corpus.documents())
    formula = str(logical_form(sentence.graph)).replace('"', "").lower()
    assert formula == "all y.(-eats(x,y) | food(y))"
    assert corpus.counts["skipped"] == {"not asserted": 1}
