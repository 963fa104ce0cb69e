"""Ranks runs, and says which gaps between them are within noise."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from showdown._scoring.comparison import (
    Metric,
    best_metric,
    compare_runs,
    game_notes,
    rule_differences,
)
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import summarize
from showdown._scoring.summary import CountsSamples, Result, Summary
from showdown._statistics import Estimate, estimate_scores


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


class Leaderboard(CountsSamples):
    """Runs of one game under the same rules, best first."""

    game: str
    rules: dict[str, Any]
    unit: str
    metric: Metric
    entries: list[Entry]
    gaps: list[Gap]
    notes: list[str]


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
    return Standings(
        leaderboards=[_leaderboard(group) for group in groups],
        runs=[summarize(run) for run in runs],
    )


def _leaderboard(runs: list[Scoreboard]) -> Leaderboard:
    started = [run for run in runs if run.samples]
    metric = best_metric(runs)
    scores: dict[Scoreboard, Estimate] = {
        run: getattr(estimate_scores(run.scores, run.game), metric) for run in started
    }
    started.sort(key=lambda run: scores[run].mean, reverse=metric != "ev_loss")
    gaps = [
        _gap(started, scores, a, b, metric) for a, b in combinations(range(1, len(started) + 1), 2)
    ]
    entries = [
        Entry(
            rank=rank,
            model=run.facts.model,
            folder=run.facts.folder,
            score=scores.get(run),
            samples=run.samples,
            complete=run.complete,
            within_noise_of=[
                gap.b if gap.a == rank else gap.a
                for gap in gaps
                if gap.within_noise and rank in (gap.a, gap.b)
            ],
        )
        for rank, run in enumerate(started + [r for r in runs if not r.samples], start=1)
    ]
    notes = game_notes(runs)
    if len({run.facts.system_prompt for run in runs}) > 1:
        notes.append("These runs did not all have the same system prompt.")
    if not all(gap.paired for gap in gaps):
        notes.append("Runs with different seeds share no deals, so their gaps are less exact.")
    game = runs[0].game
    return Leaderboard(
        game=game.name,
        rules=game.rules(),
        unit=game.unit,
        sample_name=game.sample_name,
        exam=game.exam,
        metric=metric,
        entries=entries,
        gaps=gaps,
        notes=notes,
    )


def _gap(
    ranked: list[Scoreboard], scores: Mapping[Scoreboard, Estimate], a: int, b: int, metric: Metric
) -> Gap:
    first, second = ranked[a - 1], ranked[b - 1]
    paired = first.facts.seed == second.facts.seed
    if paired:
        difference = compare_runs(first, second, metric).difference
    else:
        # Newcombe's rule: the margins of independent estimates add in squares, end by end.
        x, y = scores[first], scores[second]
        mean = x.mean - y.mean
        difference = Estimate(
            mean=mean,
            low=mean - math.hypot(x.mean - x.low, y.high - y.mean),
            high=mean + math.hypot(x.high - x.mean, y.mean - y.low),
        )
    return Gap(
        a=a, b=b, difference=difference, paired=paired, within_noise=not difference.excludes_zero
    )
