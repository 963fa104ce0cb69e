"""Poker in the report: its cards, and the loss by street and action."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from showdown.games import Cell, Grid, Outcome, Panel, Record, Reporter, Table
from showdown.nolimit._hand import ACTIONS
from showdown.nolimit._options import STREETS

_UNREAD = "no action"


class PokerReporter(Reporter):
    title = "No-limit poker"
    part_name = "street"
    label_name = "holding"

    def __init__(self) -> None:
        self._played: Counter[tuple[str, str]] = Counter()
        self._best: Counter[str] = Counter()
        self._lost: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._weighted: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        for record in records:
            if record.player is None:
                choice = record.stage, record.action or _UNREAD
                self._played[choice] += 1
                if record.loss is not None:
                    self._lost[choice] += record.loss
                    self._weighted[choice] += outcome.exam_weight * record.loss
                    self._best.update(record.best_actions or ())

    def mistake_kind(self, record: Record) -> str:
        # Several actions can count as right, and naming the first keeps the kinds few.
        return f"{record.action} instead of {next(iter(record.best_actions or ()))}"

    def cards(self, observation: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        hand = f"Hand ({observation['position']})"
        return {hand: observation["hole_cards"], "Board": observation["community_cards"]}

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        streets = [s for s in STREETS if any(street == s for street, _ in self._played)]
        unread = any(action == _UNREAD for _, action in self._played)
        actions = [*ACTIONS, _UNREAD] if unread else list(ACTIONS)
        counts: list[list[str | int]] = [
            [street, *(self._played[street, action] for action in actions)] for street in streets
        ]
        if not self._lost:
            return [Table("What it played", ["street", *actions], counts)]
        best: list[str | int] = ["was right", *(self._best[action] for action in actions)]
        return [
            Grid(
                "Loss by street and action",
                actions,
                {street: [self._cell(street, action) for action in actions] for street in streets},
                "In big blinds a spot of the whole run, so that the squares add up to ev_loss.",
            ),
            Table(
                "What it played",
                ["street", *actions],
                [*counts, best],
                caption="Counts of spots. The last row has those in which the action counts as "
                "right, and a close spot has several.",
            ),
        ]

    def _cell(self, street: str, action: str) -> Cell:
        times, lost = self._played[street, action], self._lost.get((street, action), 0.0)
        if not times:
            return Cell("", f"{street}, {action}: never played.")
        weighted = self._weighted.get((street, action), 0.0)
        return Cell(
            f"{weighted / self._played.total():.4f}",
            f"{street}, {action}: played in {times:,} of {self._played.total():,} spots, and gave "
            f"up {lost / times:.4f} big blinds each time on average.",
            shade=weighted and weighted / max(self._weighted.values()),
        )
