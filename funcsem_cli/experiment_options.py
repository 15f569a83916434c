"""Options that `run` and `ablate` share. Each replaces what the experiment's file says."""

from typing import Annotated

import typer

Corpus = Annotated[
    list[str] | None,
    typer.Option(
        metavar="INPUT", help="Train on these files, or on simplewiki, redwoods or sample."
    ),
]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model", metavar="MODEL", help="A preset, a TOML file, a model folder or a vector file."
    ),
]
Benchmarks = Annotated[
    list[str] | None,
    typer.Option(metavar="BENCHMARK", help="A name, or your own word pairs or feature norms."),
]
Methods = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="NAME", help="Also score this method, or `all`."),
]
Seeds = Annotated[int | None, typer.Option(help="Train each model with this many seeds.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change a setting: fds.epochs=2, read.fraction=0.1."
    ),
]
