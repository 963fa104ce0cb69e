"""What a game adds to the HTML report, as plain data. docs/report.md shows each piece."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from showdown.games._episode import Outcome
from showdown.games._record import Record
from showdown.games._table import Table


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


class Reporter:
    """Sees a run's finished samples once, in order. Subclass it for a game's own panels.

    A run can have millions of records, so keep totals or a few examples, not the records.
    """

    title: ClassVar[str | None] = None
    """The game's name in running text."""
    part_name: ClassVar[str] = "stage"
    """What one of the scorer's parts is called."""
    label_name: ClassVar[str] = "situation"
    """What one of the game's labels is called."""
    mistake_kinds: ClassVar[Mapping[str, str]] = {}
    """What each answer of `mistake_kind` means. These are listed even if they never came up."""
    chips_per_unit: float | None = None
    """Set it to chart the winnings in chips, where the game's unit is something else."""

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        """Take in a sample, with the records of all its seats in the order they were played."""

    def mistake_kind(self, record: Record) -> str:
        """How a wrong action that the player chose was wrong. Fallbacks are counted apart.

        The record is of the sample that was added last.
        """
        return f"{record.action} instead of {' or '.join(record.best_actions or ())}"

    def cards(self, observation: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        """The cards to draw beside a decision, in named groups: `{"Hand": ["Ah", "Kd"]}`."""
        return {}

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        """The game's own panels, given the summary's `details`. `Game.tables` follow them."""
        return ()
