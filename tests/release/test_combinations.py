"""Any combination of a preset's settings gives a working model, or a message."""

import os
import random
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from funcsem.errors import FuncsemError
from training import train
from training.preset import find_preset, preset_names

# Each draw for FDS compiles a new step. Set FUNCSEM_DRAWS=10 to draw ten times as many.
DRAWS = int(os.environ.get("FUNCSEM_DRAWS", "1"))
DRAWS_OF = {"folds": 6, "folds-paper": 6}


def options(annotation):
    if annotation is bool:
        return [False, True]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [option for part in get_args(annotation) for option in options(part)]


def numbers(field, value):
    """Its stated lower bound, and a small value within the bounds."""
    if type(value) not in (int, float):
        return []
    least = [rule.ge for rule in field.metadata if hasattr(rule, "ge")]
    return [*least, min(value, 3) if isinstance(value, int) else value / 2]


def combination(settings, chance):
    """Changes to about half of the settings, each kept if it is valid with those before it."""
    changes, fields = {}, list(type(settings).model_fields.items())
    for name, field in chance.sample(fields, len(fields)):
        listed = options(field.annotation)
        choices = listed + numbers(field, getattr(settings, name))
        if choices and chance.random() < (0.7 if listed else 0.25):
            change = {name: chance.choice(choices)}
            try:
                settings, changes = settings.changed(change), changes | change
            except FuncsemError:
                continue
    return changes


@pytest.mark.parametrize(
    ("name", "draw"),
    [(name, draw) for name in preset_names() for draw in range(DRAWS * DRAWS_OF.get(name, 1))],
)
def test_a_combination_trains_or_is_refused(name, draw, corpus, small, tmp_path):
    preset = find_preset(name).changed(small(name))
    changes = combination(preset.settings, random.Random(f"{name} {draw}"))
    print(changes)
    try:
        model = train(preset, corpus, tmp_path / "model", changes, workers=1)
    except FuncsemError as refusal:
        assert any(setting in str(refusal) for setting in dict(preset.settings))
    else:
        words = np.arange(min(20, len(model.vocabulary)))
        assert len(words) and np.isfinite(model.similarity_matrix(words, words)).all()
