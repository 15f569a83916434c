import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import funcsem
from eval import evaluate
from eval.benchmarks import find_benchmark
from eval.benchmarks.in_context.slot_counts import Prototypes, count_slots, heads_and_fillers
from eval.benchmarks.in_context.substitution import gap
from funcsem.errors import FuncsemError
from funcsem.in_context import Filling, Statement, Token
from funcsem.in_context.neighbours import Near, relatedness
from funcsem.in_context.vectors import AddedVectors, RelatedNeighbours
from funcsem.vectors import VectorModel

# Money is the first axis, water the second, and "bank" is both.
SENSES = {
    "bank": [1, 1, 0],
    "loan": [1, 0, 0],
    "cash": [1, 0, 0.1],
    "lender": [1, 0, 0.3],
    "river": [0, 1, 0],
    "muddy": [0, 1, 0.1],
    "shore": [0, 1, 0.3],
}


@pytest.fixture
def senses(make_model):
    return make_model(list(SENSES), list(SENSES.values()), counts=[5] * len(SENSES))


@pytest.fixture
def own(tmp_path):
    def read(text, kind="", choice=""):
        (path := tmp_path / "own.csv").write_text(text, encoding="utf-8")
        return find_benchmark(f"{kind}{path}{choice}")

    return read


def test_gap_of_a_worked_example():
    # Ranked 1, 0, 3, 0, 2: the means at the hits are 1, 4/3 and 6/5. At best they are 3, 5/2 and 2.
    votes = np.array([3.0, 0, 1, 2, 0])
    assert gap(np.array([0.7, 0.8, 0.9, 0.1, 0.5]), votes) == pytest.approx(53 / 15 / 7.5)
    assert gap(np.array([0.7, 0.8, 0.9, np.nan, -99]), votes) == pytest.approx(53 / 15 / 7.5)


@given(st.lists(st.tuples(st.floats(-1, 1), st.integers(0, 5)), min_size=1).map(np.array))
def test_gap_is_at_most_one_and_is_one_for_the_votes_themselves(rows):
    scores, votes = rows.T
    if votes.any():
        assert 0 < gap(scores, votes) <= 1 + 1e-12
        assert gap(votes, votes) == pytest.approx(1)


def test_a_marked_word():
    token = Token.marked("2 * 3 is by the **river bank**.")
    assert (token.word, token.replaced("sea")) == ("river bank", "2 * 3 is by the sea.")
    for text in ("no mark", "*two* of *them*"):
        with pytest.raises(FuncsemError, match="Mark one word"):
            Token.marked(text)


def test_vectors_choose_a_sense_by_its_context(senses):
    texts = "the muddy *banks*", "a river *bank*", "a *bank* loan", "a *qux*"
    muddy, river, loan, unknown = tokens = list(map(Token.marked, texts))
    added = AddedVectors(senses)
    scores = added.substitute_scores(tokens, [["shore", "lender", "qux"]] * 4)
    assert [row[0] > row[1] for row in scores[:3]] == [True, True, False]
    assert np.isnan(scores[0][2]) and np.isnan(scores[3]).all()
    same, other, none = added.token_relatedness([muddy] * 3, [river, loan, unknown])
    assert same > other and np.isnan(none)


def test_a_vector_model_compares_uses_by_their_neighbours(own, senses):
    texts = "the muddy *banks*", "a river *bank*", "a *bank* loan", "a *qux*", "*bank*"
    muddy, river, loan, unknown, bare = map(Token.marked, texts)
    found = RelatedNeighbours(senses).token_relatedness([muddy] * 4, [river, loan, unknown, bare])
    assert found[0] > 0.95 and found[1] < 0.05 and np.isnan(found[2])
    assert found[0] > found[3] > found[1]
    pairs = own(f"{muddy},{river},4\n{muddy},{loan},0\n{bare},{loan},2\n")
    rows = evaluate(senses, pairs, methods=["default", "addition"]).rows
    assert [row["using"] == "addition" for row in rows] == [False, True]
    assert rows[0]["value"] == pytest.approx(1)


@pytest.mark.parametrize("kind", [AddedVectors, RelatedNeighbours])
def test_tokens_that_do_not_pair_off_are_refused(kind, senses):
    with pytest.raises(FuncsemError, match="not of 3 and 1"):
        kind(senses).token_relatedness([Token.marked("*bank*")] * 3, [Token.marked("*loan*")])


def test_relatedness_of_a_worked_example():
    # The means are 1 and 3/2, so the weights are (1/4 × 2², 0, 0) and (0, 1/4 × 1/4, 1/2 × 1/4).
    near, vectors = (
        Near(np.arange(3), np.array([1, 1, 2]) / 4),
        np.array([[1, 0], [1, 0], [0, 3.0]]),
    )
    fits = [np.array([3.0, 1, 0]), np.array([0.0, 2, 2])]
    assert relatedness([near] * 2, fits, vectors.__getitem__, 2) == pytest.approx([5**-0.5])


