"""The Count's answer keys, as public functions that check what they are given."""

from __future__ import annotations

from fractions import Fraction
from numbers import Real

from showdown._errors import InputError
from showdown._validation import validated
from showdown.count._options import CountOptions
from showdown.count._rules import RULES
from showdown.count._solver import takes
from showdown.count._stakes import bet_value, equilibrium
from showdown.games import Progress

Grid = dict[str, dict[str, float]]


def solo_value(p: float | Fraction, *, pot: float = 6, loss: float = 2) -> float:
    """The value of a bet that nobody shares, when `p` of the cards left are winners."""
    return crowded_value(p, 0, pot=pot, loss=loss)


def crowded_value(
    p: float | Fraction, q: float | Fraction, *, seats: int = 6, pot: float = 6, loss: float = 2
) -> float:
    """The value of a bet when each other seat bets with chance `q`."""
    stakes = _options(seats=seats, pot=pot, loss=loss).stakes
    return float(bet_value(stakes, _chance("p", p), _chance("q", q)))


def equilibrium_rate(
    p: float | Fraction, *, seats: int = 6, pot: float = 6, loss: float = 2
) -> float:
    """The chance of betting at which a bet is worth nothing if every seat uses it, in [0, 1]."""
    stakes = _options(seats=seats, pot=pot, loss=loss).stakes
    # The float 2/3 is meant as two thirds, which is exactly where the rate reaches 1.
    share = Fraction(_chance("p", p)).limit_denominator(10**12)
    return equilibrium(stakes, share.numerator, share.denominator)


def solve(
    *, seats: int = 6, winners: int = 10, losers: int = 10, pot: float = 6, loss: float = 2
) -> Grid:
    """The exact mean take per shoe, as `grid[your rule][table rule]`, with a row `best_reply`."""
    return grid(_options(seats=seats, winners=winners, losers=losers, pot=pot, loss=loss))


def grid(options: CountOptions, progress: Progress | None = None) -> Grid:
    """A table of rules that is not one of the six gets a column of its own."""
    tables = {rule: (rule,) * (options.seats - 1) for rule in RULES}
    if options.exact:
        seating = options.seating(0)
        tables[seating.name] = tuple(seating.rules.values())
    rows: Grid = {}
    for done, (table, others) in enumerate(tables.items(), start=1):
        for rule, take in takes(options.position(others)).items():
            rows.setdefault(rule, {})[table] = take
        if progress:
            progress(done, len(tables))
    return rows


def _options(**given: object) -> CountOptions:
    return validated(CountOptions, given, "count")


def _chance(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)
