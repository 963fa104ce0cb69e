"""`showdown verify`."""

import typer

from showdown._base.text import counted
from showdown._cli import arguments, terminal
from showdown._runs.results import find_runs
from showdown._runs.verification import verify_runs


def verify(folders: arguments.Folders, as_json: arguments.AsJson = False) -> None:
    """Deal, key and read stored runs again, and name each line that disagrees."""
    with terminal.progress_bar("choosing questions") as solving:
        found = verify_runs(find_runs(folders), solving)
    if as_json:
        terminal.print_json(found)
    else:
        for disagreement in found.disagreements:
            terminal.say(disagreement)
        verdict = counted(len(found.disagreements), "disagreement")
        checked = f"{counted(found.lines, 'line')} of {counted(found.runs, 'run')}"
        terminal.say(f"{'Verified' if found.passed else 'Failed'}: {verdict} in {checked}.", "bold")
        terminal.say("\n- ".join(["Not checked:", *found.not_checked]), "dim")
    if not found.passed:
        raise typer.Exit(1)
