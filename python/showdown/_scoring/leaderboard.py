"""Ranks runs, and says which gaps between them are within noise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from showdown._runs.stored import StoredRun
from showdown._scoring.comparison import (
    Metric,
    best_metric,
    compare_runs,
    game_notes,
    rule_differences,
)
from showdown._scoring.interval import Estimate
from showdown._scoring.summary import Result, Summary


class Entry(Result):
    """One run's place. Its score is None until it has finished a sample."""

    rank: int
    model: str
    folder: str
    score: Estimate | None
    samples: int
    complete: bool
    within_noise_of: list[int]
    """The ranks that this run cannot be told from."""


class Gap(Result):
    """The run ranked `a` minus the run ranked `b`."""

    a: int
    b: int
    difference: Estimate
    paired: bool
    within_noise: bool


class Leaderboard(Result):
    """Runs of one game under the same rules, best first."""

    game: str
    rules: dict[str, Any]
    unit: str
    sample_name: str
    metric: Metric
    entries: list[Entry]
    gaps: list[Gap]
    notes: list[str]


class Standings(Result):
    """What `showdown report` gives for several folders."""

    leaderboards: list[Leaderboard]
    runs: list[Summary]


def standings(runs: Sequence[StoredRun]) -> Standings:
    """One leaderboard for each game and set of rules among `runs`."""
    groups: list[list[StoredRun]] = []
    for run in runs:
        group = next((group for group in groups if not rule_differences(group[0], run)), None)
        if group is None:
            groups.append([run])
        else:
            group.append(run)
    return Standings(
        leaderboards=[_leaderboard(group) for group in groups], runs=[run.summary for run in runs]
    )


def _leaderboard(runs: list[StoredRun]) -> Leaderboard:
    started = [run for run in runs if run.ledger.samples]
    metric = best_metric(runs)
    started.sort(key=lambda run: _score(run, metric).mean, reverse=metric != "ev_loss")
    gaps = [_gap(started, a, b, metric) for a, b in combinations(range(1, len(started) + 1), 2)]
    entries = [
        Entry(
            rank=rank,
            model=run.summary.model,
            folder=run.summary.folder,
            score=getattr(run.summary, metric),
            samples=run.summary.samples,
            complete=run.summary.complete,
            within_noise_of=[
                gap.b if gap.a == rank else gap.a
                for gap in gaps
                if gap.within_noise and rank in (gap.a, gap.b)
            ],
        )
        for rank, run in enumerate(started + [r for r in runs if not r.ledger.samples], start=1)
    ]
    notes = game_notes(runs)
    if len({run.header.system_prompt for run in runs}) > 1:
        notes.append("These runs did not all have the same system prompt.")
    if not all(gap.paired for gap in gaps):
        notes.append("Runs with different seeds share no deals, so their gaps are less exact.")
    game = runs[0].ledger.game
    return Leaderboard(
        game=game.name,
        rules=game.rules(),
        unit=game.unit,
        sample_name=game.sample_name,
        metric=metric,
        entries=entries,
        gaps=gaps,
        notes=notes,
    )


def _score(run: StoredRun, metric: Metric) -> Estimate:
    score: Estimate = getattr(run.summary, metric)
    return score


def _gap(ranked: list[StoredRun], a: int, b: int, metric: Metric) -> Gap:
    first, second = ranked[a - 1], ranked[b - 1]
    paired = first.header.config.seed == second.header.config.seed
    if paired:
        difference = compare_runs(first, second, metric).difference
    else:
        # Newcombe's rule: the margins of independent estimates add in squares, end by end.
        x, y = _score(first, metric), _score(second, metric)
        mean = x.mean - y.mean
        difference = Estimate(
            mean=mean,
            low=mean - math.hypot(x.mean - x.low, y.high - y.mean),
            high=mean + math.hypot(x.high - x.mean, y.mean - y.low),
        )
    return Gap(
        a=a, b=b, difference=difference, paired=paired, within_noise=not difference.excludes_zero
    )
