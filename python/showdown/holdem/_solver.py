"""The whole game's solution: shipped for the default, solved on demand and cached for others."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from showdown import _core
from showdown.holdem._ruleset import DEFAULT, Ruleset, RulesetLike, as_ruleset

Progress: TypeAlias = Callable[[int, int], object]
Table: TypeAlias = tuple[tuple[int, ...], ...]
"""Chip sums by opening, then by action."""

DEFAULT_TABLE = Path(__file__).with_name("default_solution.json")

# By stakes: the ante that a table was solved with, and the table.
_solved: dict[str, tuple[int, Table]] = {}


@dataclass(frozen=True)
class Solution:
    """Exact preflop values, a check being worth the best later play."""

    ev: float
    """The value of a hand under best play, in antes."""
    hands: dict[str, dict[str, float]] = field(repr=False)
    """The value in antes of each action, by starting hand: `hands["AKs"]["raise_4x"]`.

    With a card face up, a key is hole cards and that card, such as "AcKd 2c". It stands for all
    that differ from it only in the names of the suits.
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
    rows, table = openings(rules.dealer_cards_face_up), preflop_table(rules, threads, progress)
    chips = {
        row.name: dict(zip(rules.actions("preflop"), sums, strict=True))
        for row, sums in zip(rows, table, strict=True)
    }
    _, deals = _core.street_and_deals([2, 0, rules.dealer_cards_face_up, 0])
    staked = deals * rules.ante
    best = sum(row.combinations * max(sums) for row, sums in zip(rows, table, strict=True))
    return Solution(
        ev=best / (sum(row.combinations for row in rows) * staked),
        hands={name: {a: c / staked for a, c in sums.items()} for name, sums in chips.items()},
        chips=chips,
        deals=deals,
    )


@functools.cache
def openings(dealer_cards_face_up: int) -> tuple[Opening, ...]:
    """The rows of a solution, in the order of `Spot.opening`."""
    return tuple(map(Opening._make, _core.openings(bool(dealer_cards_face_up))))


def preflop_sums(rules: Ruleset, opening: int, threads: int | None = None) -> list[int]:
    """The chip sums of one opening, by action."""
    ante, table = _stored_or_solved(rules, threads, None)
    return _rescale(table[opening], ante, rules)


def preflop_table(
    rules: Ruleset, threads: int | None = None, progress: Progress | None = None
) -> Table:
    """The chip sums of every opening."""
    ante, table = _stored_or_solved(rules, threads, progress)
    if ante == rules.ante:
        return table
    return tuple(tuple(_rescale(sums, ante, rules)) for sums in table)


def _rescale(sums: tuple[int, ...], ante: int, rules: Ruleset) -> list[int]:
    # Exact, because every payout is a whole number of chips under both antes.
    return [chips * rules.ante // ante for chips in sums]


def _stored_or_solved(
    rules: Ruleset, threads: int | None, progress: Progress | None
) -> tuple[int, Table]:
    if rules._stakes not in _solved:
        path = DEFAULT_TABLE if rules._stakes == DEFAULT._stakes else _cache_path(rules)
        solution = _read(path, rules)
        if solution is None:
            table = _core.solve(rules._engine, threads, progress, bool(rules.dealer_cards_face_up))
            solution = rules.ante, tuple(map(tuple, table))
            _write(path, render_table(rules, solution[1]))
        _solved[rules._stakes] = solution
    return _solved[rules._stakes]


def _cache_path(rules: Ruleset) -> Path:
    import platformdirs  # only other rulesets need it

    folder = os.environ.get("SHOWDOWN_CACHE_DIR") or platformdirs.user_cache_dir("showdown")
    return Path(folder, f"holdem-{_digest([_core.__version__, rules._stakes])}.json")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def render_table(rules: Ruleset, table: Table) -> str:
    """The text of a stored solution. Its checksum ties the sums to the stakes."""
    rows = zip(openings(rules.dealer_cards_face_up), table, strict=True)
    chips = ",\n".join(f'"{row.name}": {list(sums)}' for row, sums in rows)
    checksum = _digest([rules._stakes, rules.ante, table])
    return f'{{"ante": {rules.ante}, "checksum": "{checksum}", "chips": {{\n{chips}\n}}}}\n'


def _read(path: Path, rules: Ruleset) -> tuple[int, Table] | None:
    """A stored solution, or None if it is missing or damaged."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        stored = json.loads(path.read_bytes())
        rows = openings(rules.dealer_cards_face_up)
        table = tuple(tuple(stored["chips"][row.name]) for row in rows)
        if stored["checksum"] == _digest([rules._stakes, stored["ante"], table]):
            return stored["ante"], table
    return None


def _write(path: Path, text: str) -> None:
    # A cache that cannot be written, or that is read half-written, only costs another solve.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
