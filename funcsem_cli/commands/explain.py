import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from funcsem.errors import FuncsemError
from funcsem_cli.options import AsJson, ModelPath, Top


def command(
    model: ModelPath,
    word: Annotated[str, typer.Argument(help="A word, such as otters or swim_v.")],
    other: Annotated[str | None, typer.Argument(help="Explain its similarity to this.")] = None,
    feature: Annotated[
        str | None, typer.Option("--property", help="Explain this feature, such as has_fur.")
    ] = None,
    norms: Annotated[str, typer.Option(help="mcrae, or a file of feature norms.")] = "mcrae",
    method: Annotated[str, typer.Option(help="How properties are inferred.")] = "default",
    corpus: Annotated[Path | None, typer.Option(help="The model's corpus, if it moved.")] = None,
    top: Top = 3,
    as_json: AsJson = False,
) -> None:
    """Show the contexts and sentences behind a similarity or a property."""
    from folds.explain import Explainer

    if (other is None) == (feature is None):
        raise FuncsemError(f"Give either a word to compare {word!r} with, or --property FEATURE.")
    explainer = Explainer(model, corpus)
    announce = explainer.model.vocabulary.announce
    found: Any
    if other is not None:
        found = explainer.similarity(announce(word), announce(other), top)
    elif feature is not None:
        from eval.properties.explanation import explain_property

        found = explain_property(explainer, word, feature, norms, method=method, top=top)
    print(json.dumps(asdict(found), ensure_ascii=False) if as_json else found)