@given(st.integers(0, 999), st.integers(3, 30), st.floats(0.1, 10), st.floats(-10, 10))
def test_a_context_s_strength_and_a_word_of_one_sense_make_no_difference(seed, size, scale, shift):
    random = np.random.default_rng(seed)
    near = [Near(np.arange(size), random.dirichlet(np.ones(size)))] * 2
    (fits, others), vectors = random.normal(size=(2, size)), random.normal(size=(size, 4))
    assert relatedness(near, [fits, scale * fits + shift], vectors.__getitem__, 2) == pytest.approx(
        1
    )
    alike = np.tile(vectors[0], (size, 1))
    assert relatedness(near, [fits, others], alike.__getitem__, 2) == pytest.approx(1)


def test_the_labelled_senses_give_every_two_sentences_of_a_word():
    gold = {
        (str(left), str(right)): gold for left, right, gold in find_benchmark("senses-dev").items
    }
    assert len(gold) == 6 * 178
    assert gold["The *mouse* ate the cheese.", "The cat caught a small *mouse*."] == 1
    assert gold["The *mouse* ate the cheese.", "She clicked the wireless *mouse*."] == 0
    assert gold["The *wolf* howled.", "A hungry *wolf* killed the sheep."] == 1


def test_coinco_drops_phrases_and_keeps_quotation_marks(put_data, senses):
    put_data(
        "coinco/coinco_test.no_problematic.preprocessed",
        'bank.N\t1\t2\t" muddy banks "\nbank.N\t2\t0\tbank loan\n'
        "bank.N\t3\t0\tbank\n..N\t4\t0\t.\n",
    )
    put_data("coinco/coinco.no_problematic.candidates", "bank.N::shore;lender;sand bar;¢\n")
    put_data("coinco/coinco_all.no_problematic.gold", "").write_bytes(
        b"bank.N 1 :: shore 2;sand bar 5;; 1;\nbank.N 2 :: lender 1;\xa2 1;\n"
        b"bank.N 3 :: piggy-bank 1;\n..N 4 :: . 11;\n"
    )
    items = find_benchmark("coinco").items
    assert [str(item.token) for item in items] == ['" muddy *banks* "', "*bank* loan", "*.*"]
    assert "sand bar" not in items[0].candidates and items[0].votes.sum() == 2
    row = evaluate(senses, "coinco").rows[0]
    assert (row["metric"], row["covered"], row["total"]) == ("gap", 2, 3)
    assert "¢" in row["missing"]


def test_a_word_is_the_last_substitute_for_itself(own, senses):
    assert evaluate(senses, own("a *Bank*\tbank 0; shore 2\n")).rows[0]["value"] == 1


def test_the_order_of_a_file_breaks_no_tie(own):
    first = own("a *bank*\tshore 2; lender 0; edge 0\n").items[0]
    second = own("a *bank*\tedge 0; lender 0; shore 2\n").items[0]
    assert first.candidates == second.candidates


@pytest.mark.parametrize(
    "text",
    [
        "muddy *bank*\tshore 3; river\n*bank* loan\tlender\n",
        'My items\n\nSentence,Substitutes\nmuddy *bank*,"shore (3), river"\n*bank* loan,lender\n',
        "word,context,substitute,count\n"
        "bank,muddy bank,shore,3\nbank,muddy bank,river,1\nbank,bank loan,lender,1\n",
    ],
)
def test_own_substitutes_pool_their_candidates(own, text):
    muddy, loan = own(text).items
    assert dict(zip(muddy.candidates, muddy.votes, strict=True)) == {
        "shore": 3,
        "river": 1,
        "lender": 0,
    }
    assert (str(loan.token), loan.candidates) == ("*bank* loan", muddy.candidates)


def test_a_csv_may_list_substitutes_with_semicolons(own):
    [item] = own("sentence,substitutes\nA *bank*.,shore 3; edge 1\n").items
    assert sorted(item.votes) == [1, 3]


def test_own_token_pairs(own, senses):
    benchmark = own(
        "id;word;sentence 1;sentence 2;same\n"
        "1;bank;Muddy bank.;A river bank.;TRUE\n2;bank;Muddy bank.;Cash *banks*.;FALSE\n"
    )
    assert str(benchmark.items[1].right) == "Cash *banks*."
    assert evaluate(senses, benchmark).rows[0]["value"] == 1


def test_slots_are_scored_by_the_mean_of_their_kinds(own, make_model):
    class Speller(VectorModel):
        def slot_fits(self, fillings):
            return np.array([len(filling.filler) for filling in fillings], float)

    ratings = np.random.default_rng(0).random((2, 12))
    rows = [
        f"eat,{slot},{'o' * (i + 1)},{rating}"
        for slot, listed in zip(("nsubj", "dobj"), ratings, strict=True)
        for i, rating in enumerate(listed)
    ]
    benchmark = own("\n".join(["head,relation,dependent,plausibility", *rows]))
    found = evaluate(make_model(["eat"], kind=Speller), benchmark).rows
    each = [spearmanr(range(12), listed).statistic for listed in ratings]
    assert [row["metric"] for row in found] == ["spearman", "spearman-subjects", "spearman-objects"]
    assert [row["value"] for row in found] == pytest.approx([np.mean(each), *each])


