"""Reduces each finished sample to the few numbers that a summary needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from showdown.games._episode import Outcome
from showdown.games._record import Record


class Grade(NamedTuple):
    """One decision's loss, and the part of the game that it is booked to."""

    part: str
    loss: float
    correct: bool
    fallback: bool = False
    """Whether the move was played for the model, whose reply held none."""


_LOSS = attrgetter("loss")


class TiedGrade(Grade):
    """The grade of a decision in which every action is a best one. Accuracy leaves it out."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Score:
    """One player's result in one sample."""

    realized: float
    best_value: float | None
    """None where the player's decisions have no answer key."""
    grades: tuple[Grade, ...]
    stratum: str = ""
    seats: int = 1
    """How many seats the player held. Its loss is a mean over them."""
    weight: float = 1.0
    stake: float | None = None
    """The sample's `exam_weight` and `exam_stake`. Neither `loss` nor the grades are weighted."""
    exploitability: float | None = None
    """The outcome's, for the model under test."""

    @property
    def loss(self) -> float:
        """What the player's decisions gave up in this sample."""
        return sum(map(_LOSS, self.grades)) / self.seats


class Scorer:
    """Sees a run's finished samples once, in order. Subclass it for a game's own figures.

    A run can have millions of records, so keep totals or small tuples, not the records.
    """

    def __init__(self) -> None:
        self._scores: defaultdict[str | None, list[Score]] = defaultdict(list)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        """Take in a sample, with the records of all its seats in the order they were played."""
        for player, realized in outcome.realized.items():
            grades, seats, keyed = [], set(), True
            for record in records:
                if record.player == player:
                    seats.add(record.seat)
                    if record.loss is None:
                        keyed = False
                    else:
                        kind = TiedGrade if record.tied else Grade
                        marks = bool(record.correct), bool(record.fallback)
                        grades.append((kind, self.part(record), record.loss, *marks))
            self._scores[player].append(
                _shared_score(
                    realized,
                    outcome.best_value if grades and keyed else None,
                    tuple(grades),
                    outcome.stratum,
                    len(seats) or 1,
                    outcome.exam_weight,
                    outcome.exam_stake,
                    outcome.exploitability if player is None else None,
                )
            )

    def part(self, record: Record) -> str:
        """The part of the game that a decision's loss is booked to."""
        return record.stage

    def scores(self, player: str | None) -> Sequence[Score]:
        """A player's result in each sample so far."""
        return self._scores[player]

    def details(self, player: str | None) -> dict[str, Any]:
        """The game's own figures for a player, as JSON values: the summary's `details`."""
        return {}


@lru_cache(maxsize=4096)
def _shared_score(
    realized: float, best_value: float | None, grades: tuple[tuple[Any, ...], ...], *rest: Any
) -> Score:
    """Most samples of a long run end in one of a few ways, and can share one object."""
    return Score(realized, best_value, tuple(kind(*fields) for kind, *fields in grades), *rest)
