"""Solving river games that the user states."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from inspect import signature
from numbers import Real
from typing import Any

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import Cards
from showdown._engine.ranges import Range
from showdown.endgame._solution import Solution

DEFAULT_TARGET = 1e-5


def solve(
    board: Cards,
    first_range: str | Range,
    second_range: str | Range,
    *,
    pot: float,
    stack: float,
    bets: Iterable[float],
    raises: Iterable[float] = (),
    target: float = DEFAULT_TARGET,
) -> Solution:
    """Solve a river until its exploitability is at most `target` times the pot.

    `bets` are sizes in chips. A player who faces one may always raise all-in, and also to each
    multiple of it in `raises`.

    >>> solution = solve("2c2d2h7s8s", "AA,33", "KK", pot=100, stack=100, bets=[100])
    >>> round(solution.first_value, 1)
    75.0
    >>> round(solution.turn("bet_100").strategy_of("KsKh")["call"], 2)
    0.5
    """
    game = _checked(board, first_range, second_range, pot, stack, bets, raises)
    return Solution(_core.solve_endgames([game], _number("target", target), 1)[0])


def solve_batch(
    games: Iterable[Mapping[str, Any]],
    *,
    target: float = DEFAULT_TARGET,
    threads: int | None = None,
) -> list[Solution]:
    """Solve many games in parallel. Each is a mapping of the arguments of `solve`, but `target`.

    >>> game = dict(board="2c2d2h7s8s", first_range="AA,33", second_range="KK", pot=100, stack=100)
    >>> [round(s.first_value, 1) for s in solve_batch([game | {"bets": [b]} for b in (25, 100)])]
    [60.0, 75.0]
    """
    checked = []
    for place, game in enumerate(games):
        try:
            checked.append(_checked(**signature(_checked).bind(**game).arguments))
        except (InputError, TypeError) as error:
            raise InputError(f"game {place}: {error}") from None
    solved = _core.solve_endgames(checked, _number("target", target), threads)
    return [Solution(profile) for profile in solved]


def _checked(
    board: Cards,
    first_range: str | Range,
    second_range: str | Range,
    pot: float,
    stack: float,
    bets: Iterable[float],
    raises: Iterable[float] = (),
) -> _core.Endgame:
    return _core.Endgame(
        board,
        [_text("first_range", first_range), _text("second_range", second_range)],
        _number("pot", pot),
        _number("stack", stack),
        _numbers("bets", bets),
        _numbers("raises", raises),
    )


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | Range):
        raise InputError(f"{name} must be text such as 'TT+,AQs+', not {value!r:.40}")
    # A lone surrogate cannot cross into Rust. As a question mark, the parser names it.
    return str(value).encode(errors="replace").decode()


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r:.40}")
    try:
        return float(value)
    except OverflowError:
        raise InputError(f"{name} is too large") from None


def _numbers(name: str, values: object) -> list[float]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list of numbers, not {values!r:.40}")
    return [_number(f"each of {name}", value) for value in values]
