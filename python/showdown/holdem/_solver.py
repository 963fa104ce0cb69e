"""The whole game's solution: shipped for the default, solved on demand and cached for others."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from math import comb
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.cache import DiskCache
from showdown.holdem._ruleset import DEFAULT, Ruleset, RulesetLike, as_ruleset

Progress: TypeAlias = Callable[[int, int], object]
SolvedRows: TypeAlias = NDArray[np.int64]
"""A row for each of `openings`: each action's chips in the ruleset's `_chip_unit`, then the four
counts of `Outcomes`. The row of an opening with a removed card is all zeros."""

DEFAULT_TABLE = Path(__file__).with_name("default_solution.json")
_OUTCOMES = 4
_TABLES_IN_MEMORY = 400  # of at most 500 kB each

_CACHE = DiskCache("holdem", max_bytes=50_000_000)
_solved: dict[str, SolvedRows] = {}


@dataclass(frozen=True)
class Solution:
    """Exact preflop values, a check being worth the best later play."""

    ev: float
    """The value of a hand under best play, in antes."""
    hands: dict[str, dict[str, float]] = field(repr=False)
    """The value in antes of each action, by starting hand: `hands["AKs"]["raise_4x"]`.

    With a card face up, a key is hole cards and that card, such as "AcKd 2c". It stands for all
    that differ from it only in the names of the suits. Hands of a removed rank are left out.
    """
    chips: dict[str, dict[str, int]] = field(repr=False)
    """The same as net chips, summed over `deals` deals."""
    deals: int = field(repr=False)


class Opening(NamedTuple):
    """A row of a solution: what is seen before the flop, up to the names of the suits."""

    name: str
    starting_hand: str
    combinations: int


def solve(
    ruleset: RulesetLike = None, *, threads: int | None = None, progress: Progress | None = None
) -> Solution:
    """Solve the game. `progress(done, total)` is called only if no stored solution serves.

    >>> round(solve().ev, 6)
    -0.02185
    """
    rules = as_ruleset(ruleset)
    rows = zip(
        openings(rules.dealer_cards_face_up),
        preflop_chips(rules, threads, progress).tolist(),
        preflop_outcomes(rules).sum(axis=1),
        strict=True,
    )
    actions, deals = rules.actions("preflop"), _preflop_deals(rules)
    chips = {row.name: dict(zip(actions, sums, strict=True)) for row, sums, dealt in rows if dealt}
    staked = deals * rules.ante
    hands = {name: {a: c / staked for a, c in sums.items()} for name, sums in chips.items()}
    return Solution(game_value(rules), hands, chips, deals)


@functools.lru_cache(maxsize=_TABLES_IN_MEMORY)
def game_value(rules: Ruleset) -> float:
    """`solve(rules).ev`, without the time that it takes to name every row."""
    best, shown = preflop_chips(rules).max(axis=1), rules.dealer_cards_face_up
    rows = zip(openings(shown), best.tolist(), strict=True)
    chips: int = sum(row.combinations * sums for row, sums in rows)
    combinations = comb(rules.deck_size, 2) * comb(rules.deck_size - 2, shown)
    return chips / (combinations * _preflop_deals(rules) * rules.ante)


@functools.cache
def openings(dealer_cards_face_up: int) -> tuple[Opening, ...]:
    """The rows of a solution, in the order of `Spot.opening`."""
    return tuple(map(Opening._make, _core.openings(bool(dealer_cards_face_up))))


def preflop_sums(rules: Ruleset, opening: int) -> list[int]:
    """The chip sums of one opening, by action."""
    return [rules._chip_unit * units for units in _table(rules)[opening, :-_OUTCOMES].tolist()]


def preflop_chips(
    rules: Ruleset, threads: int | None = None, progress: Progress | None = None
) -> NDArray[np.int64]:
    """The chip sums of every opening."""
    return rules._chip_unit * _table(rules, threads, progress)[:, :-_OUTCOMES]


def preflop_outcomes(rules: Ruleset, threads: int | None = None) -> NDArray[np.int64]:
    """The wins, ties, losses and qualifying dealers of every opening."""
    return _table(rules, threads)[:, -_OUTCOMES:]


def solve_table(
    rules: Ruleset, threads: int | None = None, progress: Progress | None = None
) -> SolvedRows:
    """Solve the game, whatever is stored."""
    face_up = bool(rules.dealer_cards_face_up)
    numbers = _core.solve(rules._engine, rules._deck, face_up, threads, progress)
    table = np.array(numbers, np.int64).reshape(len(openings(rules.dealer_cards_face_up)), -1)
    table[:, :-_OUTCOMES] //= rules._chip_unit
    return table


def _preflop_deals(rules: Ruleset) -> int:
    return _core.street_and_deals([2, 0, rules.dealer_cards_face_up, 0], rules._deck)[1]


def _table(
    rules: Ruleset, threads: int | None = None, progress: Progress | None = None
) -> SolvedRows:
    key = rules._values_key
    if (table := _solved.get(key)) is not None:
        return table
    if key == DEFAULT._values_key:
        table = np.array([*json.loads(DEFAULT_TABLE.read_bytes()).values()], np.int64)
    elif stored := _CACHE.read(name := f"{_core.__version__} {key}"):
        table = np.frombuffer(stored, "<i8").reshape(len(openings(rules.dealer_cards_face_up)), -1)
    else:
        table = solve_table(rules, threads, progress)
        _CACHE.write({name: table.astype("<i8").tobytes()})
    for oldest in list(_solved)[:-_TABLES_IN_MEMORY]:
        _solved.pop(oldest, None)
    _solved[key] = table
    return table
