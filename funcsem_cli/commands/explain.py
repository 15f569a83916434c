import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from funcsem.errors import FuncsemError
from funcsem_cli.options import AsJson, Top


def command(
    model: Annotated[Path, typer.Argument(help="A FoLDS model folder.")],
    word: Annotated[str, typer.Argument(help="A lemma, such as otter or swim_v.")],
    other: Annotated[str | None, typer.Argument(help="Explain its similarity to this.")] = None,
    feature: Annotated[
        str | None, typer.Option("--property", help="Explain this feature, such as has_fur.")
    ] = None,
    norms: Annotated[str, typer.Option(help="mcrae, or a file of feature norms.")] = "mcrae",
    method: Annotated[str, typer.Option(help="How properties are inferred.")] = "default",
    corpus: Annotated[Path | None, typer.Option(help="The model's corpus, if it moved.")] = None,
    top: Top = 5,
    as_json: AsJson = False,
) -> None:
    """Show the contexts and sentences behind a similarity or a property."""
    from folds.explain import Explainer

    if other is not None and feature is None:
        found = Explainer(model, corpus).similarity(word, other, top)
        print(json.dumps(asdict(found), ensure_ascii=False) if as_json else found)
    elif feature is not None and other is None:
        from eval.explanation import explain_property

        why = explain_property(
            Explainer(model, corpus), word, feature, norms, method=method, top=top
        )
        print(json.dumps(asdict(why), ensure_ascii=False) if as_json else why)
    else:
        raise FuncsemError(f"Give either a word to compare {word!r} with, or --property FEATURE.")
