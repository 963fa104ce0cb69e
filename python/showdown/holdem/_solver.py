"""The whole game's solution: shipped for the default, solved on demand and cached for others."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from showdown import _core
from showdown.holdem._ruleset import DEFAULT, Ruleset, RulesetLike, as_ruleset

Progress: TypeAlias = Callable[[int, int], object]
Table: TypeAlias = tuple[tuple[int, ...], ...]
"""Chip sums by starting hand, then by action."""

DEFAULT_TABLE = Path(__file__).with_name("default_solution.json")
PREFLOP_DEALS = _core.DEALS[0]

# By stakes: the ante that a table was solved with, and the table.
_solved: dict[str, tuple[int, Table]] = {}


@dataclass(frozen=True)
class Solution:
    """Exact preflop values, a check being worth the best later play."""

    ev: float
    """The value of a hand under best play, in antes."""
    hands: dict[str, dict[str, float]] = field(repr=False)
    """The value in antes of each action, by starting hand: `hands["AKs"]["raise_4x"]`."""
    chips: dict[str, dict[str, int]] = field(repr=False)
    """The same as net chips, summed over `deals` deals."""
    deals: int = field(repr=False)


def solve(
    ruleset: RulesetLike = None, *, threads: int | None = None, progress: Progress | None = None
) -> Solution:
    """Solve the game. `progress(done, total)` is called only if no stored solution serves."""
    rules = as_ruleset(ruleset)
    ante, table = _stored_or_solved(rules, threads, progress)
    chips = {
        name: dict(zip(rules.actions("preflop"), _rescale(sums, ante, rules), strict=True))
        for (name, _), sums in zip(_core.STARTING_HANDS, table, strict=True)
    }
    staked = PREFLOP_DEALS * rules.ante
    best = sum(count * max(chips[name].values()) for name, count in _core.STARTING_HANDS)
    return Solution(
        ev=best / (1326 * staked),
        hands={name: {a: c / staked for a, c in sums.items()} for name, sums in chips.items()},
        chips=chips,
        deals=PREFLOP_DEALS,
    )


def preflop_sums(rules: Ruleset, starting_hand: int, threads: int | None = None) -> list[int]:
    """The chip sums of one starting hand, by action."""
    ante, table = _stored_or_solved(rules, threads, None)
    return _rescale(table[starting_hand], ante, rules)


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
            solution = rules.ante, tuple(map(tuple, _core.solve(rules._engine, threads, progress)))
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
    rows = zip(_core.STARTING_HANDS, table, strict=True)
    chips = ",\n".join(f'"{name}": {list(sums)}' for (name, _), sums in rows)
    checksum = _digest([rules._stakes, rules.ante, table])
    return f'{{"ante": {rules.ante}, "checksum": "{checksum}", "chips": {{\n{chips}\n}}}}\n'


def _read(path: Path, rules: Ruleset) -> tuple[int, Table] | None:
    """A stored solution, or None if it is missing or damaged."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        stored = json.loads(path.read_bytes())
        table = tuple(tuple(stored["chips"][name]) for name, _ in _core.STARTING_HANDS)
        if stored["checksum"] == _digest([rules._stakes, stored["ante"], table]):
            return stored["ante"], table
    return None


def _write(path: Path, text: str) -> None:
    # A cache that cannot be written, or that is read half-written, only costs another solve.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
