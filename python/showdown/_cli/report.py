"""`showdown report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from showdown._base.files import check_output, write_text
from showdown._cli import arguments, terminal
from showdown._cli.results import print_leaderboard, print_summary
from showdown._runs import Run, load_run
from showdown._scoring import standings


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    html: arguments.HtmlFile = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Summarise a run, or rank several."""
    runs = [load_run(folder) for folder in folders] if html is None else _write_html(folders, html)
    boards = [run.scoreboard for run in runs]
    if as_json:
        terminal.print_json(runs[0].summary() if len(runs) == 1 else standings(boards))
    elif len(runs) == 1:
        print_summary(runs[0].summary(), runs[0].game)
    else:
        for board in standings(boards).leaderboards:
            print_leaderboard(board)
    if html is not None:
        terminal.tell(f"Wrote {html}")


def _write_html(folders: list[Path], path: Path) -> list[Run]:
    check_output(path)
    # Imported here, so that no other command waits for Matplotlib.
    from showdown._report import read_run, render_page

    runs = [read_run(folder) for folder in folders]
    write_text(path, render_page(runs))
    return [run.stored for run in runs]
