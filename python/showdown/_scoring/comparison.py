"""The difference between two runs, with the luck of their common deals cancelled."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Literal

from showdown._errors import InputError
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import break_down
from showdown._scoring.summary import CountsSamples, Result, counted_as
from showdown._statistics import (
    Z_95,
    Estimate,
    by_stratum,
    estimate_gap,
    estimate_scores,
    is_keyed,
    stratified_mean,
)
from showdown._text import differences
from showdown.games import Score

Metric = Literal["ev", "ev_loss", "realized"]

# A run of just the size at which the gap equals its margin would settle it only half the time.
_FOUR_IN_FIVE = ((Z_95 + NormalDist().inv_cdf(0.8)) / Z_95) ** 2


class Side(Result):
    """One run, on the common deals alone."""

    model: str
    folder: str
    score: Estimate


class Comparison(CountsSamples):
    """`a` minus `b`. docs/scoring.md describes each field."""

    game: str
    unit: str
    metric: Metric
    samples: int
    a: Side
    b: Side
    difference: Estimate
    better: Literal["a", "b"] | None
    """None while the difference is within noise."""
    more_samples_needed: int | None
    parts: dict[str, float]
    notes: list[str]


def rule_differences(a: Scoreboard, b: Scoreboard) -> list[str]:
    """Why two runs' scores cannot be set side by side, if they cannot."""
    first, second = a.game, b.game
    if first.name != second.name:
        return [f"the games differ ({first.name} against {second.name})"]
    return list(differences(first.rules(), second.rules()))


def game_notes(runs: Sequence[Scoreboard]) -> list[str]:
    """What the game says of these runs' results, each sentence once."""
    return list({note: None for run in runs for note in run.game.notes()})


def best_metric(runs: Sequence[Scoreboard]) -> Metric:
    """The least noisy figure that all these runs have. Only `ev_loss` is better when lower."""
    if runs[0].game.fixed_spots:
        return "ev_loss"
    started = (run.scores for run in runs if run.samples)
    return "ev" if all(map(is_keyed, started)) else "realized"


def compare_runs(a: Scoreboard, b: Scoreboard, metric: Metric | None = None) -> Comparison:
    refusal = f"cannot compare {a.facts.folder} with {b.facts.folder}"
    if causes := rule_differences(a, b):
        raise InputError(f"{refusal}: they are not under the same rules: {'; '.join(causes)}")
    if (seed_a := a.facts.seed) != (seed_b := b.facts.seed):
        raise InputError(
            f"{refusal}: seeds {seed_a} and {seed_b} have no deals in common. "
            "Run both with one --seed, or see them unpaired with `showdown report`"
        )
    common = min(a.samples, b.samples)
    game = a.game
    if common == 0:
        raise InputError(f"{refusal}: they have finished no {counted_as(game)} in common")

    scores_a, scores_b = (run.scores[:common] for run in (a, b))
    metric = metric or best_metric([a, b])
    gaps = [_value(x, metric) - _value(y, metric) for x, y in zip(scores_a, scores_b, strict=True)]
    difference = estimate_gap(gaps, scores_a, game)
    a_is_ahead = (difference.mean > 0) != (metric == "ev_loss")
    return Comparison(
        game=game.name,
        unit=game.unit,
        sample_name=game.sample_name,
        exam=game.exam,
        metric=metric,
        samples=common,
        a=_side(a, scores_a, metric),
        b=_side(b, scores_b, metric),
        difference=difference,
        better=("a" if a_is_ahead else "b") if difference.excludes_zero else None,
        more_samples_needed=_more_samples_needed(difference, common),
        parts=_gap_by_part(scores_a, scores_b, metric),
        notes=list(_caveats(a, b, common, metric)),
    )


def _value(score: Score, metric: Metric) -> float:
    if metric == "ev":
        return (score.best_value or 0.0) - score.loss
    return score.loss if metric == "ev_loss" else score.realized


def _side(run: Scoreboard, scores: Sequence[Score], metric: Metric) -> Side:
    score = getattr(estimate_scores(scores, run.game), metric)
    return Side(model=run.facts.model, folder=run.facts.folder, score=score)


def _gap_by_part(a: Sequence[Score], b: Sequence[Score], metric: Metric) -> dict[str, float]:
    if metric == "realized":
        return {}
    lost_a, lost_b = (
        {name: part.ev_loss for name, part in break_down(scores).items()} for scores in (a, b)
    )
    plus, minus = (lost_a, lost_b) if metric == "ev_loss" else (lost_b, lost_a)
    parts = {name: plus.get(name, 0.0) - minus.get(name, 0.0) for name in lost_a | lost_b}
    # Where other seats react to the player, even best play is worth something else in each run.
    best_gaps = [(x.best_value or 0.0) - (y.best_value or 0.0) for x, y in zip(a, b, strict=True)]
    if any(best_gaps):
        parts["best_ev"] = stratified_mean(by_stratum(best_gaps, [x.stratum for x in a]))
    return parts


def _more_samples_needed(difference: Estimate, samples: int) -> int | None:
    """If the gap is as measured. None where there is no gap to settle."""
    if difference.excludes_zero:
        return 0
    gap = abs(difference.mean)
    if gap < 1e-12:
        return None
    margin = gap + abs(difference.low if difference.mean > 0 else difference.high)
    more = samples * _FOUR_IN_FIVE * (margin / gap) ** 2 - samples
    return math.ceil(float(f"{more:.2g}"))


def _caveats(a: Scoreboard, b: Scoreboard, common: int, metric: Metric) -> Iterator[str]:
    yield from game_notes([a, b])
    if a.facts.system_prompt != b.facts.system_prompt:
        yield "The system prompts differ, so the gap may come from the prompt, not the model."
    settings_a, settings_b = ({**run.facts.settings, "model": None} for run in (a, b))
    if changes := list(differences(settings_a, settings_b)):
        yield f"The settings are not the same: {'; '.join(changes)}."
    if metric == "realized":
        yield "There is no answer key, so this compares what was won, luck included."
    for run in (a, b):
        if not run.complete:
            yield f"{run.facts.folder} is unfinished."
        if run.samples > common:
            yield f"Only the first {common:,} of {run.facts.folder}'s {run.samples:,} are used."
