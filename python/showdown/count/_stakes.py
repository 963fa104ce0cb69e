"""What a bet is worth in one round.

Throughout, `p` is the share of winners among the cards left, and `q` is the chance that each other
seat bets. Whether `p` is past a break-even point is decided in fractions, never in floats.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Stakes(NamedTuple):
    """The options that decide what a bet is worth."""

    seats: int
    pot: float
    loss: float

    @property
    def tie_tolerance(self) -> float:
        """Two values this close count as equal: they differ only by rounding."""
        return 1e-11 * (self.pot + self.loss)


def pot_share(q: Any, seats: int) -> Any:
    """A bettor's expected share of the pot when each other seat bets with chance `q`.

    This is (1 - (1-q)^n) / (n q) for n seats, summed as a geometric series to avoid 0 / 0.
    `q` is a fraction, a float or an array, and the result is of the same kind.
    """
    total = q * 0
    for _ in range(seats):
        total = total * (1 - q) + 1
    return total / seats


def bet_value(stakes: Stakes, p: Any, q: Any) -> Any:
    """A bet's value in its round alone. `p` and `q` are floats or arrays."""
    return p * stakes.pot * pot_share(q, stakes.seats) - (1 - p) * stakes.loss


@lru_cache(maxsize=1024)
def break_even(stakes: Stakes, bettors: int) -> Fraction:
    """The p at which a bet is worth nothing, if each other seat bets with chance bettors/seats."""
    # Through text, so that a loss of 0.1 is one tenth and not the nearest binary fraction.
    pot, loss = Fraction(str(stakes.pot)), Fraction(str(stakes.loss))
    share: Fraction = pot_share(Fraction(bettors, stakes.seats), stakes.seats)
    return loss / (pot * share + loss)


def compare_share(winners: int, cards: int, p: Fraction) -> int:
    """Positive if winners/cards is above `p`, zero if it is equal, and negative if below."""
    return winners * p.denominator - cards * p.numerator


def dominant_move(stakes: Stakes, winners: int, cards: int) -> bool | None:
    """True if a bet gains in this round whatever the others do, False if it loses, else None."""
    if compare_share(winners, cards, break_even(stakes, 0)) < 0:
        return False
    if compare_share(winners, cards, break_even(stakes, stakes.seats)) > 0:
        return True
    return None


@lru_cache(maxsize=2**17)
def equilibrium(stakes: Stakes, winners: int, cards: int) -> float:
    """The symmetric equilibrium rate at p = winners/cards."""
    if compare_share(winners, cards, break_even(stakes, 0)) <= 0:
        return 0.0
    if compare_share(winners, cards, break_even(stakes, stakes.seats)) >= 0:
        return 1.0
    # With r = 1 - q, solve 1 + r + ... + r^(n-1) = target. The sum is convex, so Newton's steps
    # fall straight to the root. They use only + - * /, so every machine gets the same bits.
    target = stakes.seats * (cards - winners) * stakes.loss / (winners * stakes.pot)
    r = 1.0
    while True:
        total = slope = 0.0
        for _ in range(stakes.seats):
            total, slope = total * r + 1, slope * r + total
        lower = max(0.0, r - (total - target) / slope)
        if lower >= r:
            return 1 - r
        r = lower
