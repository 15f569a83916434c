from types import SimpleNamespace

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from eval import benchmarks, evaluate
from eval.benchmarks import BENCHMARKS, find_benchmark
from eval.benchmarks.pairs.similarity_dev import candidate_pairs, held_out_digests, pair_digest
from eval.outcome import Outcome
from funcsem.errors import FuncsemError
from funcsem.exporting import export
from funcsem.model import Situation
from funcsem.vectors import VectorModel

SIZES = {"simlex": 999, "simlex-nouns": 666, "simlex-verbs": 222, "simlex-adjectives": 111}
SIZES |= {"wordsim": 353, "wordsim-sim": 203, "wordsim-rel": 252, "men-dev": 2000}
SIZES |= {"simverb-dev": 500, "hyperlex-dev": 130, "wbless-dev": 167, "wbless": 1501}
SIZES |= {"antsyn-dev": 786, "relpron-dev": 65, "gs2011": 199, "similarity-dev": 1157}
SIZES |= {"mcrae-dev": 50}


def words_of(benchmark):
    return sorted({word.lower() for pair in benchmark.items for word in pair[:2]})


def test_every_published_set_is_read_whole(published, make_model):
    results = evaluate(make_model(["quokka"]), list(SIZES))
    assert {row["benchmark"]: row["total"] for row in reversed(results.rows)} == SIZES


def test_the_correlation_is_gensims(published, make_model, tmp_path):
    model = make_model(words_of(find_benchmark("wordsim"))[40:])
    export(model, tmp_path / "v.txt")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    _, spearman, unknown = theirs.evaluate_word_pairs(published / "wordsim353/combined.tab")
    [row] = evaluate(tmp_path / "v.txt", "wordsim").rows
    assert row["value"] == pytest.approx(spearman.statistic, abs=1e-9)
    assert 100 * (1 - row["covered"] / row["total"]) == pytest.approx(unknown)


def test_similarity_dev_shares_no_pair_with_these_test_sets(published):
    names = ("simlex", "wordsim", "wordsim-sim", "wordsim-rel", "wbless")
    tested = {pair_digest(pair) for name in names for pair in find_benchmark(name).items}
    candidates = {pair_digest(pair) for pairs in candidate_pairs() for pair in pairs}
    assert held_out_digests() == candidates & tested
    assert not tested & {pair_digest(pair) for pair in find_benchmark("similarity-dev").items}


def test_similarity_dev_is_the_mean_of_its_parts_and_reads_no_test_set(put_data, make_model):
    words = [f"w{i}" for i in range(21)]
    put_data(
        "simverb3500/SimVerb-500-dev.txt",
        "".join(f"w0\tw{i}\tV\t{i}.5\tNONE\n" for i in range(1, 11)),
    )
    relations = ["syn", "mero", "hyp-1", "ant", "r-hyp-1", "no-rel", "syn", "ant", "cohyp", "hyp-2"]
    put_data(
        "hyperlex/hyperlex_training_all_random.txt",
        "WORD1 WORD2 POS TYPE AVG_SCORE SCORES..\n"
        + "".join(f"w0 w{i} N {kind} 1.5 1 2\n" for i, kind in enumerate(relations, 11)),
    )
    model = make_model(words)
    scores = [model.similarity("w0", word) for word in words]
    rho, area = spearmanr(scores[1:11], range(10))[0], roc_auc_score([1, 0] * 4, scores[11:19])
    values = [row["value"] for row in evaluate(model, "similarity-dev").rows]
    assert values == pytest.approx([(rho + 2 * area - 1) / 2, rho, area])


class Able(VectorModel):
    """Answers by the words' places in the vocabulary, and records what it is asked."""

    asked = None

    def entailment(self, narrow, broad):
        return (broad - narrow).astype(float)

    def antonymy(self, left, right):
        return right.astype(float)

    def truth_in_context(self, situations, words):
        Able.asked = situations
        return np.array([[-abs(s.words[2] - word) for word in words] for s in situations], float)


def test_entailment_has_a_frequency_baseline(put_data, make_model):
    rows = ["otter\tanimal\tTrue\ttest", "animal\totter\tFalse\ttest", "otter\teel\tTrue\tval"]
    put_data("leds/leds.tsv", "\n".join(["word1\tword2\tlabel\tfold", *rows]))
    models = [make_model(["otter", "animal"], name=k.__name__, kind=k) for k in (Able, VectorModel)]
    results = evaluate(models, "leds")
    assert results.value("Able", "leds", "auc") == 1
    assert results.value("VectorModel", "leds", "auc") == 0.5  # similarity has no direction
    assert results.value("Able", "leds", "auc", "frequency") == 0  # here, otters are commoner


