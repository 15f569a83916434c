import json
from typing import Annotated

import typer

from funcsem_cli.options import AsJson, ModelPath, Top


def command(
    model: ModelPath,
    context: Annotated[
        str, typer.Argument(help="A word, or a clause: 'animal that chases mice', 'cat chase ?'.")
    ],
    predicates: Annotated[
        list[str] | None, typer.Argument(help="Words to test. Without any, list the likeliest.")
    ] = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Ask FDS what is true of a word or a slot: truth MODEL sparrow bird."""
    from funcsem.fds.questions import likeliest, reading, truth
    from funcsem.loading import load
    from funcsem.progress import notice

    loaded = load(model)
    scores = truth(loaded, context, predicates) if predicates else likeliest(loaded, context, top)
    notice(reading(loaded, context))
    if as_json:
        print(json.dumps(dict(scores), ensure_ascii=False))
    else:
        print("\n".join(f"{score:.3f}\t{name}" for name, score in scores))
