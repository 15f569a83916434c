"""The fast model against the paper read literally: explicit entities, dictionaries and loops."""

import random
from collections import defaultdict
from math import log2

import numpy as np
import pytest
from pytest import approx

from folds.inference import infer

KINDS = ["dog", "cat", "bird", "fish"]
TRAITS = ["red", "old", "wild"]
NAMES = ["ann", "bob", "cid", "dot", "eve"]
VERBS = ["like", "chase"]
WORDS = KINDS + TRAITS


def random_document(rng):
    """Facts (predicate, names, affirmed) and rules (kind, trait, affirmed)."""
    facts = [(kind, (rng.choice(NAMES),), True) for kind in KINDS for _ in range(rng.randint(1, 2))]
    facts += [(trait, (rng.choice(NAMES),), True) for trait in TRAITS]
    facts += [
        (rng.choice(VERBS), tuple(rng.sample(NAMES, 2)), rng.random() < 0.6) for _ in range(12)
    ]
    rules = [(rng.choice(KINDS), rng.choice(TRAITS), True) for _ in range(3)]
    rules += [(rng.choice(KINDS), rng.choice(["shy", "tame"]), False) for _ in range(3)]
    return facts, rules


def formulae(facts, rules):
    sign = {True: "", False: "-"}
    return [f"{sign[true]}{predicate}({', '.join(names)})" for predicate, names, true in facts] + [
        f"all x.({kind}(x) -> {sign[true]}{trait}(x))" for kind, trait, true in rules
    ]


def entity_vectors(facts, rules):
    world = defaultdict(lambda: defaultdict(complex))
    for event, (predicate, names, true) in enumerate(facts):
        count = 1 if true else 1j
        for name in names:
            world[name][name] += 1
        if len(names) == 1:
            world[names[0]][predicate] += count
            continue
        world[event][predicate] += 1
        for slot, (name, other) in enumerate((names, names[::-1])):
            world[event]["argument", slot, name] += count
            for context in ((predicate, slot), (predicate, slot, other), (slot, other)):
                world[name][context] += count
    for kind, trait, true in rules:
        for vector in world.values():
            if kind in vector:
                vector[trait] += 1 if true else 1j
    return list(world.values())


def r(z):
    return z.real / (z.real + z.imag)


def literal_similarities(entities):
    mu = defaultdict(float)
    words = {word: defaultdict(complex) for word in WORDS}
    for entity in entities:
        true_of_it = [w for w in WORDS if w in entity and entity[w].real and not entity[w].imag]
        for context, z in entity.items():
            mu[context] += abs(z)
            for word in true_of_it:
                words[word][context] += z
    iota = {context: log2((max(mu.values()) + 1) / mass) for context, mass in mu.items()}

    def sim(x, y):
        shared = x.keys() & y.keys()
        if not shared:
            return 0j
        sigma = {c: max(r(x[c]), 1 - abs(r(x[c]) - r(y[c]))) for c in shared}
        tau = sum(sigma[c] * iota[c] + (1 - sigma[c]) * 1j for c in shared)
        common = sum(min(abs(x[c]), abs(y[c])) * iota[c] for c in shared)
        return tau / abs(tau) * common / sum(abs(z) * iota[c] for c, z in x.items())

    return np.array([[sim(words[x], words[y]) for y in WORDS] for x in WORDS])


def literal_estimate(similarities, values, n, floor):
    total = 0j
    for w in sorted(range(len(values)), key=lambda w: -abs(similarities[w]))[:n]:
        beta = complex(1 + values[w], 1 - values[w])
        z = (beta / abs(beta) if values[w] else 1j) * similarities[w]
        total += complex(abs(z.real), abs(z.imag))
    return r(total) if total and r(total) >= floor else 0


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("universals", ["document", "corpus"])
def test_similarities_agree_on_random_worlds(model_of, seed, universals):
    facts, rules = random_document(random.Random(seed))
    model = model_of(formulae(facts, rules), universals=universals)
    words = model.vocabulary.find_all(WORDS)
    expected = literal_similarities(entity_vectors(facts, rules))
    assert model.complex_similarity(words, words) == approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_property_inference_agrees(seed):
    rng = np.random.default_rng(seed)
    similarities = rng.random((4, 30)) * np.exp(0.5j * np.pi * rng.random((4, 30)) ** 4)
    values = rng.random((30, 12)) * (rng.random((30, 12)) < 0.2)
    expected = [[literal_estimate(s, v, 25, 0.3) for v in values.T] for s in similarities]
    assert np.any(expected) and not np.all(expected)
    assert infer(similarities, values, floor=0.3) == approx(np.array(expected))
