from pathlib import Path
from typing import Annotated

import typer

from funcsem_cli.options import Assignments, Out, Scheduler, Workers


def command(
    model: Annotated[str, typer.Argument(help="A preset (folds, fds, ...) or a TOML file.")],
    corpus: Annotated[Path, typer.Argument(help="A folder made by `funcsem read`.")],
    out: Out,
    assignments: Assignments = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    tensorboard: Annotated[Path | None, typer.Option(help="Also log to this folder.")] = None,
) -> None:
    """Train a model on a corpus. Run it again to resume."""
    from funcsem.settings import parse_assignments
    from training import train

    settings = parse_assignments(assignments or [])
    trained = train(
        model, corpus, out, settings, workers=workers, scheduler=scheduler, tensorboard=tensorboard
    )
    print(f"{out}: {len(trained.vocabulary):,} words")
