"""The difference between two runs, with the luck of their common deals cancelled."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

from showdown._base.errors import InputError
from showdown._base.statistics import (
    Z_95,
    Estimate,
    by_stratum,
    estimate_exploitability,
    estimate_gap,
    estimate_scores,
    exam_growth_needed,
    has_exploitability,
    is_keyed,
    only_part,
    stratified_mean,
)
from showdown._base.text import differences
from showdown._scoring.beliefs import BeliefGap, belief_gap
from showdown._scoring.evidence import ByDeal, Evidence, joined, paired_scores
from showdown._scoring.notes import stated_notes
from showdown._scoring.scoreboard import Scoreboard
from showdown._scoring.summarizing import break_down
from showdown._scoring.summary import CountsSamples, Result, counted_as
from showdown.games import Game, Score

Metric = Literal["ev", "ev_loss", "realized", "exploitability"]
LOWER_IS_BETTER = ("ev_loss", "exploitability")

# A run of just the size at which the gap equals its margin would settle it only half the time.
_FOUR_IN_FIVE = ((Z_95 + NormalDist().inv_cdf(0.8)) / Z_95) ** 2


class Side(Result):
    """One run, on the common deals alone."""

    model: str
    folder: str
    score: Estimate
    decisions: int
    fallbacks: int
    """Both counts are of the whole run."""
    fallback_loss: float = 0.0
    """What its fallbacks added to `ev_loss`, on the common deals."""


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
    """None while the difference is within noise, or rests on fallbacks."""
    more_samples_needed: int | None
    terms: dict[str, Estimate]
    parts: dict[str, float]
    beliefs: dict[str, BeliefGap]
    notes: list[str]


class MeasuredGap(NamedTuple):
    """`a` minus `b` as they played, and how far each is ahead on its own moves alone."""

    difference: Estimate
    paired: bool
    lead_of_a: float
    lead_of_b: float
    """In margins of the 95% interval, so that a lead of over 1 is beyond noise."""

    @property
    def better(self) -> Literal["a", "b"] | None:
        return "a" if self.lead_of_a > 1 else "b" if self.lead_of_b > 1 else None


def rule_differences(a: Scoreboard, b: Scoreboard) -> list[str]:
    """Why two runs' scores cannot be set side by side, if they cannot."""
    first, second = a.game, b.game
    if first.name != second.name:
        return [f"the games differ ({first.name} against {second.name})"]
    return list(differences(first.rules(), second.rules()))


def game_notes(runs: Sequence[Scoreboard]) -> list[str]:
    """What the game says of these runs' results, each sentence once."""
    return list({note: None for run in runs for note in stated_notes(run.game)})


def fallback_notes(runs: Sequence[Scoreboard]) -> Iterator[str]:
    """Which runs did not make all their moves, and what follows from that."""
    for run in runs:
        if not run.made_most_moves:
            yield (
                f"{run.facts.model} did not make {run.moves_not_made:,} of its "
                f"{run.tallies[None].decisions:,} moves, which were fallbacks or a bot's. "
                "So it is not ranked, and is never called better."
            )
    if any(run.moves_not_made and run.made_most_moves for run in runs):
        yield (
            "A run gains nothing by a move that it did not make: to be put ahead of another, it "
            "must lead even if each of its fallbacks had been the worst move."
        )


def best_metric(runs: Sequence[Scoreboard]) -> Metric:
    """The figure that these runs are ranked by: the most telling one that all of them have."""
    if runs[0].game.traits.fixed_spots:
        return "ev_loss"
    started = [run.scores for run in runs if run.samples]
    if started and all(map(has_exploitability, started)):
        return "exploitability"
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
    if metric == "realized" and any(math.isnan(each.realized) for each in (*scores_a, *scores_b)):
        raise InputError(f"{refusal}: their logs do not say what was won. Compare them by ev")
    gap = measure_gap(Evidence.of(a), Evidence.of(b), metric)
    if not gap.paired:
        raise InputError(
            f"{refusal}: they were not asked the same questions. "
            "See them unpaired with `showdown report`"
        )
    on_fallbacks = gap.difference.excludes_zero and not gap.better
    more = _more_samples_needed(gap.difference, scores_a, scores_b, game)
    return Comparison(
        game=game.name,
        unit=game.unit,
        sample_name=game.sample_name,
        exam=game.traits.exam,
        metric=metric,
        samples=common,
        a=_side(a, scores_a, metric),
        b=_side(b, scores_b, metric),
        difference=gap.difference,
        better=gap.better,
        more_samples_needed=None if on_fallbacks else more,
        terms={
            part: _paired(only_part(scores_a, part), only_part(scores_b, part), game, "ev_loss")
            for part in (() if metric == "realized" else game.traits.headline_parts)
        },
        parts=_gap_by_part(scores_a, scores_b, metric),
        beliefs={
            name: found
            for name, statements in a.statements[None].items()
            if (found := belief_gap(statements, b.statements[None][name]))
        },
        notes=list(_caveats(a, b, common, metric)),
    )


