"""Ranks runs, and says which gaps between them are within noise."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from showdown._base.statistics import Estimate
from showdown._scoring.comparison import (
    LOWER_IS_BETTER,
    Metric,
    are_paired,
    best_metric,
    fallback_notes,
    game_notes,
    measure_gap,
    rule_differences,
    score_of,
)
from showdown._scoring.ranks import possible_ranks
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import summarize
from showdown._scoring.summary import CountsSamples, Result, Summary


class Entry(Result):
    """One run's place. docs/scoring.md describes each field."""

    rank: int
    possible_ranks: tuple[int, int] | None
    """None for a run that has no score, or made too few of its moves to be ranked."""
    model: str
    folder: str
    score: Estimate | None
    worst_case: float | None
    """The score if each fallback had been the worst move. The order goes by this."""
    terms: dict[str, Estimate]
    parts: dict[str, float]
    costliest_label: str | None
    fallback_loss: float = 0.0
    """How much of `parts` was lost by fallbacks."""
    samples: int
    decisions: int
    fallbacks: int
    complete: bool
    within_noise_of: list[int]
    """The ranks that this run cannot be told from, taking each pair alone."""


class Gap(Result):
    """The run ranked `a` minus the run ranked `b`."""

    a: int
    b: int
    difference: Estimate
    paired: bool
    within_noise: bool


class Leaderboard(CountsSamples):
    """Runs of one game under the same rules, best first."""

    game: str
    rules: dict[str, Any]
    unit: str
    metric: Metric
    entries: list[Entry]
    gaps: list[Gap]
    notes: list[str]

    @property
    def lower_is_better(self) -> bool:
        return self.metric in LOWER_IS_BETTER

    @property
    def part_names(self) -> list[str]:
        """The columns of the table of run by part."""
        return list({name: None for entry in self.entries for name in (*entry.terms, *entry.parts)})


class Standings(Result):
    """What `showdown report` gives for several folders."""

    leaderboards: list[Leaderboard]
    runs: list[Summary]


def standings(runs: Sequence[Scoreboard]) -> Standings:
    """One leaderboard for each game and set of rules among `runs`."""
    groups: list[list[Scoreboard]] = []
    for run in runs:
        group = next((group for group in groups if not rule_differences(group[0], run)), None)
        if group is None:
            groups.append([run])
        else:
            group.append(run)
    summaries = {run: summarize(run) for run in runs}
    return Standings(
        leaderboards=[_leaderboard(group, summaries) for group in groups],
        runs=[summaries[run] for run in runs],
    )


def _leaderboard(runs: list[Scoreboard], summaries: Mapping[Scoreboard, Summary]) -> Leaderboard:
    metric, game = best_metric(runs), runs[0].game
    started = [run for run in runs if run.samples]
    worst_cases = {run: score_of(run.worst_case_scores(), game, metric).mean for run in started}
    sign = 1 if metric in LOWER_IS_BETTER else -1
    started.sort(
        key=lambda run: (
            not run.made_most_moves,
            sign * round(worst_cases[run], 12),
            run.moves_not_made,
        )
    )
    gaps, ranges = _gaps_and_ranges(started, metric)
    entries = []
    for rank, run in enumerate(started + [r for r in runs if not r.samples], start=1):
        summary = summaries[run]
        undecided = (gap for gap in gaps if gap.within_noise and rank in (gap.a, gap.b))
        entries.append(
            Entry(
                rank=rank,
                possible_ranks=ranges.get(rank),
                model=summary.model,
                folder=summary.folder,
                score=getattr(summary, metric),
                worst_case=worst_cases.get(run),
                terms=summary.terms,
                parts={name: part.ev_loss for name, part in summary.parts.items()},
                costliest_label=summary.costliest_label,
                fallback_loss=summary.fallback_loss,
                samples=summary.samples,
                decisions=summary.decisions,
                fallbacks=sum(summary.fallbacks.values()),
                complete=summary.complete,
                within_noise_of=[gap.b if gap.a == rank else gap.a for gap in undecided],
            )
        )
    notes = [*game_notes(runs), *fallback_notes(started)]
    if len({run.facts.system_prompt for run in runs}) > 1:
        notes.append("These runs did not all have the same system prompt.")
    if not all(gap.paired for gap in gaps):
        notes.append("Runs with different seeds share no deals, so their gaps are less exact.")
    return Leaderboard(
        game=game.name,
        rules=game.rules(),
        unit=game.unit,
        sample_name=game.sample_name,
        exam=game.traits.exam,
        metric=metric,
        entries=entries,
        gaps=gaps,
        notes=notes,
    )


def _gaps_and_ranges(
    ordered: Sequence[Scoreboard], metric: Metric
) -> tuple[list[Gap], dict[int, tuple[int, int]]]:
    """Every pair's gap, and the possible ranks of each run that can be ranked, by its rank."""
    gaps: list[Gap] = []
    leads: dict[tuple[int, int], float] = {}
    ranked = sum(run.made_most_moves for run in ordered)
    for (a, first), (b, second) in combinations(enumerate(ordered), 2):
        gap = measure_gap(first, second, metric)
        gaps.append(
            Gap(
                a=a + 1,
                b=b + 1,
                difference=gap.difference,
                paired=are_paired(first, second),
                within_noise=gap.better is None,
            )
        )
        if b < ranked:
            leads |= {(a, b): gap.lead_of_a, (b, a): gap.lead_of_b}
    return gaps, dict(enumerate(possible_ranks(ranked, leads), start=1))