def test_a_corpus_counts_its_slots_and_names_their_typical_fillers(tmp_path, senses):
    def parsed(subject, verb, adjective, noun):
        words = [(subject, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root")]
        words += [(adjective, "ADJ", 4, "amod"), (noun, "NOUN", 2, "obj")]
        return "".join(
            f"{i}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
            for i, (word, tag, head, label) in enumerate(words, 1)
        )

    clauses = ["lender give big loan"] * 3 + ["river flood muddy shore"] * 2
    (tmp_path / "a.conllu").write_text("\n".join(parsed(*clause.split()) for clause in clauses))
    funcsem.read(tmp_path / "a.conllu", tmp_path / "corpus")
    counts = count_slots(tmp_path / "corpus", "")
    asked = "give object loan", "give subject loan", "shore adjective muddy", "give object qux"
    fillings = [Filling(*text.split()) for text in asked]
    fillers = heads_and_fillers(counts.vocabulary, fillings)[1]
    assert counts.counts[counts.slots(fillings), fillers][:3].tolist() == [3, 0, 2]
    seen, unseen, _, unknown = counts.slot_fits(fillings)
    assert seen > unseen and np.isnan(unknown)

    # The vectors have neither verb, and the corpus has neither filler.
    unseen = [Filling(verb, "object", "cash") for verb in ("give", "flood", "qux")]
    assert Prototypes(senses, counts).slot_fits(unseen) == pytest.approx(
        [0.995, 0.029, np.nan], abs=1e-3, nan_ok=True
    )


def test_one_kind_of_slot_is_named_by_its_header_or_its_prefix(own):
    wanted = [(Filling("eat", "object", "cake"), 9), (Filling("eat", "object", "idea"), 1)]
    assert own("object,verb,rating\ncake,eat,9\nidea,eat,1\n").items == wanted
    assert own("eat\tcake\t9\neat\tidea\t1\n", "objects:").items == wanted
    assert own("a,b,c,d\n9,x,cake,eat\n1,x,idea,eat\n", "objects:", "#d,c,a").items == wanted


def test_a_refused_statement_lowers_only_the_coverage(own, make_model):
    class Judge(VectorModel):
        def statement_probabilities(self, statements):
            assert statements[0] == Statement("a cat can purr.", "a cat")
            return np.array([0.9, 0.6, 0.2, np.nan])

    benchmark = own(
        "sentence,label,feature\na cat can purr.,1,can purr\na cow can purr.,0,can purr\n"
        "a cow can fly.,0,can fly\na cat is furry.,1,is furry\n"
    )
    rows = evaluate(make_model(["cat"], kind=Judge), benchmark).rows
    values = {row["metric"]: row["value"] for row in rows}
    assert (values["auc"], values["coverage"]) == (1, 0.75)
    assert values["accuracy"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("statement,label\nCats purr,1\nCows fly,2\n", "line 3: a label is 1 or 0"),
        ("statement,label\nCats purr,1\nCows fly,\n", "line 3: the label is missing"),
        ("statement,label\nIf so, it flies,1\nCows fly,0\n", "line 2: there are 3 cells"),
        ("statement,label\nCats purr,1\n", "a true one and a false one"),
        ("sentence,substitutes\na bank,shore\n", "line 2: Mark one word"),
        ("word,sentence,substitutes\nbank,bank on a bank,shore\n", "2 times"),
        ("sentence,substitutes\na *bank*,shore\n", "every ranking would be right"),
        ("head,slot,filler,score\neat,iobj,cat,3\n", "subject, object or adjective"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(own, text, cause):
    with pytest.raises(FuncsemError, match=cause):
        own(text)


def test_pairs_with_example_sentences_are_still_pairs(own):
    assert (
        own("word1,word2,label,sentence\ncat,dog,1,A cat.\ncat,car,0,A car.\n").items[0].gold == 1
    )


def test_the_published_sets_have_their_sizes(published):
    rated, labelled = (find_benchmark(name).items for name in ("rawc", "senses-dev"))
    assert len(rated) == 672
    assert not {pair.left.lemma for pair in rated} & {pair.left.lemma for pair in labelled}
    assert sum(item.is_true for item in find_benchmark("judgements-dev").items) == 3684
    development, test = (find_benchmark(name).items for name in ("sp10k-dev", "sp10k"))
    assert len(development) + len(test) == 6000
    assert not {f.head for f, _ in development} & {f.head for f, _ in test}
    assert str(find_benchmark("coinco-dev").items[0].token).startswith(
        "a. l. williams corp. was *m"
    )
