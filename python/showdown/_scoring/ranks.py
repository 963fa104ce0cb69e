"""The range of ranks that each run could have, given the gaps between all pairs."""

from collections.abc import Mapping
from statistics import NormalDist

from showdown._base.statistics import Z_95

_ERROR_RATE = 0.05


def possible_ranks(runs: int, leads: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The best and the worst rank of each run, all true at once 19 times in 20.

    `leads[a, b]` is how far run `a` is ahead of run `b`, in margins of the gap's 95% interval.
    The more pairs there are, the likelier it is that one looks settled by chance, so each must
    clear a higher bar. The bars are Holm's: the widest lead faces the highest.

    >>> possible_ranks(3, {(0, 1): 1.1, (0, 2): 3.0, (1, 2): 0.4})
    [(1, 2), (1, 3), (2, 3)]
    """
    best, worst = [1] * runs, [runs] * runs
    pairs_left = runs * (runs - 1) // 2
    for (ahead, behind), lead in sorted(leads.items(), key=lambda item: -item[1]):
        if not pairs_left or lead * Z_95 <= NormalDist().inv_cdf(1 - _ERROR_RATE / 2 / pairs_left):
            break
        worst[ahead] -= 1
        best[behind] += 1
        pairs_left -= 1
    return list(zip(best, worst, strict=True))
