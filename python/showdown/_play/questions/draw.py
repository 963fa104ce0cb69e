"""Chooses an exam's questions from a pool of decisions. docs/methods.md explains the design.

Golden questions pin all of this: a change here makes old exams and new ones incomparable.
"""

import math
from functools import reduce
from hashlib import sha256
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

# This share of the chance goes by the stake. It finds blunders, and bounds what a question adds.
_BY_STAKE = 0.6
# The rest goes to decisions with a mistake that costs about this share of the mean stake. Those
# are the mistakes that strong players make.
_SMALL_MISTAKE = 0.2

_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def draw(
    losses: Floats, shares: Floats, kinds: NDArray[np.intp], questions: int, name: str
) -> tuple[NDArray[np.intp], Floats]:
    """Which rows of the pool to ask, in order, and their weights. None is asked twice.

    `losses` has a row for each decision, with each action's loss, and no row is all zeros.
    `shares` is what each decision counts for in the mean loss of a sample. Decisions of each of
    the `kinds` get their due part of the questions. `name` is the seed of the draw.
    """
    stakes = _row_maxima(losses)
    small = _SMALL_MISTAKE * np.average(stakes, weights=shares)
    closeness = _row_maxima(losses * np.exp(-losses / small))
    by_stake, by_closeness = _normalised(shares * stakes), _normalised(shares * closeness)
    chances = _capped(_BY_STAKE * by_stake + (1 - _BY_STAKE) * by_closeness, 1 / questions)

    # Lay the chances end to end, with like decisions together, and pick at even steps. Stakes are
    # rounded so that a machine's last bit cannot reorder equal ones.
    order = np.lexsort((stakes.astype(np.float32), kinds))
    ends = np.cumsum(chances[order])
    picked = order[np.searchsorted(ends[:-1], _spread_points(questions, name), side="right")]
    return picked, shares[picked] / chances[picked]


def _row_maxima(values: Floats) -> Floats:
    # Column by column, because NumPy is slow to reduce along short rows.
    maxima: Floats = reduce(np.maximum, values.T)
    return maxima


def _normalised(values: Floats) -> Floats:
    return values / float(values.sum())


def _capped(chances: Floats, most: float) -> Floats:
    """Hand what lies over `most` to the other decisions, in proportion."""
    while (chances > most).any():
        full = chances >= most
        left = max(0.0, 1 - most * full.sum())
        chances = np.where(full, most, chances * left / (chances[~full].sum() or 1.0))
    return chances


def _spread_points(size: int, name: str) -> Floats:
    """Evenly spaced points in [0, 1), each of which alone is uniform.

    Steps of about the golden section spread out the first few as well, so every shorter exam is
    both unbiased and balanced.
    """
    start = (int.from_bytes(sha256(name.encode()).digest()) >> 203) / 2**53
    step = next(n for n in count(round(size / _GOLDEN_RATIO)) if math.gcd(n, size) == 1)
    return (start + np.arange(size) * step % size / size) % 1
