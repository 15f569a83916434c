import json
from typing import Annotated

import typer

from funcsem_cli.options import AsJson, ModelPath, Top


def command(
    model: ModelPath,
    word: Annotated[str, typer.Argument(help="A lemma, such as otter or swim_v.")],
    other: Annotated[str | None, typer.Argument(help="Compare with this word alone.")] = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """List a word's nearest neighbours, or compare two words."""
    from funcsem.loading import load

    loaded = load(model)
    scores = [(other, loaded.similarity(word, other))] if other else loaded.most_similar(word, top)
    if as_json:
        print(json.dumps(dict(scores), ensure_ascii=False))
    else:
        print("\n".join(f"{score:.3f}\t{name}" for name, score in scores))
