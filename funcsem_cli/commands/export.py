from pathlib import Path
from typing import Annotated

import typer

from funcsem_cli.options import ModelPath


def command(
    model: ModelPath,
    out: Annotated[Path, typer.Option(help="The file to write.")],
    binary: Annotated[
        bool | None,
        typer.Option("--binary/--text", help="The default is binary for a name ending in .bin."),
    ] = None,
) -> None:
    """Write a model's vectors in word2vec format, and say what is lost."""
    from funcsem.exporting import export
    from funcsem.loading import load

    loaded = load(model)
    lost = export(loaded, out, binary=binary)
    print(f"{out}: {len(loaded.vocabulary):,} words. Lost in this format:")
    print("\n".join(f"- {loss}" for loss in lost))
