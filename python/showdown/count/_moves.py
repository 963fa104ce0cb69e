"""One player's moves over a run, as columns, and what each of them cost."""

from __future__ import annotations

import math
from array import array
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from showdown.count._stakes import Stakes, bet_value, equilibria

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# How far above its mean, in standard deviations, chance is allowed to spread the measured rates.
_CHANCE_MARGIN = 3


class Move(NamedTuple):
    """NaN stands for what is absent."""

    shoe: int
    seat: int
    winners: int
    cards: int
    bet: bool
    forced: float
    """1 or 0 where a bet or a pass is right whatever the others do."""
    other_bettors: int
    expected_rule_bettors: float
    loss: float
    said_p: float
    said_bettors: float


@dataclass(frozen=True)
class Graded:
    """Each array has one entry for each move, in the order of shoe, round and seat."""

    shoe: NDArray[np.intp]
    p: Floats
    bet: Floats
    equilibrium_rate: Floats
    other_bettors: Floats
    expected_bettors: Floats
    said_p: Floats
    said_bettors: Floats
    loss: Floats
    about_cards: Flags
    """Whether the move is booked to the cards, and not to the room."""
    best_in_round: Floats
    """What the better move earns in its round alone. Only estimates use it."""


class MoveLog:
    """Eight bytes a field, since a run can have millions of moves."""

    def __init__(self) -> None:
        self._fields = array("d")

    def append(self, move: Move) -> None:
        self._fields.extend(move)

    def grade(self, stakes: Stakes, *, exact: bool) -> Graded:
        table = np.array(self._fields).reshape(-1, len(Move._fields))
        column = dict(zip(Move._fields, table.T, strict=True))
        p, bet, others = column["winners"] / column["cards"], column["bet"], column["other_bettors"]
        balanced = equilibria(stakes, column["winners"].astype(int), column["cards"].astype(int))
        if exact:
            expected, loss = column["expected_rule_bettors"], column["loss"]
            best = np.full_like(p, math.nan)
        else:
            rate = np.empty_like(p)
            for seat in np.unique(column["seat"]):
                own = column["seat"] == seat
                rate[own] = measured_rates(p[own], others[own], balanced[own], stakes.seats - 1)
            value = bet_value(stakes, p, rate)
            value[np.abs(value) <= stakes.tie] = 0
            expected, best = rate * (stakes.seats - 1), np.maximum(value, 0)
            loss = best - bet * value
        # The forced move can still lose, when the other would have steered the table. That loss
        # is the room's.
        about_cards = ~np.isnan(column["forced"]) & ((bet != column["forced"]) | (loss == 0))
        return Graded(
            shoe=column["shoe"].astype(np.intp),
            p=p,
            bet=bet,
            equilibrium_rate=balanced,
            other_bettors=others,
            expected_bettors=expected,
            said_p=column["said_p"],
            said_bettors=column["said_bettors"],
            loss=loss,
            about_cards=about_cards,
            best_in_round=best,
        )


def measured_rates(p: Floats, other_bettors: Floats, balanced: Floats, others: int) -> Floats:
    """For each of one seat's moves, the other seats' bet rate over all the rounds at its p.

    Chance alone moves a measured rate off the equilibrium rate, `balanced`, and the best reply to
    that noise would look like a profit that the seat had missed. So the gaps are shrunk by the
    share of their squares that chance explains, as James and Stein do. Seats that never randomise
    leave nothing to chance, and their rates stay as measured.
    """
    _, first, cell, rounds = np.unique(
        p, return_index=True, return_inverse=True, return_counts=True
    )
    moves, target = rounds * others, balanced[first]
    rate = np.bincount(cell, other_bettors) / moves
    # Elsewhere the better move is the same at any rate, so noise favours neither.
    open_cells = (target > 0) & (target < 1)
    variance = np.where(
        moves > 1, rate * (1 - rate) * moves / np.maximum(moves - 1, 1), target * (1 - target)
    )[open_cells]
    by_chance = variance.sum() + _CHANCE_MARGIN * math.sqrt(2 * (variance**2).sum())
    seen = (moves * (rate - target) ** 2)[open_cells].sum()
    kept = 1 - by_chance / seen if seen > by_chance else 0.0
    shrunk: Floats = np.where(open_cells, target + kept * (rate - target), rate)
    return shrunk[cell]
