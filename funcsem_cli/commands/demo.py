from pathlib import Path

from funcsem_cli.options import Out


def command(out: Out = Path("funcsem-demo")) -> None:
    """Do the whole job on a built-in sample, offline."""
    from eval import demo

    print(demo(out))
