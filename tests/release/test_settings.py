from typing import Literal

import pytest
from pydantic import Field

from funcsem.errors import FuncsemError
from funcsem.settings import Settings, parse_assignments, read_toml


class Example(Settings):
    min_count: int = Field(5, ge=1)
    rate: float = 0.5
    centre: bool = False
    graphs: Literal["whole", "svo"] = "whole"
    label: str = ""


@pytest.mark.parametrize(
    ("assignment", "name", "value"),
    [
        ("min_count=2", "min_count", 2),
        (" min-count = 1_000 ", "min_count", 1000),
        ("rate=1e-3", "rate", 0.001),
        ("rate=.25", "rate", 0.25),
        ("centre=true", "centre", True),
        ("centre=True", "centre", True),
        ("graphs=svo", "graphs", "svo"),
        ('graphs="svo"', "graphs", "svo"),
        ("label=a=b", "label", "a=b"),
        ("label=2024", "label", "2024"),
    ],
)
def test_a_setting_as_it_is_typed(assignment, name, value):
    changed = Example().changed(parse_assignments([assignment]))
    assert dict(changed) == dict(Example()) | {name: value}


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("min_count", "KEY=VALUE"),
        ("mincount=2", "Did you mean 'min_count'"),
        ("xyz=2", "Choose from: centre, graphs"),
        ("min_count=0", "min_count = 0: .* 1"),
        ("min_count=2.5", "min_count = 2.5"),
        ("min_count=", "min_count = ''"),
        ("rate=0,5", "rate = '0,5'"),
        ("rate=nan", "finite"),
        ("graphs=all", "'whole' or 'svo'"),
    ],
)
def test_a_mistake_is_named(assignment, message):
    with pytest.raises(FuncsemError, match=message):
        Example().changed(parse_assignments([assignment]))


def test_toml_as_editors_save_it(tmp_path):
    path = tmp_path / "it.toml"
    path.write_bytes('\ufefflabel = "é"\r\nrate = 1\r\n'.encode())
    assert read_toml(path) == {"label": "é", "rate": 1}
    path.write_text("rate = 1\nlabel = unquoted\n")
    with pytest.raises(FuncsemError, match=r"it\.toml is not valid TOML.*line 2"):
        read_toml(path)
    with pytest.raises(FuncsemError, match="Cannot read"):
        read_toml(tmp_path / "lost.toml")
