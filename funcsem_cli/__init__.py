"""The `funcsem` command: argument handling only."""

import pkgutil
import sys
from importlib import import_module

import typer

from funcsem.errors import FuncsemError
from funcsem_cli import commands


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Learn word meanings from logical forms. Start with: funcsem demo",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="funcsem")
    except FuncsemError as error:
        sys.exit(f"funcsem: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"funcsem: {place}{error.strerror or error}")
