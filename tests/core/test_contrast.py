"""The evidence that words are opposites, and how any model draws on it."""

from math import log1p

import numpy as np
import polars as pl
import pytest
from pytest import approx

import funcsem
from funcsem.contrast import Contrast, contrast_of
from funcsem.contrast.evidence import word_evidence
from funcsem.contrast.patterns import Pattern, count_patterns
from funcsem.space import Space, SpaceSettings
from funcsem.vectors import VectorModel
from funcsem.vocabulary import Vocabulary


def corpus_of(folder, *sentences):
    """Each sentence is a flat list of nouns, as only its tokens matter here."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            head, relation = (0, "ROOT") if number == 1 else (1, "conj")
            lines.append(f"{number}\t{word}\t{word}\t_\tNN\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    (folder / "text.conllu").write_text("\n".join(lines) + "\n")
    return funcsem.read(folder / "text.conllu", folder / "corpus", workers=1)


def model_of(**vectors):
    vocabulary = Vocabulary(list(vectors), [""] * len(vectors), np.ones(len(vectors)))
    space = Space.build(np.array(list(vectors.values())), vocabulary.counts, SpaceSettings())
    return VectorModel(vocabulary, space)


def test_each_pattern_is_found_and_none_crosses_sentences(tmp_path):
    corpus = corpus_of(
        tmp_path,
        "it go from the top to the bottom",
        "salt and pepper",
        "between day and night",
        "tea or coffee",
        "poor but happy",
        "on left side lie on right side",
        "rich man win while broke man lose",
        "we wait from dawn",
        "to dusk or",
        "noon",
    )
    found = count_patterns(corpus.shards[0])
    assert set(found.select("pattern", "left", "right").iter_rows()) == {
        (Pattern.FRAME, "top", "bottom"),
        (Pattern.FRAME, "day", "night"),
        (Pattern.ALTERNATIVE, "tea", "coffee"),
        (Pattern.AGAINST, "poor", "happy"),
        (Pattern.PARALLEL, "left", "right"),
        (Pattern.TURN, "rich", "broke"),
        (Pattern.TURN, "win", "lose"),
    }


def test_evidence_is_surprise_or_an_affix_and_survives_a_damaged_cache(tmp_path):
    others = [f"from town{n} to city{n}" for n in range(18)]
    corpus = corpus_of(tmp_path, "from hot to cold", "between cold and hot", *others)
    lemmas = "hot cold happy unhappy form inform import export careful careless hot"
    vocabulary = Vocabulary(lemmas.split(), [*"aaaavvvvaan"], np.ones(11))

    def strengths():
        rows = word_evidence(corpus, vocabulary).iter_rows()
        return {(vocabulary[x], vocabulary[y]): strength for x, y, strength in rows}

    pairs = {
        ("hot_a", "cold_a"): log1p(2) - log1p(10 * 2 * 2 / 40),
        ("happy_a", "unhappy_a"): 2,
        ("import_v", "export_v"): 2,
        ("careful_a", "careless_a"): 2,
    }
    expected = approx(pairs | {pair[::-1]: strength for pair, strength in pairs.items()})
    assert strengths() == expected
    [cached] = (corpus.path / ".cache").glob("contrast*")
    content = bytearray(cached.read_bytes())
    content[len(content) // 2] ^= 1
    cached.write_bytes(content)
    assert strengths() == expected


def test_opposition_spreads_to_a_neighbour_and_lowers_similarity():
    model = model_of(big=[1, 0, 0], small=[0, 1, 0], tiny=[0, 3, 1], huge=[3, 0, 1], red=[0, 0, 1])
    ends = {"left": [0, 1, 2, 4], "right": [1, 0, 4, 2], "strength": [9.0, 9.0, 0.1, 0.1]}
    contrast = Contrast(model, pl.DataFrame(ends))
    assert contrast.antonymy("big", "small") == approx(9 + 0.7 * log1p(9) + 2 * 1.5 * 9 / 12)
    assert contrast.antonymy("big", "tiny") == approx(1.5 * 9 / 12 * 3 / 10**0.5, abs=0.05)
    assert [word for word, _ in contrast.opposites("big")] == ["small"]
    assert contrast.antonymy("big", ["huge", "big"]) == approx([0, 0], abs=1e-6)
    words = np.arange(5)
    pairs = contrast.antonymy(words.repeat(5), np.tile(words, 5))
    assert contrast.matrix(words, words).ravel() == approx(pairs, abs=1e-6)
    assert (
        contrast.pair_similarities("big", "small") < contrast.pair_similarities("big", "red") - 0.5
    )


def test_a_model_without_a_corpus_is_given_one(tmp_path):
    model = model_of(happy=[1, 0], unhappy=[1, 1], tea=[0, 1])
    with pytest.raises(funcsem.FuncsemError, match="corpus"):
        contrast_of(model)
    contrast = contrast_of(model, corpus_of(tmp_path, "tea"))
    assert contrast.opposites("happy")[0][0] == "unhappy" and contrast.opposites("tea") == []


def test_words_with_the_stems_of_opposites_are_opposed():
    model = model_of(happy=[1, 0, 0], sad=[1, 0, 0], happiness=[0, 1, 0], sadness=[0, 0, 1])
    contrast = Contrast(model, pl.DataFrame({"left": [0, 1], "right": [1, 0], "strength": 4.0}))
    assert contrast.antonymy("happiness", "sadness") == approx(0.7 * log1p(4))
