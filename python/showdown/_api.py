"""Running and reading evaluations from Python."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike
from typing import Any, Unpack

from showdown._players.seating import seat_players
from showdown._runs.config import RunSettings
from showdown._runs.plan import make_plan
from showdown._runs.session import open_session
from showdown._runs.stored import load_run
from showdown._scoring.comparison import Comparison, compare_runs
from showdown._scoring.summary import Summary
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


async def arun(
    game: str,
    model: str | ModelFunction | None = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    **arguments: Unpack[RunArguments],
) -> Summary:
    """Like `run`, on the caller's event loop."""
    settings: dict[str, Any] = dict(arguments)
    progress = settings.pop("progress", None)
    own = ("options", "ruleset", "spots", "system_prompt", "players", "out")
    named = {name: settings.pop(name, None) for name in own}
    # A new ruleset is solved here, which must not hold up the caller's other tasks.
    plan = await asyncio.to_thread(
        make_plan, game, model=model, episodes=episodes, seed=seed, settings=settings, **named
    )
    players = seat_players(plan.game, plan.config.by_seat(plan.game.other_players), plan.functions)
    with open_session(plan) as session:
        return await session.play(players, progress)


def run(
    game: str,
    model: str | ModelFunction | None = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    **arguments: Unpack[RunArguments],
) -> Summary:
    """Have a model play a game, log every decision to a run folder, and return the summary.

    `model` is a name, as on the command line, or a function or coroutine from messages to text.
    `options` are the game's, `players` gives names to further functions, and `progress` is told
    of finished samples. Every other keyword is the flag of the same name.

    Raises `InputError` for bad input, and `RunStopped` if the run ends early.
    """
    return _wait_for(arun(game, model, episodes=episodes, seed=seed, **arguments))


def report(folder: str | PathLike[str]) -> Summary:
    """The summary of a run folder, finished or not."""
    return load_run(folder).summary


def compare(a: str | PathLike[str], b: str | PathLike[str]) -> Comparison:
    """Pair two run folders on their common deals. The difference is `a` minus `b`."""
    return compare_runs(load_run(a), load_run(b))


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
