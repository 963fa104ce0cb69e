"""The headline figures of a player's scores.

`large_mistake` is the game's: each interval allows for one that the run has not yet seen.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown._base.statistics.interval import (
    Estimate,
    by_stratum,
    estimate,
    estimate_ratio,
    stratified_mean,
)
from showdown._base.statistics.scores import Grade, Score
from showdown._base.statistics.weighted import gamma_interval, growth_needed, paired_interval

# One endgame can be far more exploitable than the rest. With a smaller multiple of a large mistake,
# runs of a few endgames are under-covered.
_EXPLOITABILITY_SURPRISE = 3


class Estimates(NamedTuple):
    ev: Estimate | None = None
    ev_loss: Estimate | None = None
    realized: Estimate | None = None
    best_ev: float | None = None
    exploitability: Estimate | None = None


def is_keyed(scores: Sequence[Score]) -> bool:
    return bool(scores) and all(score.best_value is not None for score in scores)


def has_exploitability(scores: Sequence[Score]) -> bool:
    return bool(scores) and all(score.exploitability is not None for score in scores)


def estimate_exploitability(values: ArrayLike, large_mistake: float, *, paired: bool) -> Estimate:
    """The mean of each sample's exploitability or, if `paired`, of two players' differences."""
    surprise = _EXPLOITABILITY_SURPRISE * large_mistake
    return estimate([np.asarray(values, dtype=np.float64)], surprise, -np.inf if paired else 0.0)


def estimate_loss(
    losses: Sequence[float], scores: Sequence[Score], large_mistake: float
) -> Estimate:
    """The mean of some loss in each of these samples, such as that of one part of the game."""
    if _from_exam(scores):
        return gamma_interval(*_as_in_exam(losses, scores))
    return _estimate_dealt(losses, scores, large_mistake, floor=0.0)


def estimate_gap(gaps: Sequence[float], scores: Sequence[Score], large_mistake: float) -> Estimate:
    """The mean difference between two players, in each of these samples."""
    if _from_exam(scores):
        return paired_interval(*_as_in_exam(gaps, scores))
    return _estimate_dealt(gaps, scores, large_mistake)


def exam_growth_needed(a: Sequence[Score], b: Sequence[Score]) -> float:
    """`growth_needed`, for two players who lost different amounts on the same questions."""
    gaps = [x.loss - y.loss for x, y in zip(a, b, strict=True)]
    return growth_needed(*_as_in_exam(gaps, a))


def estimate_scores(
    scores: Sequence[Score], large_mistake: float, *, fixed_spots: bool = False
) -> Estimates:
    """Where the spots are fixed, and not dealt, only the loss means anything."""
    if not scores:
        return Estimates()
    if fixed_spots and is_keyed(scores):
        return Estimates(
            ev_loss=estimate_loss([score.loss for score in scores], scores, large_mistake)
        )
    won = [score.realized for score in scores]  # NaN where a log does not tell
    realized = None if np.isnan(won).any() else _estimate_dealt(won, scores, large_mistake)
    if not is_keyed(scores):
        return Estimates(realized=realized)

    strata = [score.stratum for score in scores]
    best_values = by_stratum([score.best_value or 0.0 for score in scores], strata)
    loss = _estimate_dealt([score.loss for score in scores], scores, large_mistake, floor=0.0)
    if len(scores) > 1 and not scores[0].group and all(np.ptp(each) == 0 for each in best_values):
        # Best play's value is known exactly, so all the doubt is in the loss.
        best_ev = stratified_mean([group[:1] for group in best_values])
        ev = Estimate(mean=best_ev - loss.mean, low=best_ev - loss.high, high=best_ev - loss.low)
    else:
        best_ev = stratified_mean(best_values)
        values = [(score.best_value or 0.0) - score.loss for score in scores]
        ev = _estimate_dealt(values, scores, large_mistake)
    exploitability = None
    if has_exploitability(scores):
        each = [score.exploitability or 0.0 for score in scores]
        exploitability = estimate_exploitability(each, large_mistake, paired=False)
    return Estimates(ev, loss, realized, best_ev, exploitability)


def accuracy(grades: Iterable[Grade]) -> float | None:
    """The share of right answers among the decisions that had a wrong one, if any had."""
    marks = [grade.correct for grade in grades if not grade.tied]
    return sum(marks) / len(marks) if marks else None


def only_part(scores: Sequence[Score], part: str) -> list[Score]:
    """The scores as if nothing had been lost in the other parts of the game."""
    return [replace(s, grades=tuple(g for g in s.grades if g.part == part)) for s in scores]


def part_loss(scores: Sequence[Score], part: str, large_mistake: float) -> Estimate:
    """One part's share of `ev_loss`."""
    return estimate_loss([score.loss for score in only_part(scores, part)], scores, large_mistake)


def sample_weights(scores: Sequence[Score]) -> list[float]:
    """Each sample's share in a stratified mean, times its weight in an exam."""
    sizes = Counter([score.stratum for score in scores])
    shares = {stratum: 1 / (len(sizes) * size) for stratum, size in sizes.items()}
    return [shares[score.stratum] * score.weight for score in scores]


def _from_exam(scores: Sequence[Score]) -> bool:
    return scores[0].stake is not None


def _as_in_exam(
    values: ArrayLike, scores: Sequence[Score]
) -> tuple[NDArray[np.float64], list[float], list[str]]:
    """The weighted values, the weighted stakes and the groups."""
    weighted = np.asarray(values, dtype=np.float64) * [score.weight for score in scores]
    stakes = [score.weight * (score.stake or 0.0) for score in scores]
    return weighted, stakes, [score.group for score in scores]


def _estimate_dealt(
    values: Sequence[float], scores: Sequence[Score], large_mistake: float, floor: float = -math.inf
) -> Estimate:
    """Where samples come in groups, it is as wide as they make it singly or by the group."""
    singly = estimate(by_stratum(values, [score.stratum for score in scores]), large_mistake, floor)
    if not any(score.group for score in scores):
        return singly
    groups = [score.group or str(place) for place, score in enumerate(scores)]
    # Independent mistakes in one group would add up by the square root of its size.
    surprise = large_mistake * math.sqrt(len(groups) / len(set(groups)))
    whole = estimate_ratio(values, np.ones(len(values)), groups, surprise, floor)
    return Estimate(
        mean=singly.mean, low=min(singly.low, whole.low), high=max(singly.high, whole.high)
    )
