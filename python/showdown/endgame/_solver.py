"""Solving flops, turns and rivers that the user states."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import Cards
from showdown._engine.ranges import Range
from showdown.endgame._solution import Solution
from showdown.endgame._stated import MAX_MEMORY_GB, Limits, StatedGame

log = logging.getLogger("showdown")

_BYTES_WORTH_TELLING = 50e6


def solve(
    board: Cards,
    first_range: Range | str,
    second_range: Range | str,
    *,
    pot: float,
    stack: float,
    bets: Iterable[float | str],
    raises: Iterable[float] = (),
    turn_bets: Iterable[float | str] | None = None,
    river_bets: Iterable[float | str] | None = None,
    target: float | None = None,
    max_memory_gb: float = MAX_MEMORY_GB,
    threads: int | None = None,
    progress: Callable[[int, float], object] | None = None,
) -> Solution:
    """Solve a flop, a turn or a river until its exploitability is at most `target` times the pot.

    A bet is chips, or a share of the pot such as `"50%"`. `turn_bets` and `river_bets` replace
    `bets` on those streets. A player who faces a bet may always raise all-in, and also to each
    multiple of it in `raises`. A long solve tells `progress` its iterations and exploitability in
    chips, and logs the same.

    >>> solution = solve("2c2d2h7s8s", "AA,33", "KK", pot=100, stack=100, bets=[100])
    >>> round(solution.first_value, 1)
    75.0
    >>> round(solution.turn("bet_100").strategy_of("KsKh")["call"], 2)
    0.5
    """
    stated = StatedGame.of(
        {"board": board, "first_range": first_range, "second_range": second_range}
        | {"pot": pot, "stack": stack, "bets": bets, "raises": raises}
        | {"turn_bets": turn_bets, "river_bets": river_bets}
    )
    limits, game = Limits.of(target=target, max_memory_gb=max_memory_gb), stated.built()
    limits.check_memory(game.memory)
    if game.memory > _BYTES_WORTH_TELLING:
        log.info("this tree needs %.2g GB of memory", game.memory / 1e9)

    def report(iterations: int, chips: float) -> None:
        log.info("iteration %d: exploitability %.3g%% of the pot", iterations, 100 * chips / pot)
        if progress:
            progress(iterations, chips)

    profile = _core.solve_endgame(game, limits.target_for(stated), threads, report)
    return Solution(profile, stated, limits)


def solve_batch(
    games: Iterable[Mapping[str, Any]],
    *,
    target: float | None = None,
    max_memory_gb: float = MAX_MEMORY_GB,
    threads: int | None = None,
) -> list[Solution]:
    """Solve many games in parallel. Each is a mapping of the arguments that state a game.

    >>> game = dict(board="2c2d2h7s8s", first_range="AA,33", second_range="KK", pot=100, stack=100)
    >>> [round(s.first_value, 1) for s in solve_batch([game | {"bets": [b]} for b in (25, 100)])]
    [60.0, 75.0]
    """
    limits, stated, built = Limits.of(target=target, max_memory_gb=max_memory_gb), [], []
    for place, game in enumerate(games):
        try:
            stated.append(StatedGame.of(game))
            built.append((stated[-1].built(), limits.target_for(stated[-1])))
        except InputError as error:
            raise InputError(f"game {place}: {error}") from None
    limits.check_memory(sum(game.memory for game, _ in built))
    solved = _core.solve_endgames(built, threads)
    return [Solution(*each, limits) for each in zip(solved, stated, strict=True)]


def memory_gb(
    board: Cards, first_range: Range | str, second_range: Range | str, **chips: Any
) -> float:
    """What `solve` would need for this game. `chips` are its pot, stack and sizes.

    >>> round(memory_gb("Ks7d2c", "22+,A2+", "TT+,AK", pot=100, stack=900, bets=["50%"]), 1)
    0.3
    """
    ranges = {"first_range": first_range, "second_range": second_range}
    return StatedGame.of({"board": board, **ranges, **chips}).built().memory / 1e9
