"""A leaderboard as the page shows it: each entry joined to its run, its gaps and its cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from showdown._base.statistics import Estimate
from showdown._report.run import ReportedRun
from showdown._scoring import Entry, Leaderboard, Summary, standings


class Section(NamedTuple):
    """A run's part of the page."""

    id: str
    label: str
    run: ReportedRun


class RankedRun(NamedTuple):
    entry: Entry
    section: Section


class CostChart(NamedTuple):
    """Scores against one measure of cost: money or tokens."""

    title: str
    label: str
    points: dict[int, tuple[float, Estimate]]
    """The cost and the score, by rank. A run that lacks either is left out."""


@dataclass(frozen=True)
class Ranking:
    board: Leaderboard
    rows: dict[int, RankedRun]
    """By rank."""

    @property
    def leader(self) -> RankedRun:
        return self.rows[1]

    @property
    def ranked(self) -> list[RankedRun]:
        """The runs that have a score, and made most of their own moves."""
        return [row for row in self.rows.values() if row.entry.possible_ranks]

    @property
    def best_play(self) -> float | None:
        """The score of best play, where it is the same for every run."""
        if self.board.metric != "ev":
            return 0.0 if self.board.lower_is_better else None
        summaries = (row.section.run.summary for row in self.rows.values())
        values = {round(s.best_ev, 9) for s in summaries if s.best_ev is not None}
        return values.pop() if len(values) == 1 else None

    def costs(self) -> list[CostChart]:
        """A chart of money if any run has prices, and one of tokens if that has more runs."""
        name = self.board.counted_as
        priced = self._points(_money)
        money = CostChart("cost", f"cost of 1,000 {name}s, at the prices given", priced)
        tokens = CostChart("tokens", f"tokens a {name}, in and out", self._points(_tokens))
        if len(tokens.points) == len(money.points):
            return [money] if money.points else []
        return [costs for costs in (money, tokens) if costs.points]

    def _points(
        self, total: Callable[[Summary], float | None]
    ) -> dict[int, tuple[float, Estimate]]:
        return {
            rank: (spent / entry.samples, entry.score)
            for rank, (entry, section) in self.rows.items()
            if entry.score and (spent := total(section.run.summary)) is not None
        }


def _money(summary: Summary) -> float | None:
    """A thousand times the cost, since the chart gives the cost of 1,000 samples."""
    return None if summary.usage.cost is None else 1000 * summary.usage.cost


def _tokens(summary: Summary) -> float | None:
    usage = summary.usage
    return None if usage.input_tokens is None else usage.input_tokens + (usage.output_tokens or 0)


def sections(runs: Sequence[ReportedRun], labels: Sequence[str] = ()) -> list[Section]:
    """Without `labels`, a run goes by its model, and its folder too where that is not enough."""
    runs_by_game_and_model = Counter((run.summary.game, run.summary.model) for run in runs)

    def label(run: ReportedRun) -> str:
        model = run.summary.model
        unique = runs_by_game_and_model[run.summary.game, model] == 1
        return model if unique else f"{model} ({run.stored.folder.absolute().name})"

    labelled = zip(labels or map(label, runs), runs, strict=True)
    return [Section(f"run-{number}", *each) for number, each in enumerate(labelled, start=1)]


def rankings(all_sections: Sequence[Section]) -> list[Ranking]:
    by_folder = {section.run.summary.folder: section for section in all_sections}
    scoreboards = [section.run.stored.scoreboard for section in all_sections]
    return [
        Ranking(board, {e.rank: RankedRun(e, by_folder[e.folder]) for e in board.entries})
        for board in standings(scoreboards).leaderboards
    ]
