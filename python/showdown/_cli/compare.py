"""`showdown compare`."""

from pathlib import Path
from typing import Annotated

import typer

from showdown._cli import arguments, terminal
from showdown._cli.results import print_comparison
from showdown._runs import api


def compare(
    a: Annotated[Path, typer.Argument(metavar="DIR_A", help="A run folder.")],
    b: Annotated[Path, typer.Argument(metavar="DIR_B", help="Another, with the same seed.")],
    as_json: arguments.AsJson = False,
) -> None:
    """Pair two runs on their common deals, and say whether one is better."""
    comparison = api.compare(a, b)
    if as_json:
        terminal.print_json(comparison)
    else:
        print_comparison(comparison)
