import gc
import json
from pathlib import Path
from typing import Annotated

import typer

from funcsem_cli.options import AsJson, Assignments, Out, Replace, Scheduler, Workers


def command(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Files, folders, globs or archives.")
    ],
    out: Out,
    format: Annotated[
        str | None, typer.Option(help="The format, if it is not recognised from the content.")
    ] = None,
    assignments: Assignments = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    as_json: AsJson = False,
) -> None:
    """Read treebanks, parser output, formulae or plain text into a corpus.

    Run it again to resume.
    """
    # The collector would search the libraries' objects again and again, and free none.
    gc.disable()
    from funcsem.graphs.reading.reader import PROBLEMS, read
    from funcsem.settings import parse_assignments

    gc.freeze()
    gc.enable()
    settings = parse_assignments(assignments or [])
    counts = read(
        inputs, out, settings, format=format, workers=workers, scheduler=scheduler, replace=replace
    ).counts
    if as_json:
        print(json.dumps(counts, ensure_ascii=False))
        return
    print(f"{out}: kept {counts['kept']:,} of {counts['seen']:,} sentences")
    if counts["repaired"] or counts["skipped"]:
        print(f"Every skip and repair is listed in {out / PROBLEMS}")
