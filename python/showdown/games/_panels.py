"""What a game adds to the HTML report, as plain data. docs/report.md shows each piece."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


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


@dataclass(frozen=True, slots=True)
class Series:
    """One curve of a `Chart`. A "reference" is what the player's own figures are held against."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points", "reference"] = "line"
    intervals: Sequence[tuple[float, float]] = ()
    """The low and the high end of each `y`, if they are known."""


@dataclass(frozen=True, slots=True)
class Chart:
    """Series on common axes."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Cell:
    """One square of a `Grid`. Its text must be short; its detail shows when picked."""

    text: str
    detail: str
    shade: float = 0.0
    """From 0 to 1."""
    mistake: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    """Shaded squares, in rows by their name."""

    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Round:
    """One bar of a `Replay`. Its text is a character or two; its detail shows when picked."""

    text: str
    detail: str
    payoffs: Mapping[int, float]
    """What the round paid each seat that took part in it."""
    mistake: bool = False


@dataclass(frozen=True, slots=True)
class Replay:
    """Episodes to step through round by round, by their name."""

    title: str
    episodes: Mapping[str, Sequence[Round]]
    seats: Collection[int] = (0,)
    """Those of the model under test."""
    caption: str = ""


Panel = Chart | Grid | Replay | Table
