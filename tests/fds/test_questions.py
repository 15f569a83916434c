"""Questions about truth, against a model whose answers are known, and on the sample."""

import json

import numpy as np
import pytest
from scipy.special import expit, softmax

from funcsem.errors import FuncsemError
from funcsem.fds.model import FdsModel
from funcsem.fds.parameters import Parameters, Predicates, Shared
from funcsem.fds.questions import likeliest, parse_context, truth
from funcsem.model import Situation
from funcsem.vocabulary import UNKNOWN, Vocabulary
from training.fds.settings import FdsSettings

WORDS = ["chase", "animal", "cat", "mouse", "car", "hide"]
CHASE, ANIMAL, CAT, MOUSE, CAR, HIDE = range(6)
LINKS = {
    "ARG1": [(CHASE, CAT)],
    "ARG2": [(CHASE, MOUSE)],
    "be": [(CAT, ANIMAL), (MOUSE, ANIMAL)],
    "in": [(HIDE, CAR)],
}


def built(links):
    """One unit for each word, and a strong weight for each pair of units that is linked."""
    matrices = np.zeros((len(links), 6, 6), np.float32)
    for matrix, pairs in zip(matrices, links.values(), strict=True):
        matrix[tuple(zip(*pairs, strict=True))] = 8
    table = Predicates(8 * np.eye(6, dtype=np.float32), np.full(6, 4, np.float32))
    shared = Shared(tuple(matrices), np.zeros(6, np.float32), np.zeros((6, 0), np.float32))
    vocabulary = Vocabulary(WORDS, list("vnnnnv"), np.full(6, 10))
    settings = FdsSettings(dimensions=6, cardinality=1).model_dump()
    return FdsModel.build(vocabulary, list(links), Parameters(table, shared), settings)


@pytest.fixture(scope="module")
def world():
    return built(LINKS)


def test_entailment_is_truth_of_the_mean_entity_across_a_copula(world):
    table, shared = world.parameters
    cat = softmax(2 * table.weights[CAT])
    kind = softmax((cat - 0.75 / 6) @ shared.links[2])
    [(word, found)] = truth(world, "a cat", ["animal"])
    assert (word, found) == ("animal_n", pytest.approx(expit(8 * kind[ANIMAL] - 4), abs=1e-5))
    assert found > 0.9 > 0.1 > truth(world, "animal", ["cat"])[0][1]
    assert truth(world, "cats", ["cat"]) == [("cat_n", 1)]
    assert likeliest(world, "mouse", 1)[0][0] == "animal_n"


def test_without_a_copula_a_word_is_asked_of_its_own_entity():
    model = built({"ARG1": LINKS["ARG1"]})
    assert truth(model, "cat", ["animal"])[0][1] == pytest.approx(expit(-4), abs=1e-4)


@pytest.mark.parametrize(
    ("context", "filler"),
    [("? chases mice", "cat_n"), ("the cat chases ?", "mouse_n"), ("mouse hides in ?", "car_n")],
)
def test_the_likeliest_filler(world, context, filler):
    fillers = likeliest(world, context)
    assert fillers[0][0] == filler
    assert 0.5 < sum(chance for _, chance in fillers) <= 1
    assert all(word.endswith("_n") for word, _ in fillers)


@pytest.mark.parametrize(
    ("context", "words", "focus"),
    [
        ("the animal that chases mice", (ANIMAL, CHASE, MOUSE), 0),
        ("an animal which cats chase", (CAT, CHASE, ANIMAL), 2),
        ("cat chase? mouse", (CAT, CHASE, MOUSE), 1),
        ("cat ? mouse", (CAT, UNKNOWN, MOUSE), 1),
    ],
)
def test_a_context_is_read(world, context, words, focus):
    assert parse_context(world, context) == Situation(
        words, ((1, "ARG1", 0), (1, "ARG2", 2)), focus
    )


def test_a_context_changes_what_is_true_of_a_word(world):
    hunter, prey = (
        dict(truth(world, context, ["cat", "mouse"]))
        for context in ("animal that chases mice", "animal that cats chase")
    )
    assert hunter["cat_n"] > hunter["mouse_n"] and prey["mouse_n"] > prey["cat_n"]


def test_link_evidence_favours_the_word_that_fits(world):
    evidence = world.link_evidence(np.array([CAT, CAR]), [("ARG1-of", CHASE), ("be", ANIMAL)])
    assert (evidence[0] > 0).all() and (evidence[1] < 0).all()


@pytest.mark.parametrize("context", ["? chase ?", "cat chase mouse car hide", "", "cat chase yeti"])
def test_a_context_that_cannot_be_read_is_refused(world, context):
    with pytest.raises(FuncsemError, match=r"Cannot read|yeti"):
        likeliest(world, context)


def test_the_command_answers_as_python_does(cli, model):
    printed = cli("truth", model.stored.path, "eagle", "bird", "car", "--json").stdout
    assert json.loads(printed) == pytest.approx(dict(truth(model, "eagle", ["bird", "car"])))
