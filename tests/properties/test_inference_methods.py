"""Each method against a library, or against a slow and literal version of its equations."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import LinearSVR

from eval.properties import find_method
from folds.inference import infer
from funcsem.errors import FuncsemError
from funcsem.space import unit_rows


def predict(spelling, task):
    method = find_method(spelling)
    return method.predict(task, method.settings)


def shifted(task, name):
    return np.where(task.values > 0, task.values, -1 if "shifted" in name else 0)


def inputs(task, name):
    vectors = unit_rows(task.view.vectors) if "cosine" in name else task.view.vectors
    return vectors[task.known], vectors[task.unknown]


def test_priors(task):
    counts = np.count_nonzero(task.values, axis=0)
    assert predict("property-frequency", task)[3] * len(task.known) == pytest.approx(counts)
    assert predict("property-sum", task)[3] == pytest.approx(task.values.sum(axis=0))


def test_johns_jones_in_one_and_two_steps(task):
    def weight(u, w):
        return max(task.view.cosine[u, w], 0) ** 2

    first = {u: sum(weight(u, w) * task.values[w] for w in task.known) for u in task.unknown}
    means = {u: first[u] / sum(weight(u, w) for w in task.known) for u in task.unknown}
    second = [first[u] + sum(weight(u, v) * means[v] for v in means if v != u) for u in means]
    assert np.allclose(predict("johns-jones:power=2", task), list(first.values()))
    assert np.allclose(predict("johns-jones-2:power=2", task), second)


@pytest.mark.parametrize("name", ["linear", "cosine", "linear-shifted", "cosine-shifted"])
def test_svm_equals_liblinear(task, name):
    known, unknown = inputs(task, name)
    absent = shifted(task, name).min()
    machine = LinearSVR(epsilon=0.1, tol=1e-8, max_iter=100_000, random_state=0)
    expected = [machine.fit(known, y - absent).predict(unknown) for y in shifted(task, name).T]
    assert np.allclose(predict(f"svm-{name}", task).T, np.add(expected, absent), atol=0.02)


@pytest.mark.parametrize("name", ["linear", "cosine", "linear-shifted", "cosine-shifted"])
@pytest.mark.parametrize("components", [1, 4, 12])
def test_pls_equals_scikit_learn(task, name, components):
    known, unknown = inputs(task, name)
    machine = PLSRegression(components, scale=False, tol=1e-16, max_iter=10_000)
    expected = machine.fit(known, shifted(task, name)).predict(unknown)
    assert np.allclose(predict(f"pls-{name}:components={components}", task), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("nn", {10: 1}),
        ("equal-shifted", {1: 1 / 3, 5: 1 / 3, 10: 1 / 3}),
        ("decay", {1: 4 / 7, 5: 2 / 7, 10: 1 / 7}),
    ],
)
def test_modads_is_the_fixed_point_of_its_update(task, name, shares):
    size = len(task.view.cosine)
    graph, onward, inject = np.zeros((size, size)), np.zeros(size), np.zeros(size)
    for v in range(size):
        for k, share in shares.items():
            graph[v, np.argsort(-task.view.cosine[v])[1 : k + 1]] += share
        edges = graph[v][graph[v] > 0] / graph[v].sum()
        entropy = -(edges * np.log(edges)).sum()
        c = np.log(4) / np.log(4 + np.exp(entropy))
        d = (1 - c) * np.sqrt(entropy) if v in task.known else 0
        onward[v], inject[v] = np.array([c, d]) / max(c + d, 1)
    flow = np.diag(onward) @ graph + (np.diag(onward) @ graph).T
    seeds = np.vstack([shifted(task, name), np.zeros((len(task.unknown), task.values.shape[1]))])
    labels = seeds
    for _ in range(2000):
        labels = inject[:, None] * seeds + flow @ labels
        labels /= (inject + flow.sum(axis=1) + 0.01)[:, None]
    assert np.allclose(predict(f"modads-{name}:neighbours=10", task), labels[task.unknown])


def test_ridge_equals_scikit_learn(task):
    known, unknown = inputs(task, "cosine")
    machine = KernelRidge(alpha=0.3, kernel=lambda u, w: np.expm1(2 * u @ w) / np.expm1(2))
    expected = machine.fit(known, task.values).predict(unknown).clip(min=0)
    assert np.allclose(predict("ridge:sharpness=2,penalty=0.3,shift=0", task), expected)


def test_equation_2_with_its_floor_is_the_papers_inference(task):
    similarities = np.random.default_rng(0).random((30, 30, 2)) @ [1, 0.1j]
    view = type(task.view)(task.view.model, task.view.readings)
    view.complex_similarity = similarities
    task, method = replace(task, views=[view]), find_method("equation-2:n=5")
    expected = infer(task.across(similarities), task.values, n=5)
    assert 0 < np.count_nonzero(expected) < expected.size
    assert np.array_equal(method.published_cut(predict("equation-2:n=5", task)), expected)


def test_a_setting_that_is_given_is_not_tuned():
    assert {m.settings.penalty for m in find_method("ridge:penalty=7").variants()} == {7}


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ("rigde", "Did you mean 'ridge'"),
        ("ridge:penality=1", "Did you mean 'penalty'"),
        ("equation-2:n=0", "n = 0"),
        ("equation-2:n", "KEY=VALUE"),
    ],
)
def test_a_misspelt_method_is_refused(spelling, message):
    with pytest.raises(FuncsemError, match=message):
        find_method(spelling)
