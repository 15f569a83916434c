"""Choose the settings of the vector baselines in context, on the development sets.

Usage: python benchmarks/context_baselines.py MODEL
"""

import sys
from itertools import product

import numpy as np

import funcsem
from eval.benchmarks import find_benchmark
from eval.benchmarks.in_context.slot_counts import Prototypes, count_slots
from eval.scoring.metrics import measuring
from funcsem.in_context.vectors import AddedVectors, Mixture, RelatedNeighbours
from funcsem.storage import corpus_of


def show(name, setting, outcome):
    [value] = measuring(outcome, outcome.covered)(np.ones((1, outcome.covered.sum())))
    print(f"{name}\t{setting}\t{value:.3f}", flush=True)


model = funcsem.load(sys.argv[1])
added = AddedVectors(model)
substitution = find_benchmark("coinco-dev")
substitution.items = substitution.items[::3]
for setting in product((2, 4, 100), (0, 0.3, 0.5, 1), (0, 0.03, 0.05, 0.08)):
    added.mixture = Mixture(*setting)
    show(substitution.name, added.mixture, substitution.outcome("", "", added))
for pairs in map(find_benchmark, ("coinco-pairs-dev", "senses-dev")):
    for setting in product((1, 2, 4, 8, 100), (0.5, 1, 2)):
        added.mixture = Mixture(*setting)
        show(pairs.name, added.mixture, pairs.outcome("", "", added))
    for setting in product((4, 8, 16), (0.2, 0.4), (0.5, 1, 2)):
        show(pairs.name, setting, pairs.outcome("", "", RelatedNeighbours(model, *setting)))

slots, corpus = find_benchmark("sp10k-dev"), corpus_of(model.stored)
counts = count_slots(corpus.path, corpus.checksum)
show(slots.name, "counts", slots.outcomes("", "", counts)[0])
for setting in product((5, 20, 50, 200), (0, 0.04, 0.07, 0.1)):
    show(slots.name, setting, slots.outcomes("", "", Prototypes(model, counts, *setting))[0])