def measure_gap(a: Evidence, b: Evidence, metric: Metric) -> MeasuredGap:
    """For players of one game that have each finished a sample."""
    played = _subtract(a.played, b.played, a.game, metric)
    for_a = played if a.at_worst is a.played else _subtract(a.at_worst, b.played, a.game, metric)
    for_b = played if b.at_worst is b.played else _subtract(a.played, b.at_worst, a.game, metric)
    sign = -1 if metric in LOWER_IS_BETTER else 1
    return MeasuredGap(
        played,
        bool(paired_scores(a.played, b.played)),
        sign * in_margins(for_a) if a.made_most_moves else 0.0,
        -sign * in_margins(for_b) if b.made_most_moves else 0.0,
    )


def _subtract(a: ByDeal, b: ByDeal, game: Game[Any], metric: Metric) -> Estimate:
    if pairs := paired_scores(a, b):
        return _paired([x for x, _ in pairs], [y for _, y in pairs], game, metric)
    return _unpaired(joined(a), joined(b), game, metric)


def score_of(scores: Sequence[Score], game: Game[Any], metric: Metric) -> Estimate:
    score: Estimate = getattr(
        estimate_scores(scores, game.large_mistake, fixed_spots=game.traits.fixed_spots), metric
    )
    return score


def _paired(a: Sequence[Score], b: Sequence[Score], game: Game[Any], metric: Metric) -> Estimate:
    gaps = [_value(x, metric) - _value(y, metric) for x, y in zip(a, b, strict=True)]
    if metric == "exploitability":
        return estimate_exploitability(gaps, game.large_mistake, paired=True)
    return estimate_gap(gaps, a, game.large_mistake)


def _unpaired(a: Sequence[Score], b: Sequence[Score], game: Game[Any], metric: Metric) -> Estimate:
    """Newcombe's rule: the margins of independent estimates add in squares, end by end."""
    x, y = score_of(a, game, metric), score_of(b, game, metric)
    mean = x.mean - y.mean
    return Estimate(
        mean=mean,
        low=mean - math.hypot(x.mean - x.low, y.high - y.mean),
        high=mean + math.hypot(x.high - x.mean, y.mean - y.low),
    )


def in_margins(gap: Estimate) -> float:
    """The gap over its interval's margin on the side of zero."""
    margin = gap.mean - gap.low if gap.mean > 0 else gap.high - gap.mean
    return gap.mean / max(margin, 1e-300)


def _value(score: Score, metric: Metric) -> float:
    if metric == "ev":
        return (score.best_value or 0.0) - score.loss
    if metric == "exploitability":
        return score.exploitability or 0.0
    return score.loss if metric == "ev_loss" else score.realized


def _side(run: Scoreboard, scores: Sequence[Score], metric: Metric) -> Side:
    tally = run.tallies[None]
    return Side(
        model=run.facts.model,
        folder=run.facts.folder,
        score=score_of(scores, run.game, metric),
        decisions=tally.decisions,
        fallbacks=tally.fallbacks.total(),
        fallback_loss=sum(part.fallback_loss for part in break_down(scores).values()),
    )


def _gap_by_part(a: Sequence[Score], b: Sequence[Score], metric: Metric) -> dict[str, float]:
    if metric not in ("ev", "ev_loss"):  # the parts add up only to these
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


def _more_samples_needed(
    difference: Estimate, a: Sequence[Score], b: Sequence[Score], game: Game[Any]
) -> int | None:
    """If the gap is as measured. None where there is no gap to settle."""
    if difference.excludes_zero:
        return 0
    if abs(difference.mean) < 1e-12:
        return None
    growth = (
        exam_growth_needed(a, b)
        if game.traits.exam
        else _FOUR_IN_FIVE / in_margins(difference) ** 2
    )
    more = len(a) * (growth - 1)
    return math.ceil(float(f"{more:.2g}"))


def _caveats(a: Scoreboard, b: Scoreboard, common: int, metric: Metric) -> Iterator[str]:
    yield from game_notes([a, b])
    yield from fallback_notes([a, b])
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
