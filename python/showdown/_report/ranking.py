"""A leaderboard as the page shows it: each entry joined to its run, its gaps and its cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from showdown._base.statistics import Estimate
from showdown._report.run import ReportedRun
from showdown._scoring import BenchmarkResult, Entry, Leaderboard, standings

_Points: TypeAlias = dict[int, tuple[float, Estimate]]


class Section(NamedTuple):
    """A run's part of the page."""

    id: str
    label: str
    run: ReportedRun


class RankedRun(NamedTuple):
    entry: Entry
    section: Section
    pooled: list[Section]
    """One for each of its seeds."""


class CostChart(NamedTuple):
    """Scores against one measure of cost: money or tokens."""

    title: str
    label: str
    points: _Points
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
        name, money, tokens = self.board.counted_as, {}, {}
        for rank, (entry, _, pooled) in self.rows.items():
            usages = [section.run.summary.usage for section in pooled]
            if entry.score and all(usage.input_tokens is not None for usage in usages):
                used = sum((each.input_tokens or 0) + (each.output_tokens or 0) for each in usages)
                tokens[rank] = used / entry.samples, entry.score
                if all(usage.cost is not None for usage in usages):
                    money[rank] = (
                        1000 * sum(u.cost or 0 for u in usages) / entry.samples,
                        entry.score,
                    )
        return _cost_charts(money, tokens, f"1,000 {name}s", name)


def benchmark_costs(result: BenchmarkResult) -> list[CostChart]:
    money, tokens = {}, {}
    for each in result.models:
        if each.rank and each.score and each.input_tokens is not None:
            used = each.input_tokens + (each.output_tokens or 0)
            tokens[each.rank] = used / each.questions, each.score
            if each.cost is not None:
                money[each.rank] = 1000 * each.cost / each.questions, each.score
    return _cost_charts(money, tokens, "1,000 questions", "question")


def _cost_charts(money: _Points, tokens: _Points, many: str, one: str) -> list[CostChart]:
    """A chart of money if any run has prices, and one of tokens if that has more runs."""
    charts = [CostChart("cost", f"cost of {many}", money)] if money else []
    if len(tokens) > len(money):
        charts.append(CostChart("tokens", f"tokens a {one}, in and out", tokens))
    return charts


def sections(runs: Sequence[ReportedRun], by_cell: bool) -> list[Section]:
    """A run goes by its model or its cell, and by its folder too where that is not enough."""

    def name(run: ReportedRun) -> str:
        cell = run.stored.header.cell
        return f"{cell.model}, {cell.condition}" if cell and by_cell else run.summary.model

    alike = Counter((run.summary.game, name(run)) for run in runs)

    def label(run: ReportedRun) -> str:
        folder = Path(run.summary.folder).absolute()
        own = folder.parent.name if by_cell else folder.name
        return name(run) if alike[run.summary.game, name(run)] == 1 else f"{name(run)} ({own})"

    return [Section(f"run-{number}", label(run), run) for number, run in enumerate(runs, start=1)]


def rankings(all_sections: Sequence[Section]) -> list[Ranking]:
    by_folder = {section.run.summary.folder: section for section in all_sections}

    def row(entry: Entry) -> RankedRun:
        pooled = [by_folder[folder] for folder in entry.folders]
        first = pooled[0]._replace(label=entry.model) if len(pooled) > 1 else pooled[0]
        return RankedRun(entry, first, pooled)

    scoreboards = [section.run.stored.scoreboard for section in all_sections]
    return [
        Ranking(board, {entry.rank: row(entry) for entry in board.entries})
        for board in standings(scoreboards).leaderboards
    ]
