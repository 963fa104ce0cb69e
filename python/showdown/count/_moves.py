"""One player's moves over a run, as columns, and what each of them cost."""

import math
from array import array
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from showdown.count._stakes import Floats, Stakes, bet_value, dominant_move, equilibria
from showdown.games import Record

Flags = NDArray[np.bool_]

CARDS, ROOM = "cards", "room"
MISTAKE_KINDS = {
    "cards: bad bet": "bet where even a lone bet loses",
    "cards: missed bet": "passed where even a crowded bet wins",
    "room: bad bet": "bet where this table favours a pass",
    "room: missed bet": "passed where this table favours a bet",
}

# Gaps between measured and equilibrium rates count as noise up to this many standard deviations
# above what chance gives on average.
_NOISE_DEVIATIONS = 3


class Move(NamedTuple):
    """One bet or pass. Every field is stored as a float, and NaN means that it is absent."""

    shoe: int
    seat: int
    winners: int
    cards: int
    bet: bool
    dominant: float
    """1 if a bet is right whatever the others do, and 0 if a pass is."""
    other_bettors: int
    expected_rule_bettors: float
    loss: float
    tied: bool
    stated_p: float
    stated_bettors: float


@dataclass(frozen=True)
class GradedMoves:
    """Each array has one entry for each move, in the order of shoe, round and seat."""

    shoe: NDArray[np.intp]
    p: Floats
    bet: Floats
    equilibrium_rate: Floats
    other_bettors: Floats
    expected_bettors: Floats
    stated_p: Floats
    stated_bettors: Floats
    loss: Floats
    tied: Flags
    about_cards: Flags
    """Whether the move counts towards the card loss. Otherwise it counts towards the room loss."""
    best_in_round: Floats
    """What the better move earns in its round alone. Only estimates use it."""


class MoveLog:
    """Moves in one flat array of floats, since a run can have millions of them."""

    def __init__(self) -> None:
        self._fields = array("d")

    def append(self, move: Move) -> None:
        self._fields.extend(move)

    def grade(self, stakes: Stakes, *, exact: bool) -> GradedMoves:
        table = np.array(self._fields).reshape(-1, len(Move._fields))
        column = dict(zip(Move._fields, table.T, strict=True))
        p, bet, others = column["winners"] / column["cards"], column["bet"], column["other_bettors"]
        equilibrium = equilibria(stakes, column["winners"].astype(int), column["cards"].astype(int))
        if exact:
            expected, loss = column["expected_rule_bettors"], column["loss"]
            best, tied = np.full_like(p, math.nan), column["tied"] == 1
        else:
            rate = np.empty_like(p)
            for seat in np.unique(column["seat"]):
                own = column["seat"] == seat
                rate[own] = measured_rates(p[own], others[own], equilibrium[own], stakes.seats - 1)
            value = bet_value(stakes, p, rate)
            value[np.abs(value) <= stakes.tie] = 0
            expected, best = rate * (stakes.seats - 1), np.maximum(value, 0)
            loss, tied = best - bet * value, value == 0
        return GradedMoves(
            shoe=column["shoe"].astype(np.intp),
            p=p,
            bet=bet,
            equilibrium_rate=equilibrium,
            other_bettors=others,
            expected_bettors=expected,
            stated_p=column["stated_p"],
            stated_bettors=column["stated_bettors"],
            loss=loss,
            tied=tied,
            about_cards=_is_about_cards(column["dominant"], bet, loss),
            best_in_round=best,
        )


def skill_tested(stakes: Stakes, winners: int, cards: int, record: Record) -> str:
    """Whether a move's loss is card loss or room loss."""
    dominant = np.float64(dominant_move(stakes, winners, cards))
    return CARDS if _is_about_cards(dominant, record.action == "bet", record.loss) else ROOM


def _is_about_cards(dominant: Any, bet: Any, loss: Any) -> Any:
    """For one move, or for arrays of them.

    The dominant move can still lose over the shoe, if the other would have changed what the table
    does next. That counts as room loss.
    """
    return ~np.isnan(dominant) & ((bet != dominant) | (loss == 0))


def measured_rates(
    p: Floats, other_bettors: Floats, equilibrium: Floats, other_seats: int
) -> Floats:
    """For each of one seat's moves, the other seats' bet rate over all the rounds at its p.

    Chance alone moves a measured rate off the equilibrium rate, and the best reply to that noise
    would look like a profit that the seat had missed. So the gaps are shrunk by the share of their
    squares that chance explains, as in the James-Stein estimator. Seats that never randomise leave
    nothing to chance, and their rates stay as measured.
    """
    _, first, p_group, rounds = np.unique(
        p, return_index=True, return_inverse=True, return_counts=True
    )
    moves, target = rounds * other_seats, equilibrium[first]
    rate = np.bincount(p_group, other_bettors) / moves
    # Where the equilibrium is 0 or 1, one move is better at any rate, so noise is harmless.
    is_mixed = (target > 0) & (target < 1)
    variance = np.where(
        moves > 1, rate * (1 - rate) * moves / np.maximum(moves - 1, 1), target * (1 - target)
    )[is_mixed]
    by_chance = variance.sum() + _NOISE_DEVIATIONS * math.sqrt(2 * (variance**2).sum())
    squared_gaps = (moves * (rate - target) ** 2)[is_mixed].sum()
    share_kept = 1 - by_chance / squared_gaps if squared_gaps > by_chance else 0.0
    shrunk: Floats = np.where(is_mixed, target + share_kept * (rate - target), rate)
    return shrunk[p_group]
