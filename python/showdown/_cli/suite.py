"""`showdown suite`, and the playing of any several runs, which other commands share."""

import asyncio
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from showdown._base.text import counted
from showdown._cli import arguments, terminal
from showdown._cli.report import Outputs
from showdown._cli.results import print_result, without_empty_columns
from showdown._runs import Exchange, plan_dry_run
from showdown._runs.results import Found, result_of
from showdown._runs.suites import Suite, plan_suite

_TOTALS = {
    "expected_calls": "requests",
    "input_tokens": "input tokens, about",
    "input_cost": "cost of the input",
    "cost_of_1000_reply_tokens": "cost of each 1,000 tokens in every reply",
}


def suite(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="Models and conditions.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds the runs. By default, runs/FILE.")
    ] = None,
    html: arguments.HtmlFile = None,
    dry_run: arguments.DryRun = False,
    as_json: arguments.AsJson = False,
    export: arguments.Export = None,
    replies: arguments.Replies = None,
) -> None:
    """Run several models under several conditions. The same command resumes."""
    outputs = Outputs(html)
    with terminal.progress_bar("solving") as solving:
        planned = plan_suite(file, out, solving)
    carry_out(planned, dry_run, export, replies, as_json, outputs)


def carry_out(
    planned: Suite,
    dry_run: bool,
    export: Path | None,
    replies: list[Path] | None,
    as_json: bool,
    outputs: Outputs | None = None,
) -> None:
    """Play the runs, and print what `showdown report` would for their folder."""
    if dry_run:
        _print_dry_runs(planned, as_json)
        return
    is_offline = bool(export or replies)
    if is_offline:
        tell_of_exchange(planned.play_offline(export, replies), planned.folder, bool(replies))
    else:
        _play(planned)
    runs = planned.runs
    if as_json:
        terminal.print_json(result_of(runs))
    elif not is_offline or any(run.scoreboard.samples for run in runs):
        print_result(result_of(runs))
        if planned.folder:
            terminal.say(f"Run folders: {planned.folder}")
    if outputs:
        outputs.write(Found([run.folder for run in runs], given_singly=False))
    if planned.stop_causes or not (is_offline or all(run.scoreboard.complete for run in runs)):
        folders = {cause: folder for folder, cause in reversed(planned.stop_causes.items())}
        for cause, folder in reversed(folders.items()):
            terminal.tell(f"stopped: {folder}: {cause}")
        terminal.tell("What was answered is kept. The same command resumes.")
        raise typer.Exit(1)


def tell_of_exchange(exchange: Exchange, folder: Path | None, took_replies: bool) -> None:
    if took_replies:
        terminal.tell(f"Took {counted(exchange.replies_taken, 'answer')} into {folder or 'runs'}.")
    for path, requests in exchange.files.items():
        terminal.tell(f"Wrote {counted(requests, 'request')} to {path}.")
    if exchange.open_requests:
        then = "Give the results to --replies" if exchange.files else "--export writes them"
        terminal.tell(f"{counted(exchange.open_requests, 'request')} open. {then}.")


def warn_of_missing_keys(planned: Suite) -> None:
    planned.find_players()
    for cause in dict.fromkeys(planned.stop_causes.values()):
        terminal.tell(f"warning: {cause}")


def _play(planned: Suite) -> None:
    planned.open()
    try:
        with terminal.progress_bar(f"{len(planned.plans)} runs") as progress:
            asyncio.run(planned.play(progress))
    except KeyboardInterrupt:
        terminal.tell("stopped: interrupted")


def _print_dry_runs(planned: Suite, as_json: bool) -> None:
    warn_of_missing_keys(planned)
    cells, by_model = [], defaultdict(list)
    for plan in planned.plans:
        condition = plan.header.cell.condition if plan.header.cell else ""
        cells.append({"model": plan.label, "condition": condition, **asdict(plan_dry_run(plan))})
        by_model[plan.label].append(cells[-1])

    def total(own: list[dict[str, Any]], name: str) -> Any:
        return None if own[0][name] is None else sum(cell[name] or 0 for cell in own)

    models = [
        {"model": model, **{name: total(own, name) for name in _TOTALS}}
        for model, own in by_model.items()
    ]
    if as_json:
        terminal.print_json({"models": models, "cells": cells})
        return
    rows = [["" if figure is None else figure for figure in each.values()] for each in models]
    terminal.print_tables([without_empty_columns("", ["model", *_TOTALS.values()], rows, digits=2)])
    expected = sum(each["expected_calls"] for each in models)
    terminal.say(f"Expect about {expected:,} calls in all, with good play.", "bold")
    terminal.say("Nothing was asked or written.")
