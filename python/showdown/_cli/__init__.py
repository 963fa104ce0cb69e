"""The `showdown` command. Results go to stdout, and progress and errors to stderr."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import showdown
from showdown._base.errors import InputError, ShowdownError
from showdown._cli import terminal

COMMANDS = (
    *("benchmark", "run", "suite", "report", "compare", "verify"),
    *("ev", "equity", "solve", "dataset", "play"),
)
"""Each is the function of that name in the module of that name."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 1 when stopped early, and 2 for bad input."""
    try:
        with terminal.showing_warnings():
            _app(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="showdown")
    except (ShowdownError, OSError) as error:
        terminal.tell(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except SystemExit as leaving:
        # Typer leaves with the shell's code for Ctrl-C, which for us is a stop like any other.
        sys.exit(1 if leaving.code == 130 else leaving.code)


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        cls=_Group,
        help="Card-game evaluations for language models, graded against an answer key.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # its tracebacks can show local variables, and so keys
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_options)
    # Importing the commands that were not asked for would only delay the start.
    asked = [name for name in arguments[:1] if name in COMMANDS]
    for name in asked or COMMANDS:
        app.command(cls=_Command)(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(showdown.__version__)
        raise typer.Exit


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help would show `<bool>` after each flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters
