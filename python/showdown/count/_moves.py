"""One player's moves over a run, as columns, and what each of them cost."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from showdown.count._rules import State
from showdown.count._stakes import Floats, Stakes, bet_value, dominant_move, equilibrium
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
    expected_bettors: float
    loss: float
    tied: bool
    stated_p: float
    stated_bettors: float


class GradedMoves:
    """Each array has one entry for each move, in the order of shoe, round and seat."""

    def __init__(self, fields: Sequence[float], stakes: Stakes, *, exact: bool) -> None:
        """`fields` are those of each `Move`, end to end, since a run can have millions."""
        column = dict(zip(Move._fields, np.reshape(fields, (-1, len(Move._fields))).T, strict=True))
        winners, cards = column["winners"].astype(int), column["cards"].astype(int)
        self.shoe, self.p, self.bet = column["shoe"].astype(np.intp), winners / cards, column["bet"]
        self.stated_p, self.stated_bettors = column["stated_p"], column["stated_bettors"]
        self.other_bettors = column["other_bettors"]
        states = zip(winners.tolist(), cards.tolist(), strict=True)
        self.equilibrium_rate = np.array([equilibrium(stakes, *state) for state in states])
        if exact:
            self.expected_bettors, self.loss = column["expected_bettors"], column["loss"]
            self.tied = column["tied"] == 1
            self.best_in_round = np.full_like(self.p, math.nan)
            """What the better move earns in its round alone. Only estimates use it."""
        else:
            self._estimate(column["seat"], stakes)
        self.about_cards: Flags = _is_about_cards(column["dominant"], self.bet, self.loss)
        """Whether the move counts towards the card loss, and not the room loss."""

    def _estimate(self, seats: Floats, stakes: Stakes) -> None:
        """With no exact key, a move is valued against the rate at which the others did bet."""
        rate, others = np.empty_like(self.p), stakes.seats - 1
        for own in (seats == seat for seat in np.unique(seats)):
            rate[own] = _measured_rates(
                self.p[own], self.other_bettors[own], self.equilibrium_rate[own], others
            )
        value = bet_value(stakes, self.p, rate)
        value[np.abs(value) <= stakes.tie_tolerance] = 0
        self.expected_bettors, self.best_in_round = rate * others, np.maximum(value, 0)
        self.loss, self.tied = self.best_in_round - self.bet * value, value == 0


def skill_tested(stakes: Stakes, state: State, record: Record) -> str:
    """Whether a move's loss is card loss or room loss."""
    dominant = np.float64(dominant_move(stakes, state.winners, state.cards))
    return CARDS if _is_about_cards(dominant, record.action == "bet", record.loss) else ROOM


def _is_about_cards(dominant: Any, bet: Any, loss: Any) -> Any:
    """For one move, or for arrays of them.

    The dominant move can still lose over the shoe, if the other would have changed what the table
    does next. That counts as room loss.
    """
    return ~np.isnan(dominant) & ((bet != dominant) | (loss == 0))


def _measured_rates(
    p: Floats, other_bettors: Floats, equilibria: Floats, other_seats: int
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
    moves, target = rounds * other_seats, equilibria[first]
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
