"""Turns a run's finished samples into scores, and into a game's own figures and panels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from showdown._base.statistics import Grade, Score
from showdown.games._episode import Outcome
from showdown.games._panels import Panel, Table
from showdown.games._record import Record


class Analysis:
    """Sees a run's finished samples once, in order. Subclass it for a game's own figures.

    A run can have millions of records, so keep totals or a few examples, not the records.
    """

    def __init__(self) -> None:
        self._scores: defaultdict[str | None, list[Score]] = defaultdict(list)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        """Take in a sample, with the records of all its seats in the order they were played."""
        for player, realized in outcome.realized.items():
            own = [record for record in records if record.player == player]
            grades = tuple(
                Grade(self.part(r), r.loss, bool(r.correct), bool(r.fallback), r.tied)
                for r in own
                if r.loss is not None
            )
            self._scores[player].append(
                Score(
                    realized=realized,
                    best_value=outcome.best_value if own and len(grades) == len(own) else None,
                    grades=grades,
                    stratum=outcome.stratum,
                    seats=len({record.seat for record in own}) or 1,
                    weight=outcome.exam_weight,
                    stake=outcome.exam_stake,
                    exploitability=outcome.exploitability if player is None else None,
                    group=outcome.group,
                )
            )

    def scores(self, player: str | None) -> Sequence[Score]:
        """A player's result in each sample so far."""
        return self._scores[player]

    def part(self, record: Record) -> str:
        """The part of the game that the loss of a decision in the latest sample is booked to."""
        return record.stage

    def mistake_kind(self, record: Record) -> str:
        """How a wrong action in the latest sample was wrong. Fallbacks are counted apart."""
        return f"{record.action} instead of {' or '.join(record.best_actions or ())}"

    def details(self, player: str | None) -> dict[str, Any]:
        """The game's own figures for a player, as JSON values: the summary's `details`."""
        return {}

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        """Those figures, laid out for the terminal and the report."""
        return ()

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        """What the report shows before the tables. Not called before a sample has finished."""
        return ()
