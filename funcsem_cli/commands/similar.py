import json
from typing import Annotated

import typer

from funcsem_cli.options import AsJson, ModelPath, Top


def command(
    model: ModelPath,
    word: Annotated[str, typer.Argument(help="A word, such as otters, 'sea otter' or swim_v.")],
    other: Annotated[str | None, typer.Argument(help="Compare with this word alone.")] = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """List a word's nearest neighbours, or compare two words."""
    from funcsem.loading import load
    from funcsem.model import HasVectors
    from funcsem.progress import notice

    loaded = load(model)
    word = loaded.vocabulary.announce(word)
    if other is None:
        scores = loaded.most_similar(word, top)
    else:
        entry = loaded.vocabulary.announce(other)
        scores = [(other if as_json else entry, loaded.similarity(word, entry))]
    notice(f"The score is {loaded.scale}.")
    if as_json:
        print(json.dumps(dict(scores), ensure_ascii=False))
        return
    is_one_to_itself = abs(loaded.similarity(word, word) - 1) < 1e-3
    for name, score in scores:
        line = f"{score:.3f}\t{name}"
        if isinstance(loaded, HasVectors) and not is_one_to_itself:
            first, second = loaded.vectors(loaded.vocabulary.indices([word, name]))
            line += f"\tcosine {first @ second:.3f}"
        print(line)
