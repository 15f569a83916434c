from pathlib import Path

from funcsem_cli.options import Out, Replace


def command(out: Out = Path("funcsem-demo"), replace: Replace = False) -> None:
    """Do the whole job on a built-in sample, offline."""
    from eval import demo

    print(demo(out, replace=replace))
