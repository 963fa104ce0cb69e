"""The one interval method: a Bayesian bootstrap with one imagined extreme sample at each end.

Losses are mostly zero with a long tail, so a run's own spread understates its error until the
tail has shown up. For the upper end we therefore add one sample from beyond the tail that was seen;
for the lower end, the mirror image. The mean under uniformly random weights then has known first
three cumulants, which give its quantile without sampling. docs/methods.md has its coverage.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict

Z_95 = NormalDist().inv_cdf(0.975)
# With a smaller stretch, the interval of a player who folds every river misses too often, until
# that player has folded a royal flush.
_TAIL_STRETCH = 3


class Estimate(BaseModel):
    """A mean and its 95% interval."""

    model_config = ConfigDict(frozen=True)

    mean: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        """Whether the interval settles the sign."""
        return self.low > 0 or self.high < 0


def interval_text(figure: Estimate | None, spec: str = "+z.4f") -> str:
    return f"{figure.mean:{spec}} ({figure.low:{spec}} to {figure.high:{spec}})" if figure else "-"


def by_stratum(values: ArrayLike, strata: Sequence[str]) -> list[NDArray[np.float64]]:
    """Split `values` by their labels."""
    numbers, distinct = np.asarray(values, dtype=np.float64), dict.fromkeys(strata)
    if len(distinct) == 1:
        return [numbers]
    labels = np.asarray(strata)
    return [numbers[labels == label] for label in distinct]


def stratified_mean(groups: Sequence[NDArray[np.float64]]) -> float:
    """The mean in which each stratum weighs the same."""
    return math.fsum(float(group.mean()) for group in groups) / len(groups)


def estimate(
    groups: Sequence[NDArray[np.float64]], surprise: float, floor: float = -math.inf
) -> Estimate:
    """Estimate the stratified mean of samples that cannot fall below `floor`.

    `surprise` is the least distance from the median at which the imagined sample lies.
    """
    mean = stratified_mean(groups)
    high = _upper_end(groups, surprise, math.inf)
    low = -_upper_end([-group for group in groups], surprise, -floor)
    return Estimate(mean=mean, low=min(mean, max(floor, low)), high=max(mean, high))


def group_sums(values: ArrayLike, groups: ArrayLike) -> NDArray[np.float64]:
    """The total of each group's values."""
    places = np.unique(groups, return_inverse=True)[1]
    return np.bincount(places, np.asarray(values, dtype=np.float64)).astype(np.float64)


def estimate_ratio(
    values: ArrayLike,
    sizes: ArrayLike,
    groups: ArrayLike,
    surprise: float,
    floor: float = -math.inf,
) -> Estimate:
    """The sum of `values` over that of `sizes`, where only whole groups are independent.

    `surprise` is how far from the others one value may yet lie.
    """
    totals, counts = group_sums(values, groups), group_sums(sizes, groups)
    ratio, size = float(totals.sum() / counts.sum()), float(counts.mean())
    # Each group pulls the ratio by this much, so the mean of the pulls has the ratio's error.
    found = estimate([(totals - ratio * counts) / size], surprise / size)
    return Estimate(mean=ratio, low=max(floor, ratio + found.low), high=ratio + found.high)


def _upper_end(groups: Sequence[NDArray[np.float64]], surprise: float, ceiling: float) -> float:
    # Strata share the imagined sample as independent errors add: by the square root.
    imagined_weight = len(groups) ** -0.5
    mean = variance = third_cumulant = 0.0
    for group in groups:
        values = np.append(group, min(ceiling, _unseen_extreme(group, surprise)))
        weights = np.append(np.ones(len(group)), imagined_weight if len(group) > 1 else 1.0)
        total = float(weights.sum())
        centre = float(np.average(values, weights=weights))
        second, third = (
            float(np.average((values - centre) ** power, weights=weights)) for power in (2, 3)
        )
        mean += centre / len(groups)
        variance += second / (total + 1) / len(groups) ** 2
        third_cumulant += 2 * third / ((total + 1) * (total + 2)) / len(groups) ** 3
    if variance == 0:
        return mean
    return mean + math.sqrt(variance) * skewed_quantile(third_cumulant / variance**1.5)


def _unseen_extreme(group: NDArray[np.float64], surprise: float) -> float:
    """A long tail's next record tends to lie far past its last, so the tail is drawn out."""
    median, tail_start, highest = np.quantile(group, [0.5, 0.95, 1]).tolist()
    return float(max(tail_start + _TAIL_STRETCH * (highest - tail_start), median + surprise))


def skewed_quantile(skewness: float) -> float:
    """The 97.5% point of a standardised gamma distribution, by Wilson and Hilferty's cube."""
    k = skewness / 6
    shift = Z_95 - k
    # ((1 + k * shift)^3 - 1) / (3 * k), expanded so that it holds at k = 0.
    return shift + k * shift**2 + k**2 * shift**3 / 3
