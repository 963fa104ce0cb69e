"""`showdown benchmark`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from showdown._cli import arguments, terminal
from showdown._cli.model_flags import as_keywords, with_model_flags
from showdown._cli.report import Outputs
from showdown._cli.suite import carry_out
from showdown._runs.suites import plan_benchmark


@with_model_flags
def benchmark(
    models: arguments.Models = None,
    file: Annotated[
        Path | None,
        typer.Option("--models", metavar="FILE.toml", help="Models with settings of their own."),
    ] = None,
    episodes: Annotated[
        int | None, typer.Option("--episodes", "-n", help="Questions in each part. 240 by default.")
    ] = None,
    seed: arguments.Seed = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds the runs. By default, runs/benchmark.")
    ] = None,
    html: arguments.HtmlFile = None,
    table: arguments.TableFile = None,
    pack: arguments.PackFile = None,
    dry_run: arguments.DryRun = False,
    as_json: arguments.AsJson = False,
    export: arguments.Export = None,
    replies: arguments.Replies = None,
    **flags: Any,
) -> None:
    """Give each model one score over five exams, and rank them. The same command resumes."""
    outputs = Outputs(html, table, pack)
    keywords = as_keywords(flags) | {"episodes": episodes, "seed": seed, "out": out}
    with terminal.progress_bar("choosing questions") as solving:
        planned = plan_benchmark(models or (), keywords, file, solving)
    carry_out(planned, dry_run, export, replies, as_json, outputs)
