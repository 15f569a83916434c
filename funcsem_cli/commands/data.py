from typing import Annotated

import typer


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Benchmarks, data sets or corpora to download."),
    ] = None,
) -> None:
    """List the benchmarks and data sets, or download some and print where they are."""
    from eval.inventory import inventory, obtain

    if not names:
        print(inventory())
    for name in names or []:
        print("\n".join(map(str, obtain(name))))
