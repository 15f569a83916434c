"""The compiled step: its row-wise updates, its batches, and its code for accelerators."""

from collections import Counter
from itertools import islice

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import given
from hypothesis import strategies as st

from funcsem.graphs.encoding import WordGraphs, encode_corpus
from training.fds.batches import BatchStream, Layout, pack
from training.fds.devices import data_mesh
from training.fds.directions import Directions
from training.fds.initialisation import initial_state
from training.fds.optimiser import ascend, direction, gather, scatter
from training.fds.step import Frequencies, Plan, train_step
from training.preset import find_preset


def test_row_wise_adagrad_equals_the_dense_one():
    random = np.random.default_rng(0)
    table = reference = jnp.asarray(random.normal(size=(9, 3)))
    ours, theirs = direction("adagrad"), optax.adagrad(0.1)
    state, reference_state = ours.init(table), theirs.init(reference)
    for _ in range(8):
        rows = jnp.array([*random.choice(9, 4, replace=False), 9])  # the last is padding
        gradient = jnp.asarray(random.normal(size=(5, 3)))
        moved = ascend(ours, *gather((table, state), rows), gradient, 0.1)
        table, state = scatter((table, state), rows, moved)
        whole = jnp.zeros((9, 3)).at[rows[:4]].set(-gradient[:4])
        moves, reference_state = theirs.update(whole, reference_state)
        reference += moves
    np.testing.assert_allclose(table, reference, atol=1e-6)


def traced_step(preset, words, changes=()):
    settings = find_preset(preset).changed(dict(changes)).settings
    plan = Plan(settings, Layout(96, (32, 32), words), data_mesh())
    vector, key = jax.ShapeDtypeStruct((words,), np.float32), jax.random.key(0)
    size = settings.dimensions
    shapes = (words, size), (2, size, size)
    directions = Directions(*(jax.ShapeDtypeStruct(shape, np.float32) for shape in shapes))
    state = jax.eval_shape(lambda *a: initial_state(plan, key, *a), directions, vector)
    one = np.zeros(1, np.int32)
    graphs = WordGraphs(one, one > 0, one, one, one, one)
    batch = jax.tree.map(lambda part: part[0], pack(graphs, one, plan.layout))
    return train_step.trace(plan, key, Frequencies(vector, vector), state, batch, np.float32(1))


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
@pytest.mark.parametrize("preset", ["fds", "fds-paper"])
def test_the_step_lowers_for_accelerators(preset, platform):
    code = traced_step(preset, 1000).lower(lowering_platforms=(platform,)).as_text()
    assert "dot_general" in code
    assert "callback" not in code and "f64" not in code


def test_the_step_needs_no_room_that_grows_with_the_vocabulary():
    step = traced_step("fds", 10_000_000, {"dimensions": 32, "cardinality": 8})
    assert step.lower().compile().memory_analysis().temp_size_in_bytes < 5_000_000


@pytest.mark.parametrize(
    "changes",
    [
        {"constraint": "global", "non_negative": True, "optimiser": "adam"},
        {"hidden": 16, "entity_samples": 0, "optimiser": "sgd"},
        {"graphs": "svo", "estimator": "four-term", "hidden": 16},
    ],
)
def test_every_design_choice_keeps_the_shape_of_the_state(changes):
    step = traced_step("fds", 1000, changes)
    before, after = step.args_info[0][2], step.out_info[0]
    assert [x.shape for x in jax.tree.leaves(before)] == [x.shape for x in jax.tree.leaves(after)]


def links_of(batch, layout):
    labels = np.repeat(np.arange(len(layout.sizes)), layout.sizes)
    real = batch.head < layout.nodes
    ends = batch.word[batch.head[real]], labels[real], batch.word[batch.dependent[real]]
    return list(zip(*(end.tolist() for end in ends), strict=True))


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 2), st.integers(0, 7)), min_size=1))
def test_packing_keeps_every_link_that_fits(links):
    layout, nodes = Layout(8, (2, 4, 3), 8), np.arange(8)
    graphs = WordGraphs(nodes, nodes < 0, nodes * 0, *np.array(links).T)
    batch = jax.tree.map(lambda part: part[0], pack(graphs, nodes[::-1], layout))
    by_label = [[link for link in links if link[1] == label] for label in range(3)]
    fitting = [
        link for run, size in zip(by_label, layout.sizes, strict=True) for link in run[:size]
    ]
    assert links_of(batch, layout) == fitting


@pytest.mark.parametrize("preset", ["fds", "fds-paper"])
def test_an_epoch_has_nearly_every_training_link_and_no_held_out_one(preset, corpus, tmp_path):
    settings = find_preset(preset).changed({"subsample": 0, "epochs": 1, "labels": 4}).settings
    encoded = encode_corpus(corpus, tmp_path, min_count=2, graphs=settings.graphs, max_labels=4)
    stream = BatchStream(encoded, settings, devices=1)
    whole = WordGraphs.joined(list(encoded))
    every = Counter(
        zip(whole.word[whole.head], whole.label, whole.word[whole.dependent], strict=True)
    )
    held_out = Counter(links_of(*stream.held_out()))
    batches = islice(stream, stream.steps)
    seen = Counter(link for batch in batches for link in links_of(batch, stream.layout))
    assert held_out and set(seen) <= set(every - held_out)
    assert (seen & every).total() > 0.9 * (every - held_out).total()
