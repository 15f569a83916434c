import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from funcsem_cli.options import AsJson, ModelPath, Top


def command(
    model: ModelPath,
    word: Annotated[str, typer.Argument(help="Any word that the model knows.")],
    norms: Annotated[
        str, typer.Option(help="mcrae, or a file of feature norms (CSV, TSV or xlsx).")
    ] = "mcrae",
    method: Annotated[
        str, typer.Option(help="An inference method, such as evidence or equation-2:n=10.")
    ] = "default",
    peers: Annotated[
        list[Path] | None,
        typer.Option("--with", metavar="MODEL", help="A further model for evidence to ask."),
    ] = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Infer a word's properties from the norms of other concepts."""
    from eval.properties import infer_properties

    properties = infer_properties(model, word, norms, method=method, top=top, peers=peers or ())
    if as_json:
        print(json.dumps([asdict(found) for found in properties], ensure_ascii=False))
    else:
        print("\n".join(map(str, properties)))
