"""The Count's answer keys, as public functions that check what they are given."""

from fractions import Fraction
from numbers import Real

from showdown._base.errors import InputError
from showdown._base.validation import validated
from showdown.count._options import CountOptions
from showdown.count._rules import RULES
from showdown.count._solver import Position, takes
from showdown.count._stakes import bet_value, equilibrium
from showdown.games import Progress

Grid = dict[str, dict[str, float]]


def solo_value(p: float | Fraction, *, pot: float = 6, loss: float = 2) -> float:
    """The value of a bet that nobody shares, when `p` of the cards left are winners.

    >>> solo_value(0.5)
    2.0
    """
    return crowded_value(p, 0, pot=pot, loss=loss)


def crowded_value(
    p: float | Fraction, q: float | Fraction, *, seats: int = 6, pot: float = 6, loss: float = 2
) -> float:
    """The value of a bet when each other seat bets with chance `q`.

    >>> crowded_value(0.5, 1)
    -0.5
    """
    stakes = _checked_options(seats=seats, pot=pot, loss=loss).stakes
    return float(bet_value(stakes, _checked_chance("p", p), _checked_chance("q", q)))


def equilibrium_rate(
    p: float | Fraction, *, seats: int = 6, pot: float = 6, loss: float = 2
) -> float:
    """The chance of betting at which a bet is worth nothing if every seat uses it.

    It is 0 where even a lone bet loses, and 1 where a bet wins even if everyone shares it.

    >>> [round(equilibrium_rate(p), 4) for p in (0.2, 0.5, 0.7)]
    [0.0, 0.4913, 1.0]
    """
    stakes = _checked_options(seats=seats, pot=pot, loss=loss).stakes
    # The float 2/3 is meant as two thirds, which is exactly where the rate reaches 1.
    share = Fraction(_checked_chance("p", p)).limit_denominator(10**12)
    return equilibrium(stakes, share.numerator, share.denominator)


def solve(
    *, seats: int = 6, winners: int = 10, losers: int = 10, pot: float = 6, loss: float = 2
) -> Grid:
    """The exact mean chips won in a shoe, as `grid[your rule][the other seats' rule]`.

    >>> grid = solve()
    >>> round(grid["counter"]["counter"], 2), round(grid["best_reply"]["follower"], 2)
    (-7.35, 39.97)
    """
    return grid(_checked_options(seats=seats, winners=winners, losers=losers, pot=pot, loss=loss))


def grid(options: CountOptions, progress: Progress | None = None) -> Grid:
    """`solve` for these options. If their table of bots is not among `RULES`, it adds a column."""
    stakes, others = options.stakes, options.seats - 1
    tables = {r: Position(stakes, options.winners, options.losers, (r,) * others) for r in RULES}
    if options.exact:
        tables[options.seating(0).name] = options.position(0)
    rows: Grid = {}
    for done, (table, position) in enumerate(tables.items(), start=1):
        for rule, take in takes(position).items():
            rows.setdefault(rule, {})[table] = take
        if progress:
            progress(done, len(tables))
    return rows


def _checked_options(**given: object) -> CountOptions:
    return validated(CountOptions, given, "count")


def _checked_chance(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)
