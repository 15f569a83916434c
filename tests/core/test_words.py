"""Looking up the words that users type, and giving them to a model's methods."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import funcsem
from funcsem.errors import FuncsemError, UnknownWord
from funcsem.space import Space, SpaceSettings, related_rows, unit_rows
from funcsem.vectors import VectorModel
from funcsem.vocabulary import UNKNOWN, Vocabulary

COUNTS = """wolf_n 996 wolves_n 22 hot_a 2400 hot_n 1400 bat_n 700 bat_v 260 baseball+bat_n 9
bear_v 50000 bear_n 1600 bears_n 300 new_n 24000 news_n 2800 leaf_n 600 leave_n 900 leave_v 12000
mouse_n 1100 mice_n 20 sea+otter_n 12 otter_n 80 give+up_v 300 fly_v 2400 fly_n 600 café_n 40
building_n 8000 build_v 12000 eat_v 6000 eat_n 60 see_v 15000 see_n 300 saw_n 160 jam_n 90
james_n 6000 good_a 14000 good_n 2000 ice+cream_n 200 hop_v 50 hope_v 20 wife_n 70
wale_n 9000 wales_n 900 st+louis_n 80"""
ENTRIES = COUNTS.split()[::2]
WORDS = Vocabulary(
    [e[:-2] for e in ENTRIES], [e[-1] for e in ENTRIES], list(map(int, COUNTS.split()[1::2]))
)
MEANT = {
    "wolf_n": ["wolves", "Wolves", " WOLF ", "the wolves", "wolf.n.01"],
    "wolves_n": ["wolves_n"],
    "hot_a": ["hot", "hotter", "hottest", "hot/ADJ", "hotly", "hot (adjective)"],
    "bat_n": ["bat_(animal)", "bats", "bat (animal)"],
    "baseball+bat_n": ["bat_(baseball)", "baseball bats"],
    "bear_n": ["bear", "bears"],
    "news_n": ["news"],
    "leaf_n": ["leaves"],
    "wife_n": ["wives"],
    "mouse_n": ["mice"],
    "sea+otter_n": ["Sea-Otters", "sea_otter", "seaotter"],
    "give+up_v": ["gave up", "giving up"],
    "fly_v": ["fly", "to fly", "_fly_v_1", "flew"],
    "fly_n": ["a fly", "flies", "fly_n"],
    "café_n": ["cafe", "cafe\u0301", "cafés"],
    "building_n": ["building", "buildings"],
    "eat_v": ["ate", "eats", "eating"],
    "wales_n": ["Wales"],
    "st+louis_n": ["St. Louis"],
    "james_n": ["James"],
    "good_a": ["better"],
    "hope_v": ["hoping"],
    "hop_v": ["hopping"],
}


@pytest.mark.parametrize("entry", MEANT)
def test_a_word_is_taken_as_most_likely_meant(entry):
    assert {WORDS[WORDS.require(word)] for word in MEANT[entry]} == {entry}


def test_a_part_of_speech_is_preferred_and_a_tag_is_required():
    assert [WORDS[WORDS.require("saw", pos)] for pos in "nv"] == ["saw_n", "see_v"]
    assert WORDS[WORDS.require("wolf", "v")] == "wolf_n"
    with pytest.raises(UnknownWord, match="It knows wolf_n"):
        WORDS.require("wolf_v")
    with pytest.raises(UnknownWord, match="It knows mouse_n"):
        WORDS.require("computer mouse")


def test_a_benchmark_gets_the_lemma_that_it_lists():
    assert [WORDS[i] for i in WORDS.find_all(["wolves", "hot"])] == ["wolves_n", "hot_n"]
    assert WORDS.find("otters") == UNKNOWN


def test_a_vector_file_keeps_its_inflected_forms():
    words = Vocabulary(["run", "Cat", "cat", "cats"], [""] * 4, [1, 0.5, 0.3, 0.001])
    assert words.indices(["cats", "Cat", "CAT", "ran"]).tolist() == [3, 1, 2, 0]


def test_an_entry_with_no_letters_stands_for_no_word():
    words = Vocabulary(["", "-", "otter"], ["a", "n", "n"], [9, 9, 9])
    assert [words.resolve(word) for word in ("colander", "", "s")] == [UNKNOWN] * 3


def test_a_command_says_which_entry_it_took(capsys):
    assert WORDS.announce("wolves") == "wolf_n" and WORDS.announce("wolves_n") == "wolves_n"
    assert capsys.readouterr().err == (
        "Taking 'wolves' as wolf_n (996 uses). The model also has wolves_n (22 uses).\n"
    )


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text() | st.text("abeiosfvwl_()+ .n"))
def test_any_text_is_an_entry_or_unknown(word):
    index = WORDS.resolve(word)
    assert index == UNKNOWN or WORDS.resolve(WORDS[index]) == index


class Entailing(VectorModel):
    def entailment(self, narrow, broad):
        counts = self.vocabulary.counts
        return self.vocabulary.score_pairs(lambda x, y: counts[y] - counts[x], narrow, broad)


@pytest.fixture
def model():
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 5))
    return Entailing(WORDS, Space.build(vectors, WORDS.counts, SpaceSettings(csls=2)))


def test_methods_take_one_word_or_many_or_indices(model):
    np.testing.assert_array_equal(model.vectors("wolves"), model.vectors(np.array([0]))[0])
    assert model.vectors(["wolf", "hot"]).shape == (2, 5) and model.vectors([]).shape == (0, 5)
    assert model.entailment("otter", broad="wolf") == 916.0
    assert model.entailment(["otter", "mice"], "wolf").tolist() == [916, -104]
    assert model.entailment(np.array([0]), np.array([1])).tolist() == [-974]
    table = model.similarity_matrix("wolf", np.array(["otter", "hot"]))
    assert table.shape == (1, 2)
    np.testing.assert_allclose(model.similarity("wolf", ("otter", "hot")), table[0], atol=1e-6)
    assert type(model.similarity("wolf", "otter")) is float


def test_a_model_written_for_indices_alone_answers_in_words():
    class Alphabetical(funcsem.Model):
        vocabulary = WORDS

        def similarity_matrix(self, rows, columns):
            return -abs(rows[:, None] - columns)

        def pair_similarities(self, left, right):
            return -abs(left - right)

    assert Alphabetical().similarity("wolf", "hot") == -2
    assert Alphabetical().most_similar("wolf", 1) == [("wolves_n", -1)]


def test_words_that_predict_each_other_are_related_though_unlike(cli, tmp_path):
    random = np.random.default_rng(0)
    vectors, contexts = random.normal(size=(2, len(WORDS), 200))
    contexts[:2] = vectors[1::-1]
    space = Space.build(vectors, WORDS.counts, SpaceSettings())
    model = VectorModel(WORDS, space, {"contexts": contexts}.copy)
    assert abs(model.similarity(0, 1)) < 0.2
    model.save(tmp_path / "m")
    assert cli("similar", tmp_path / "m", "wolf", "--related").stdout.split()[1] == WORDS[1]
    assert (plain := VectorModel(WORDS, space)).related is plain


def test_relatedness_is_the_same_in_blocks_of_words(monkeypatch):
    monkeypatch.setattr("funcsem.space._COMMON_WORDS", 9)
    monkeypatch.setattr("funcsem.vectors._WORDS_AT_ONCE", 7)
    vectors, contexts = np.random.default_rng(0).normal(size=(2, len(WORDS), 5))
    space = Space.build(vectors, WORDS.counts, SpaceSettings())
    related = VectorModel(WORDS, space, {"contexts": contexts}.copy).related
    whole = related_rows([[vectors, contexts]], WORDS.counts)
    np.testing.assert_allclose(related.vectors(np.arange(len(WORDS))), whole, atol=1e-5)


def test_what_is_not_a_word_is_refused(model):
    with pytest.raises(UnknownWord, match="`find` gives -1"):
        model.vectors(WORDS.find_all(["quokka"]))
    with pytest.raises(FuncsemError, match="2 and 3 words do not pair up"):
        model.entailment(["wolf"] * 2, ["otter"] * 3)
    with pytest.raises(FuncsemError, match="as text"):
        model.vectors([0.5])


def test_a_model_saves_to_a_path_and_replaces_nothing_unasked(model, tmp_path):
    model.save(str(tmp_path / "m"))
    assert funcsem.load(tmp_path / "m").most_similar("wolf") == model.most_similar("wolf")
    with pytest.raises(FuncsemError, match="replace=True"):
        model.save(tmp_path / "m")
    funcsem.load(tmp_path / "m").save(tmp_path / "m", replace=True)
    assert funcsem.load(tmp_path / "m").most_similar("wolf") == model.most_similar("wolf")


def test_a_word_seen_under_once_in_a_million_is_listed_only_beside_one_as_rare():
    counts = np.array([9_000_000, 1_000_000, 6, 5])
    units = unit_rows(np.array([[1, 0], [1, 1], [1, 0.1], [1, 0.2]]))
    words = Vocabulary(["bank", "lender", "isar", "inn"], ["n"] * 4, counts)
    model = VectorModel(words, Space(units, np.zeros(4)))
    assert [word for word, _ in model.most_similar("bank")] == ["lender_n"]
    assert [word for word, _ in model.most_similar("inn")] == ["isar_n", "bank_n", "lender_n"]
