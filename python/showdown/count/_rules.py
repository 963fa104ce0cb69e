"""The rules that a seat can follow.

A sure rule bets when p is above a cutoff, which may depend on the last round. A chance rule bets
at a rate that depends on p alone. The solver relies on every rule being one or the other.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from showdown.count._stakes import Stakes, break_even, compare, equilibrium

RULES = ("counter", "equilibrium", "contrarian", "watcher", "follower", "always")
"""The rules of the grid, in the order in which the table `rotate` goes through them."""

SEAT_RULES = (*RULES, "random")
CHANCE_RULES = frozenset({"equilibrium", "random"})

_ALWAYS, _NEVER = Fraction(-1), Fraction(1)


@lru_cache(maxsize=4096)
def cutoff(rule: str, stakes: Stakes, seat: int, last_bettors: int) -> Fraction:
    """The p above which a sure rule bets."""
    alone = break_even(stakes, 0)
    match rule:
        case "counter":
            return alone
        case "contrarian":
            return alone / 2 if 2 * last_bettors < stakes.seats else _NEVER
        case "watcher":
            return break_even(stakes, last_bettors)
        case "follower" if last_bettors == 0:
            return alone if seat % 2 == 0 else _NEVER
        case "follower":
            return _ALWAYS if 2 * last_bettors > stakes.seats else _NEVER
        case "always":
            return _ALWAYS
    raise AssertionError(f"{rule!r} is not a sure rule")


def bet_chance(
    rule: str, stakes: Stakes, seat: int, winners: int, cards: int, last_bettors: int
) -> float:
    """The chance that a rule bets, with `winners` among the `cards` that are left."""
    if rule == "equilibrium":
        return equilibrium(stakes, winners, cards)
    if rule == "random":
        return 0.5
    return float(compare(winners, cards, cutoff(rule, stakes, seat, last_bettors)) > 0)
