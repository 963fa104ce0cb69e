"""Poker in a summary and the report: its rewards, and the loss by street and action."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from showdown._base.statistics import accuracy
from showdown.games import Analysis, Cell, Grid, Outcome, Panel, Record, Table
from showdown.nolimit._hand import ACTIONS
from showdown.nolimit._options import STREETS, PokerOptions
from showdown.nolimit._rewards import rewards
from showdown.nolimit._spot import PokerOutcome

_UNREAD = "no action"


class PokerAnalysis(Analysis):
    def __init__(self, options: PokerOptions) -> None:
        super().__init__()
        self._options = options
        self._rewards: defaultdict[str, float] = defaultdict(float)
        self._played: Counter[tuple[str, str]] = Counter()
        self._best: Counter[str] = Counter()
        self._lost: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._weighted: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        own = records[0]
        if isinstance(outcome, PokerOutcome):  # a single question is not played out
            for name, value in rewards(self._options, outcome, own).items():
                self._rewards[name] += value
            # A replayed spot is not keyed again, so its best value comes from the log.
            best_value = max(own.values.values()) if own.values else None
            outcome = Outcome(realized=outcome.realized, best_value=best_value)
        super().add(outcome, records)
        choice = own.stage, own.action or _UNREAD
        self._played[choice] += 1
        if own.loss is not None:
            self._lost[choice] += own.loss
            self._weighted[choice] += outcome.exam_weight * own.loss
            self._best.update(own.best_actions or ())

    def mistake_kind(self, record: Record) -> str:
        # Several actions can count as right, and naming the first keeps the kinds few.
        return f"{record.action} instead of {next(iter(record.best_actions or ()))}"

    def details(self, player: str | None) -> dict[str, Any]:
        if player is not None or not self._rewards:
            return {}
        scores = self.scores(None)
        means = {name: total / len(scores) for name, total in self._rewards.items()}
        right = accuracy(grade for score in scores for grade in score.grades)
        return means if right is None else means | {"best_action": right}

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        names = [n for n in ("reward", "poker_reward", "format_reward") if n in details]
        return [Table("Mean rewards", names, [[details[name] for name in names]])] if names else []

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