def test_antonymy_is_the_models_own_or_else_dissimilarity(tmp_path, make_model):
    (tmp_path / "p.tsv").write_text("hot\tcold\t1\nhot\twarm\t0\n")
    words, vectors = ["hot", "cold", "warm"], [[1, 0], [0, 1], [1, 1]]
    models = [make_model(words, vectors, name=k.__name__, kind=k) for k in (Able, VectorModel)]
    results = evaluate(models, f"antonymy:{tmp_path / 'p.tsv'}")
    assert [results.value(model.name, "p") for model in models] == [0, 1]


def test_relpron(put_data, make_model):
    put_data(
        "relpron/relpron.test",
        "SBJ otter_N: animal_N that eat_V fish_N \n"
        "OBJ worm_N: animal_N that mole_N eat_V\n"
        "OBJ quokka_N: animal_N that dingo_N eat_V\n",
    )
    words = ["animal", "eat", "fish", "mole", "otter", "worm"]
    vectors = np.eye(4)[[0, 1, 2, 3, 2, 1]]  # an otter is like a fish, and a worm like eating
    results = evaluate(make_model(words, vectors, kind=Able), "relpron-test", methods="all")
    links = ((1, "ARG1", 0), (1, "ARG2", 2))
    clauses = [((0, 1, 2), 0), ((3, 1, 0), 2), ((-1, 1, 0), 2)]
    assert Able.asked == [Situation(clause, links, focus) for clause, focus in clauses]
    assert {row["method"]: row["value"] for row in results.rows} == pytest.approx(
        {"default": (1 + 1 / 3) / 2, "addition": (1 + 1 / 3) / 2}
    )
    assert [results.rows[0][key] for key in ("covered", "missing")] == [2, ["dingo", "quokka"]]


def test_gs2011(put_data, make_model):
    rng = np.random.default_rng(0)
    words = [f"w{i}" for i in range(13)]
    ratings = rng.integers(1, 8, size=(10, 3))
    lines = [f"p w1 w0 w2 w{3 + i} {r} LOW\n" for i, row in enumerate(ratings) for r in row]
    put_data("gs2011/GS2011data.txt", "".join(["participant verb subject object\n", *lines]))
    model = make_model(words, kind=Able)
    units = model.space.units
    clause, reworded = units[:3].sum(axis=0), units[0] + units[2] + units[3:]
    cosines = reworded @ clause / np.linalg.norm(reworded, axis=1)
    results = evaluate(model, "gs2011", methods=["default", "addition"])
    assert Able.asked[0] == Situation((0, 1, 2), ((1, "ARG1", 0), (1, "ARG2", 2)), 1)
    for method, scores in (("default", -np.arange(10)), ("addition", cosines)):
        oracles = spearmanr(scores, ratings.mean(axis=1)), spearmanr(scores.repeat(3), ratings.flat)
        values = [row["value"] for row in results.rows if row["method"] == method]
        assert values == pytest.approx([oracle.statistic for oracle in oracles])


def test_gs2011_is_against_the_mean_of_however_many_ratings(put_data, make_model):
    lines = ["participant verb subject object\n", *["p b a c d 2 LOW\n"] * 3, "p b a c e 5 HIGH\n"]
    put_data("gs2011/GS2011data.txt", "".join(lines))
    mean, _ = find_benchmark("gs2011").score(make_model([*"abcde"]), ["default"], [])
    assert mean.gold.tolist() == [2, 5]


def test_bless_sets_kinds_against_every_other_noun(put_data):
    words = {"hyper": "bird-n", "coord": "hawk-n", "mero": "wing-n", "random-n": "sock-n"}
    words |= {"attri": "wise-j", "event": "fly-v"}
    put_data("bless/BLESS.txt", "".join(f"owl-n\tbird\t{r}\t{w}\n" for r, w in words.items()))
    pairs = [pair for name in ("bless-dev", "bless") for pair in find_benchmark(name).items]
    assert {pair.right: pair.gold for pair in pairs} == {"bird": 1, "hawk": 0, "wing": 0, "sock": 0}


def test_a_benchmark_from_an_entry_point(monkeypatch, tmp_path, make_model):
    def knows(model, methods, peers):
        return [Outcome("default", "known", ["otter", "eel"], np.array([1.0, "eel" in model]))]

    monkeypatch.setattr(benchmarks, "mine", lambda n: SimpleNamespace(name=n, score=knows), False)
    package = tmp_path / "mine-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[funcsem.benchmarks]\nmine = eval.benchmarks:mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert evaluate(make_model(["otter"]), "mine").value("random", "mine", "known") == 0.5


@pytest.mark.parametrize(
    "name", [n for n in BENCHMARKS if not n.startswith(("sample", "mixed", "statements", "senses"))]
)
def test_without_its_data_a_benchmark_says_where_to_get_it(name):
    with pytest.raises(FuncsemError, match="Get it from http"):
        find_benchmark(name)
