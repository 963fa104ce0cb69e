"""`showdown dataset`."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from showdown import games
from showdown._base.errors import InputError
from showdown._base.text import counted, rate
from showdown._cli import arguments, terminal
from showdown._play import BEST_BOT
from showdown._play.questions import DEFAULT_QUESTIONS
from showdown._play.rows import DEFAULT_TEST_FRACTION
from showdown.datasets import ExportSummary, Recipe

MAX_WORKERS = 256


def _filter(text: str, *names: str, **settings: Any) -> Any:
    """An option that picks rows. The help lists these together."""
    return typer.Option(*names, help=text, rich_help_panel="Which rows", **settings)


def dataset(
    game: arguments.GameName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .jsonl or .parquet file.")],
    rows: Annotated[
        int | None, typer.Option("--rows", "-n", help="How many rows to write. An exam has 600.")
    ] = None,
    exam: Annotated[
        bool, typer.Option("--exam", help="Write the exam's questions, with their weight.")
    ] = False,
    seed: arguments.Seed = None,
    options: arguments.GameOptions = None,
    ruleset: arguments.RulesetFile = None,
    system_prompt: arguments.SystemPromptFile = None,
    supervised: Annotated[
        bool, typer.Option("--supervised", help="End the messages with a best reply.")
    ] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=MAX_WORKERS, help="Processes that make the rows.")
    ] = 1,
    stages: Annotated[
        list[str] | None,
        _filter("Only these streets, as in flop,river.", "--stage", "--street", metavar="NAMES"),
    ] = None,
    min_margin: Annotated[float, _filter("The best action leads by at least this.")] = 0.0,
    max_margin: Annotated[float | None, _filter("The best action leads by at most this.")] = None,
    split: Annotated[
        Literal["train", "test"] | None,
        _filter("No spot is in both, and none of the exam's is in train."),
    ] = None,
    test_fraction: Annotated[
        float, _filter("The share of spots kept for testing.")
    ] = DEFAULT_TEST_FRACTION,
    played_by: Annotated[
        str, _filter("The bot whose play leads to the rows.", metavar="bot:NAME")
    ] = BEST_BOT,
    unique: Annotated[bool, _filter("No prompt comes twice.", "--unique")] = False,
    balance: Annotated[
        Literal["stage", "action"] | None, _filter("As many rows of each stage, or best action.")
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Write decisions with their answer keys, for training or as a fixed test."""
    if rows is None and not exam:
        raise InputError("say how many rows to write, with --rows or -n")
    rows = DEFAULT_QUESTIONS if rows is None else rows
    game_options = arguments.game_options(options, ruleset)
    played = games.make(game, game_options)
    with terminal.progress_bar("solving") as solving:
        played.prepare(solving)
    recipe = Recipe(
        game,
        seed=seed,
        options=game_options,
        system_prompt=arguments.system_prompt_text(system_prompt),
        played_by=played_by,
        stages=[name.strip().lower() for names in stages or () for name in names.split(",")],
        min_margin=min_margin,
        max_margin=max_margin,
        split=split,
        test_fraction=test_fraction,
        supervised=supervised,
        exam=exam,
        unique=unique,
        balance=balance,
    )

    # A scheduler's SIGTERM should clear up the unfinished file as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _pool(workers) as executor, terminal.progress_bar("rows") as progress:
            summary = recipe.write(
                out, rows, executor=executor, prefetch=2 * workers, progress=progress
            )
    except KeyboardInterrupt:
        terminal.tell(f"stopped: interrupted, so {out} was not written")
        raise typer.Exit(1) from None
    if as_json:
        terminal.print_json(asdict(summary))
    else:
        terminal.say(f"Wrote {counted(rows, 'row')} to {out}\n")
        if not exam:
            _print_held_out(summary)
        _print_labels(summary, f"{played.unit} a {played.sample_name if exam else 'row'}")


def _print_held_out(summary: ExportSummary) -> None:
    if summary.held_out is None:
        terminal.say("These rows can hold the exam's questions. To train, use --split train.\n")
        return
    rows: list[list[Any]] = [
        [stage, each.classes, each.rows] for stage, each in summary.held_out.items()
    ]
    columns = ["stage", "classes that the exams ask", "rows left out"]
    terminal.print_tables([games.Table("Left out to keep the exams unseen", columns, rows)])


def _print_labels(summary: ExportSummary, unit: str) -> None:
    rows: list[list[Any]] = [
        [stage, name, action.labels, rate(action.accuracy), action.ev_loss]
        for stage, actions in summary.stages.items()
        for name, action in actions.items()
    ]
    columns = ["stage", "action", "labels", "always it: right", "ev_loss"]
    terminal.print_tables([games.Table("", columns, rows)])
    if summary.ties:
        terminal.say(f"Every action is right in {counted(summary.ties, 'row')}, left out of right.")
    answer = ", ".join(f"{stage} {action}" for stage, action in summary.constant_answer.items())
    terminal.say(
        f"A constant answer ({answer}) gets {rate(summary.constant_accuracy)} right, "
        f"and loses {summary.constant_ev_loss:.4f} {unit}."
    )


def _pool(workers: int) -> AbstractContextManager[Executor | None]:
    if workers == 1:
        return nullcontext()
    if sys.platform == "win32":
        workers = min(workers, 61)  # Windows cannot wait on more processes at once
    # Forking is unsafe once the progress bar's thread runs.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _set_up_worker)


def _set_up_worker() -> None:
    """Make a worker ignore Ctrl-C, which its parent handles, and exit if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None  # this runs in a worker

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
