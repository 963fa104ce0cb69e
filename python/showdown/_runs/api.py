"""Running and reading evaluations from Python."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, Unpack

from showdown._runs import (
    RunSettings,
    announce_resume,
    load_run,
    open_run,
    plan_from_keywords,
    play_live,
    play_offline,
)
from showdown._runs import benchmark as _benchmark
from showdown._runs.decisions import decision_rows
from showdown._runs.results import find_runs, result_of
from showdown._runs.suites import plan_benchmark
from showdown._runs.verification import Verification, verify_runs
from showdown._scoring import BenchmarkResult, Comparison, Summary, compare_runs, standings
from showdown.games import ModelFunction, Progress

_Folder: TypeAlias = str | PathLike[str]
_Answer = TypeVar("_Answer")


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
        exchange = await asyncio.to_thread(play_offline, [plan], export, replies)
        if exchange.stops:
            raise exchange.stops[plan.folder]
        return exchange.runs[0].summary()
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


def benchmark(
    model: str | ModelFunction | Sequence[str | ModelFunction] = (),
    *,
    episodes: int | None = None,
    seed: int | None = None,
    **arguments: Unpack[RunArguments],
) -> BenchmarkResult:
    """Have one model or several sit the benchmark, as `showdown benchmark` does.

    `episodes` is the number of questions in each part. The other keywords are those of `run`,
    apart from those that choose a game or a prompt. A model that stops early has no score, and
    its cause is logged as a warning.
    """
    keywords: dict[str, Any] = dict(arguments, episodes=episodes, seed=seed)
    progress = keywords.pop("progress", None) or (lambda done, total: None)
    export, replies = keywords.pop("export", None), keywords.pop("replies", None)
    suite = plan_benchmark(
        [model] if isinstance(model, str) or callable(model) else model, keywords
    )
    if export is not None or replies is not None:
        suite.play_offline(export, replies)
    else:
        suite.open()
        _wait_for(suite.play(progress))
    for folder, cause in suite.stop_causes.items():
        logging.getLogger("showdown").warning("%s stopped: %s", folder, cause)
    return _benchmark.result_of(suite.runs)


def report(folder: _Folder | Sequence[_Folder], *more: _Folder) -> Any:
    """The summary of a run folder, finished or not. Several folders, or a list, are ranked.

    The folder or pack of a suite or a benchmark gives the result that its command gave.

    >>> best, worst = (run("holdem", bot).folder for bot in ("bot:optimal", "bot:random"))
    >>> report(best).complete
    True
    >>> [entry.model for entry in report(worst, best).leaderboards[0].entries]
    ['bot:optimal', 'bot:random']
    """
    found = find_runs(_listed(folder, more))
    runs = [load_run(each) for each in found.folders]
    if found.given_singly and not isinstance(folder, str | PathLike):
        return standings([each.scoreboard for each in runs])
    return result_of(runs, found.given_singly)


def decisions(folder: _Folder | Sequence[_Folder], *more: _Folder) -> list[dict[str, Any]]:
    """A row for each decision of these runs, as `showdown report --table` writes them.

    >>> summary = run("holdem", "bot:aggressive")
    >>> rows = decisions(summary.folder)
    >>> mean = sum(row["weight"] * row["loss"] for row in rows) / len(rows)
    >>> abs(mean - summary.ev_loss.mean) < 1e-12
    True
    """
    return decision_rows(find_runs(_listed(folder, more)))


def verify(folder: _Folder | Sequence[_Folder], *more: _Folder) -> Verification:
    """Deal, key and read these runs again, as `showdown verify` does.

    >>> verify(run("holdem", "bot:passive", episodes=1).folder).passed
    True
    """
    return verify_runs(find_runs(_listed(folder, more)))


def _listed(folder: _Folder | Sequence[_Folder], more: Sequence[_Folder]) -> list[_Folder]:
    return [folder, *more] if isinstance(folder, str | PathLike) else [*folder, *more]


def compare(a: _Folder, b: _Folder) -> Comparison:
    """Pair two run folders on their common deals. The difference is `a` minus `b`.

    >>> compare(run("holdem", "bot:simple").folder, run("holdem", "bot:random").folder).better
    'a'
    """
    return compare_runs(load_run(Path(a)).scoreboard, load_run(Path(b)).scoreboard)


def _wait_for(coroutine: Coroutine[Any, Any, _Answer]) -> _Answer:
    """Run on a loop in another thread, since this one may have a loop already, as in a notebook."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)

    def drive() -> _Answer:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(drive).result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # the loop is closed if the run has just ended
                loop.call_soon_threadsafe(task.cancel)
            raise
