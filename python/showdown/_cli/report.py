"""`showdown report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from showdown._cli import arguments, terminal
from showdown._cli.results import print_leaderboard, print_summary
from showdown._runs.stored import load_run
from showdown._scoring.leaderboard import standings


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    as_json: arguments.AsJson = False,
) -> None:
    """Summarise a run, or rank several."""
    runs = [load_run(folder) for folder in folders]
    if as_json:
        terminal.print_json(runs[0].summary if len(runs) == 1 else standings(runs))
    elif len(runs) == 1:
        print_summary(runs[0].summary, runs[0].ledger.game)
    else:
        for board in standings(runs).leaderboards:
            print_leaderboard(board)
