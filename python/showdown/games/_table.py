"""A table of results as plain data, so that a game need not know where it is shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    """Rows under column names. Text is always shown as text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]
    digits: int = 4
    """Decimal places for floats."""
    coloured: bool = False
    """Whether floats are coloured by their sign and size."""
    caption: str = ""
