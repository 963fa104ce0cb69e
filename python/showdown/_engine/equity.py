"""Each player's share of the pot, if all hands go to the showdown."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.limits import MAX_SEED, check_range
from showdown._engine.card_arrays import card_array
from showdown._engine.cards import Cards
from showdown._engine.ranges import Range

DEFAULT_SAMPLES = 200_000


@dataclass(frozen=True)
class Equity:
    """What a spot is worth. Each tuple has an entry for each player."""

    equities: tuple[float, ...]
    """The expected share of the pot."""
    wins: tuple[float, ...]
    """The chance of taking the whole pot."""
    ties: tuple[float, ...]
    """The chance of splitting it."""
    standard_errors: tuple[float, ...]
    samples: int
    """The number of deals that were sampled, or 0 if the answer is exact."""
    hand_equities: tuple[dict[str, float], ...] = field(repr=False)
    """With `by_hand`, the equity of each hand that can be dealt."""
    hand_frequencies: tuple[dict[str, float], ...] = field(repr=False)
    """With `by_hand`, the chance that the player holds each of those hands."""

    @property
    def standard_error(self) -> float:
        """The largest of `standard_errors`, which is 0 if the answer is exact."""
        return max(self.standard_errors)


def equity(
    players: Iterable[Range | Cards],
    board: Cards = "",
    dead: Cards = "",
    *,
    by_hand: bool = False,
    exact_limit: float | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
    threads: int | None = None,
) -> Equity:
    """The equities of 2 to 9 hands or ranges, on a board of 0, 3, 4 or 5 cards.

    Two players are always counted exactly. More are sampled if the product of their numbers of
    hands is over `exact_limit`: by default 10**5 preflop, 10**7 on the flop and 10**8 later.

    >>> found = equity(["AhKd", "QQ+,AKs"], board="Ks9d2h")
    >>> [round(share, 4) for share in found.equities], found.standard_error
    ([0.5579, 0.4421], 0.0)
    """
    ranges = [_range(seat, player) for seat, player in _numbered(players)]
    method = _method(exact_limit, samples, seed)
    found = _core.equity(ranges, board, dead, bool(by_hand), method, threads)
    hands = found["by_hand"]
    return Equity(
        tuple(found["equities"]),
        tuple(found["wins"]),
        tuple(found["ties"]),
        tuple(found["standard_errors"]),
        found["samples"],
        tuple({hand: share for hand, share, _ in each} for each in hands),
        tuple({hand: frequency for hand, _, frequency in each} for each in hands),
    )


def equity_batch(
    players: Iterable[Range | ArrayLike],
    boards: ArrayLike | None = None,
    *,
    dead: ArrayLike | None = None,
    with_errors: bool = False,
    exact_limit: float | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
    threads: int | None = None,
) -> Any:
    """`equity` for many spots, as an array with a row for each spot and a column for each player.

    Each player is a column of hands, or one range for all rows. Cards are arrays of numbers or
    columns of text, and one text stands for all rows. `with_errors` returns a second array too,
    of each row's largest standard error.

    >>> equity_batch([["AhKd", "7c7d"], "QQ+,AKs"], "Ks9d2h").round(3).tolist()
    [[0.558, 0.442], [0.07, 0.93]]
    """
    seats = [
        _range(seat, each) if isinstance(each, str | Range) else card_array(f"player {seat}", each)
        for seat, each in _numbered(players)
    ]
    shown = [
        np.array(_core.parse_cards(cards or ""), np.uint8)
        if cards is None or isinstance(cards, str)
        else card_array(name, cards)
        for name, cards in (("boards", boards), ("dead", dead))
    ]
    rows = next((len(c) for c in seats + shown if isinstance(c, np.ndarray) and c.ndim == 2), 1)
    boards, dead = (np.broadcast_to(c, (rows, len(c))) if c.ndim == 1 else c for c in shown)
    method = _method(exact_limit, samples, seed)
    found = _core.equity_batch(seats, boards, dead, method, threads)
    equities, errors = found[:, :-1].copy(), found[:, -1]
    if not with_errors and errors.any():
        message = f"some rows were sampled, with standard errors up to {errors.max():.2g}"
        warnings.warn(f"{message}: give with_errors=True to get them", stacklevel=2)
    return (equities, errors.copy()) if with_errors else equities


def _numbered(players: Iterable[Any]) -> Iterable[tuple[int, Any]]:
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise InputError(f"players must be a list, such as ['AhKd', 'QQ+'], not {players!r:.40}")
    return enumerate(players, 1)


def _range(seat: int, player: Range | Cards) -> _core.Range:
    try:
        if isinstance(player, str | Range):
            return Range(player)._engine
        if len(cards := _core.card_names(player)) != 2:
            raise InputError(f"there must be 2 hole cards, not {len(cards)}")
        return _core.Range("".join(cards))
    except InputError as error:
        raise InputError(f"player {seat}: {error}") from None


def _method(exact_limit: float | None, samples: int, seed: int) -> tuple[float | None, int, int]:
    if exact_limit is not None and not (isinstance(exact_limit, Real) and exact_limit >= 0):
        raise InputError(f"exact_limit must be a number from 0 up, not {exact_limit!r:.40}")
    limit = None if exact_limit is None else min(exact_limit, 1e18)
    samples = check_range("samples", samples, 100, 10**12)
    return limit, samples, check_range("seed", seed, 0, MAX_SEED)
