"""Reduces each finished sample to the few numbers that a summary needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from showdown._base.statistics import Grade, Score
from showdown.games._episode import Outcome
from showdown.games._record import Record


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
                        marks = bool(record.correct), bool(record.fallback), record.tied
                        grades.append(Grade(self.part(record), record.loss, *marks))
            self._scores[player].append(
                Score(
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
