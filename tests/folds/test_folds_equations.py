"""Each equation of the paper on numbers that can be checked by hand."""

import numpy as np
import pytest
from numpy import array
from pytest import approx

from folds import equations, inference


def test_1_and_4_scale_the_angle_by_the_overlap():
    assert equations.similarity(array(0.6 + 0.8j), array(0.5)) == approx(0.3 + 0.4j)


def test_2_adds_rotated_properties_in_the_positive_quadrant():
    has, lacks = 1 + 0j, 1j
    synonym, antonym = 0.5 + 0j, 0.25j
    properties = array([[has, lacks], [has, lacks]])
    estimates = inference.estimate(array([synonym, antonym]), properties)
    assert estimates == approx([0.5 + 0.25j, 0.25 + 0.5j])


def test_2_uses_the_n_words_of_greatest_overlap():
    assert inference.most_related(array([0.1, 0.9j, 0.5, 0.2]), 2).tolist() == [1, 2]


def test_5_gives_length_one_unless_nothing_is_shared():
    assert equations.synonymy(array([3 + 4j, 0])) == approx([0.6 + 0.8j, 0])


def test_6_weighs_the_real_part_alone():
    implied, importance = array([1, 0.25]), array([2, 4])
    assert equations.agreement(implied, importance) == approx(3 + 0.75j)
    assert equations.weighted_agreement(implied, importance) == approx(3 + 3j)


@pytest.mark.parametrize(
    ("x", "y", "implied"), [(1, 0, 1), (0, 1, 0), (0, 0, 1), (0.25, 0.75, 0.5), (0.75, 0, 0.75)]
)
def test_7_is_fuzzy_implication(x, y, implied):
    assert equations.implication(array(x), array(y)) == approx(implied)


def test_8_is_the_share_of_affirmations():
    assert equations.truth(array([3 + 1j, 2j, 5, 0])) == approx([0.75, 0, 1, 0])


def test_9_is_the_weighted_share_of_x_that_y_has():
    x, y, importance = array([3 + 4j, 2, 1]), array([1j, 6, 0]), array([1, 2, 3])
    common = equations.common_mass(x, y, importance)
    assert equations.overlap(common, array(5 + 4 + 3)) == approx((1 + 4) / 12)


def test_10_to_12_favour_rare_contexts():
    mass = equations.context_mass(array([0, 0, 1]), array([3 + 4j, 2, 1j]))
    assert mass == approx([7, 1])
    assert equations.greatest_mass(mass) == 8
    assert equations.importance(mass, equations.greatest_mass(mass)) == approx([np.log2(8 / 7), 3])


def test_13_and_14_put_properties_on_the_unit_circle():
    half = (3 + 1j) / np.sqrt(10)
    assert inference.complex_properties(array([0, 1, 0.5])) == approx([1j, 1, half])


def test_15_cuts_below_the_floor():
    assert inference.floored(array([1 + 9j, 1 + 3j, 0]), 0.15) == approx([0, 0.25, 0])


def test_a_word_related_to_no_known_word_gets_no_property():
    assert not inference.infer(np.zeros((1, 3), complex), np.ones((3, 2))).any()
