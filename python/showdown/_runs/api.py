"""Running and reading evaluations from Python."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike
from typing import Any, TypeAlias, Unpack, overload

from showdown._runs import (
    RunSettings,
    announce_resume,
    load_run,
    open_run,
    plan_from_keywords,
    play_live,
    play_offline,
)
from showdown._scoring import Comparison, Standings, Summary, compare_runs, standings
from showdown.games import ModelFunction, Progress

_Folder: TypeAlias = str | PathLike[str]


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
    keywords: dict[str, Any] = dict(arguments, game=game, model=model, episodes=episodes, seed=seed)
    progress = keywords.pop("progress", None)
    export, replies = keywords.pop("export", None), keywords.pop("replies", None)
    # A new ruleset is solved here, which must not hold up the caller's other tasks.
    plan = await asyncio.to_thread(plan_from_keywords, keywords)
    if export is not None or replies is not None:
        return (await asyncio.to_thread(play_offline, plan, export, replies)).summary
    players = plan.players()
    with open_run(plan) as opened:
        announce_resume(opened)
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


@overload
def report(folder: _Folder) -> Summary: ...  # type: ignore[overload-overlap]
@overload
def report(folder: _Folder, second: _Folder, /, *more: _Folder) -> Standings: ...
@overload
def report(folder: Sequence[_Folder]) -> Standings: ...
def report(folder: Any, *more: _Folder) -> Summary | Standings:
    """The summary of a run folder, finished or not. Several folders, or a list, are ranked.

    >>> best, worst = (run("holdem", bot).folder for bot in ("bot:optimal", "bot:random"))
    >>> report(best).complete
    True
    >>> [entry.model for entry in report(worst, best).leaderboards[0].entries]
    ['bot:optimal', 'bot:random']
    """
    is_one = isinstance(folder, str | PathLike)
    if is_one and not more:
        return load_run(folder).summary()
    folders = [folder, *more] if is_one else [*folder, *more]
    return standings([load_run(each).scoreboard for each in folders])


def compare(a: _Folder, b: _Folder) -> Comparison:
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
