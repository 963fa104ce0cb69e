"""How the deals of a spot end at the showdown. No ruleset changes these counts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._engine.cards import Cards
from showdown.holdem._batches import Batch

Count = TypeVar("Count", int, NDArray[np.int64])

# By the dealer's cards shown and the opening. Each takes thousands of flops, so it is counted once.
_preflop_counts: dict[tuple[int, int], list[int]] = {}


@dataclass(frozen=True)
class Outcomes(Generic[Count]):
    """Numbers of deals, out of `deals`: integers for one spot, arrays for a batch."""

    wins: Count
    ties: Count
    losses: Count
    dealer_qualifies: Count
    deals: int


def outcomes(
    hole: Cards, board: Cards = (), *, dealer: Cards | None = None, dead: Cards | None = None
) -> Outcomes[int]:
    """Count the ways to finish the deal by who wins, and those in which the dealer qualifies.

    >>> outcomes("7h2c", "Ks9d2hJc5d", dealer="Ah")
    Outcomes(wins=27, ties=0, losses=17, dealer_qualifies=17, deals=44)
    """
    spot = _core.Spot(hole, board, dealer, dead)
    if spot.opening is None:
        counts = spot.outcomes()
    else:
        key = (spot.shown, spot.opening)
        counts = _preflop_counts.get(key) or _preflop_counts.setdefault(key, spot.outcomes())
    wins, ties, losses, dealer_qualifies = counts
    return Outcomes(wins, ties, losses, dealer_qualifies, spot.deals)


def outcomes_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dealer: ArrayLike | None = None,
    dead: ArrayLike | None = None,
    threads: int | None = None,
) -> Outcomes[NDArray[np.int64]]:
    """`outcomes` for many spots, given as to `ev_batch`.

    >>> outcomes_batch(["7h2c", "AdKd"], "Ks9d2hJc5d", dealer="Ah").wins.tolist()
    [27, 40]
    """
    batch = Batch.read(holes, boards, dealer, dead, threads)
    counts = _of_openings(batch) if batch.has_openings() else _core.outcomes_batch(batch)
    wins, ties, losses, dealer_qualifies = counts.T
    return Outcomes(wins, ties, losses, dealer_qualifies, batch.street_and_deals()[1])


def _of_openings(batch: Batch) -> NDArray[np.int64]:
    openings, rows, inverse = np.unique(batch.openings(), return_index=True, return_inverse=True)
    keys = [(batch.dealer.shape[1], opening) for opening in openings.tolist()]
    new = {key: row for key, row in zip(keys, rows, strict=True) if key not in _preflop_counts}
    holes, boards, dealer, dead = (cards[list(new.values())] for cards in batch[:4])
    counts = _core.outcomes_batch(Batch(holes, boards, dealer, dead, batch.threads))
    _preflop_counts.update(zip(new, counts.tolist(), strict=True))
    return np.array([_preflop_counts[key] for key in keys], np.int64).reshape(-1, 4)[inverse]
