"""Running and reading evaluations from Python."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike
from typing import Any, Unpack

from showdown._runs import RunSettings, load_run, make_plan, open_run, play_live, play_offline
from showdown._scoring import Comparison, Summary, compare_runs
from showdown.games import ModelFunction, Progress


class RunArguments(RunSettings, total=False):
    """Every keyword argument of `run` and `arun` that is not spelled out in their signatures."""

    options: Mapping[str, Any] | None
    ruleset: object
    spots: str | PathLike[str] | None
    system_prompt: str | None
    players: Mapping[str, ModelFunction] | None
    out: str | PathLike[str] | None
    progress: Progress | None
    export: str | PathLike[str] | None
    replies: str | PathLike[str] | Sequence[str | PathLike[str]] | None


async def arun(
    game: str,
    model: str | ModelFunction | None = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **arguments: Unpack[RunArguments],
) -> Summary:
    """Like `run`, on the caller's event loop."""
    settings: dict[str, Any] = dict(arguments)
    progress = settings.pop("progress", None)
    export, replies = settings.pop("export", None), settings.pop("replies", None)
    own = ("options", "ruleset", "spots", "system_prompt", "players", "out")
    named = {name: settings.pop(name, None) for name in own}
    # A new ruleset is solved here, which must not hold up the caller's other tasks.
    plan = await asyncio.to_thread(
        make_plan, game, model=model, episodes=episodes, seed=seed, settings=settings, **named
    )
    if export is not None or replies is not None:
        return (await asyncio.to_thread(play_offline, plan, export, replies)).summary
    players = plan.players()
    with open_run(plan) as opened:
        return await play_live(opened, players, progress)


def run(
    game: str,
    model: str | ModelFunction | None = None,
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **arguments: Unpack[RunArguments],
) -> Summary:
    """Have a model play a game, log every decision to a run folder, and return the summary.

    `model` is a name, as on the command line, or a function or coroutine from messages to text.
    `options` are the game's, `players` gives names to further functions, and `progress` is told
    of finished samples. Every other keyword is the flag of the same name.

    Raises `InputError` for bad input, and `RunStopped` if the run ends early.

    >>> summary = run("holdem", "bot:optimal", episodes=2)
    >>> summary.samples, summary.ev_loss.mean
    (60, 0.0)
    """
    return _wait_for(arun(game, model, episodes=episodes, seed=seed, **arguments))


def report(folder: str | PathLike[str]) -> Summary:
    """The summary of a run folder, finished or not.

    >>> report(run("holdem", episodes=1).folder).complete
    True
    """
    return load_run(folder).summary()


def compare(a: str | PathLike[str], b: str | PathLike[str]) -> Comparison:
    """Pair two run folders on their common deals. The difference is `a` minus `b`.

    >>> compare(run("holdem", "bot:simple").folder, run("holdem", "bot:random").folder).better
    'a'
    """
    return compare_runs(load_run(a).scoreboard, load_run(b).scoreboard)


def _wait_for(coroutine: Coroutine[Any, Any, Summary]) -> Summary:
    """Run on a loop in another thread, since this one may have a loop already, as in a notebook."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)

    def drive() -> Summary:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(drive).result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # the loop is closed if the run has just ended
                loop.call_soon_threadsafe(task.cancel)
            raise
