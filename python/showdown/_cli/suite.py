"""`showdown suite`, and the part of it that `showdown run` uses for several models."""

from __future__ import annotations

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from showdown._base.files import check_output, write_text
from showdown._cli import arguments, terminal
from showdown._cli.results import print_leaderboard
from showdown._runs import plan_dry_run
from showdown._runs.suites import Suite, read_suite
from showdown._scoring import standings
from showdown.games import Table


def suite(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="Models and conditions.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds the runs. By default, runs/FILE.")
    ] = None,
    html: arguments.HtmlFile = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the runs and their calls, and ask nothing.")
    ] = False,
    as_json: arguments.AsJson = False,
) -> None:
    """Run several models under several conditions. The same command resumes."""
    if html is not None:
        check_output(html)
    with terminal.progress_bar("solving") as solving:
        planned = read_suite(file, out, solving)
    if dry_run:
        print_dry_runs(planned, as_json)
        return

    _play(planned)
    result = planned.result()
    if as_json:
        terminal.print_json(result)
    else:
        terminal.print_tables(result.tables())
        terminal.print_notes(result.notes)
        terminal.say(f"Run folders: {planned.runs[0].plan.folder.parents[1]}")
    if html is not None:
        from showdown._report import read_run, render_page  # Matplotlib is slow

        reported = [read_run(run.plan.folder) for run in planned.runs]
        labels = [f"{run.model}, {run.condition}" for run in planned.runs]
        write_text(html, render_page(reported, labels, result))
        terminal.tell(f"Wrote {html}")
    _exit_if_unfinished(planned)


def rank_models(planned: Suite, as_json: bool) -> None:
    """Play one run for each model, and print what `showdown report` would for their folders."""
    _play(planned)
    ranked = standings(planned.scoreboards)
    if as_json:
        terminal.print_json(ranked)
    else:
        for board in ranked.leaderboards:
            print_leaderboard(board)
    _exit_if_unfinished(planned)


def print_dry_runs(planned: Suite, as_json: bool) -> None:
    for cause in dict.fromkeys(run.stop_cause for run in planned.runs if run.stop_cause):
        terminal.tell(f"warning: {cause}")
    trials = [(run, plan_dry_run(run.plan)) for run in planned.runs]
    if as_json:
        cells = [{"model": r.model, "condition": r.condition, **asdict(t)} for r, t in trials]
        terminal.print_json({"cells": cells})
        return
    rows: list[list[str | int]] = [
        [run.model, trial.expected_calls, trial.fewest_calls, trial.most_calls, trial.folder]
        for run, trial in trials
    ]
    terminal.print_tables([Table("", ["model", "calls", "fewest", "most", "folder"], rows)])
    expected = sum(trial.expected_calls for _, trial in trials)
    terminal.say(f"Expect about {expected:,} calls in all, with good play.", "bold")
    terminal.say("Nothing was asked or written.")


def _play(planned: Suite) -> None:
    planned.open()
    try:
        with terminal.progress_bar(f"{len(planned.runs)} runs") as progress:
            asyncio.run(planned.play(progress))
    except KeyboardInterrupt:
        terminal.tell("stopped: interrupted")


def _exit_if_unfinished(planned: Suite) -> None:
    boards = zip(planned.runs, planned.scoreboards, strict=True)
    if unfinished := [run for run, board in boards if not board.complete]:
        for run in unfinished:
            if run.stop_cause:
                terminal.tell(f"stopped: {run.plan.folder}: {run.stop_cause}")
        terminal.tell("What was answered is kept. The same command resumes.")
        raise typer.Exit(1)
