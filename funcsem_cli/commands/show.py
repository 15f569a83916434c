from pathlib import Path
from typing import Annotated

import typer

from funcsem_cli.options import Assignments


def command(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Anything that `read` takes, or a stored corpus."),
    ],
    views: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="dmrs|fol|facts", help="What to print. Default: all three."),
    ] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Only the sentence with this id.")
    ] = None,
    containing: Annotated[
        str, typer.Option(metavar="TEXT", help="Only sentences with this text or lemma.")
    ] = "",
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", min=1, help="Stop after this many sentences.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="The input's format, if it is not recognised.")
    ] = None,
    assignments: Assignments = None,
) -> None:
    """Print each sentence's graph, logical form or facts."""
    from funcsem.graphs.logic.show import VIEWS, show
    from funcsem.settings import parse_assignments

    blocks = show(
        inputs,
        views or list(VIEWS),
        ids=ids or (),
        containing=containing,
        limit=limit,
        format=format,
        settings=parse_assignments(assignments or []),
    )
    for block in blocks:
        print(block, end="\n\n")
