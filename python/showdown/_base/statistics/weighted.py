"""Intervals for an exam, whose weights bound what any one question can add to the score.

The score is a weighted sum of rare events, so it gets the gamma interval of Fay and Feuer (1997).
docs/methods.md has its coverage.

`stakes` are the most that each question can lose, weighted. `groups` has a name for each question:
those that share one are not independent, and those with an empty one are.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from showdown._base.statistics.interval import Z_95, Estimate, group_sums, skewed_quantile

_Z_80 = NormalDist().inv_cdf(0.8)
# The unseen mistake is at least this many times a usual group's stakes. With less, a player who
# errs at one table in fifty is too often put ahead of a steady one who loses as much.
_LARGE_GROUP = 1.5


def gamma_interval(
    weighted_losses: ArrayLike, stakes: ArrayLike, groups: Sequence[str] = ()
) -> Estimate:
    """The mean, with an upper end that imagines one more mistake of the largest possible size."""
    mean, variance, unseen = _moments(weighted_losses, stakes, groups)
    return Estimate(
        mean=mean,
        low=_gamma_quantile(mean, variance, -Z_95),
        high=_gamma_quantile(mean + unseen, variance + unseen**2, Z_95),
    )


def paired_interval(
    weighted_gaps: ArrayLike, stakes: ArrayLike, groups: Sequence[str] = ()
) -> Estimate:
    """The mean gap between two players on the same questions.

    Without the unseen mistake, a player who blunders rarely would often be called better than a
    steady one who loses as much.
    """
    mean, variance, unseen = _moments(weighted_gaps, stakes, groups)
    error = math.sqrt(variance + unseen**2)
    # A few large mistakes on one side leave more doubt on that side. The other is not narrowed.
    gaps = np.asarray(weighted_gaps, dtype=np.float64)
    skewness = math.fsum((gaps / len(gaps) / error) ** 3) if error else 0.0
    below, above = (max(Z_95, skewed_quantile(side * skewness)) for side in (-1, 1))
    return Estimate(mean=mean, low=mean - below * error, high=mean + above * error)


def growth_needed(weighted_gaps: ArrayLike, stakes: ArrayLike, groups: Sequence[str]) -> float:
    """How many times as many questions would settle this gap four times in five, if it is real.

    The unseen mistake fades as 1 / n, far faster than the noise, so the usual rule asks too many.
    """
    mean, variance, unseen = _moments(weighted_gaps, stakes, groups)

    def reach(growth: float) -> float:
        noise = variance / growth
        return Z_95 * math.sqrt(noise + (unseen / growth) ** 2) + _Z_80 * math.sqrt(noise)

    growth = 1.05
    while reach(growth) > abs(mean):
        growth *= 1.05
    return growth


def _moments(
    values: ArrayLike, stakes: ArrayLike, groups: Sequence[str]
) -> tuple[float, float, float]:
    """The mean, its variance, and what one value of the largest size adds to it."""
    terms = np.asarray(values, dtype=np.float64)
    terms = terms / len(terms)
    # The squares are not centred. That is the variance of a Poisson process, which also holds the
    # chance in which decisions were dealt for the exam to choose from.
    variance, largest = math.fsum(terms**2), float(np.max(stakes))
    shared = [place for place, group in enumerate(groups) if group]
    names = [groups[place] for place in shared]
    if len(set(names)) < len(names):
        sums = group_sums(terms[shared], names)
        variance += max(0.0, math.fsum((sums - sums.mean()) ** 2) - math.fsum(terms[shared] ** 2))
        # A player may go wrong in the whole of a group, and in none of those that were drawn.
        usual_group = float(np.asarray(stakes)[shared].sum()) / len(sums)
        largest = max(largest, _LARGE_GROUP * usual_group)
    return math.fsum(terms), variance, largest / len(terms)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube."""
    if variance == 0:
        return mean
    spread = math.sqrt(variance) / mean / 3
    return mean * max(0.0, 1 - spread**2 + z * spread) ** 3
