"""The rules that a seat can follow.

A deterministic rule bets when p, the share of winners left, is above a cutoff that may depend on
the last round. A randomised rule bets at a rate that depends on p alone. The solver relies on every
rule being one or the other.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from showdown.count._stakes import Stakes, break_even, compare_share, equilibrium

RULES = ("counter", "equilibrium", "contrarian", "watcher", "follower", "always")
"""The rules of the grid, in the order in which the table `rotate` goes through them."""

SEAT_RULES = (*RULES, "random")
RANDOMISED_RULES = frozenset({"equilibrium", "random"})

# Cutoffs that every p is above, and that none is.
_ALWAYS, _NEVER = Fraction(-1), Fraction(1)


class State(NamedTuple):
    """All that a rule goes by in a round. The cards that are left include this round's."""

    winners: int
    cards: int
    last_bettors: int = 0

    @property
    def p(self) -> float:
        return self.winners / self.cards

    def after(self, winner: bool, bettors: int) -> "State":
        return State(self.winners - winner, self.cards - 1, bettors)


@lru_cache(maxsize=4096)
def cutoff(rule: str, stakes: Stakes, seat: int, last_bettors: int) -> Fraction:
    """The p above which a deterministic rule bets."""
    lone_bet = break_even(stakes, 0)
    match rule:
        case "counter":
            return lone_bet
        case "contrarian":
            return lone_bet / 2 if 2 * last_bettors < stakes.seats else _NEVER
        case "watcher":
            return break_even(stakes, last_bettors)
        case "follower" if last_bettors == 0:
            return lone_bet if seat % 2 == 0 else _NEVER
        case "follower":
            return _ALWAYS if 2 * last_bettors > stakes.seats else _NEVER
        case "always":
            return _ALWAYS
    raise AssertionError(f"{rule!r} is not a deterministic rule")


def bet_chance(rule: str, stakes: Stakes, seat: int, state: State) -> float:
    """The chance that a rule bets in this seat."""
    winners, cards, last_bettors = state
    if rule == "equilibrium":
        return equilibrium(stakes, winners, cards)
    if rule == "random":
        return 0.5
    return float(compare_share(winners, cards, cutoff(rule, stakes, seat, last_bettors)) > 0)
