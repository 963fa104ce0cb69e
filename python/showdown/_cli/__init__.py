"""The `showdown` command. Results go to stdout, and progress and errors to stderr."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

import showdown
from showdown._cli import compare, dataset, ev, play, report, run, solve, terminal
from showdown._errors import InputError, ShowdownError

app = typer.Typer(
    help="Card-game evaluations for language models, graded against an answer key.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can show local variables, and so keys
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    run.run,
    ev.ev,
    solve.solve,
    report.report,
    compare.compare,
    dataset.dataset,
    play.play,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(showdown.__version__)
        raise typer.Exit


def main() -> None:
    """Exit with 0 when done, 1 when stopped early, and 2 for bad input."""
    terminal.show_warnings()
    try:
        app()
    except (ShowdownError, OSError) as error:
        terminal.tell(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except SystemExit as leaving:
        # Typer leaves with the shell's code for Ctrl-C, which for us is a stop like any other.
        sys.exit(1 if leaving.code == 130 else leaving.code)
