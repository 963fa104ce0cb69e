"""How the deals of a spot end at the showdown. No ruleset changes these counts."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._cards import Cards, parse_cards
from showdown.holdem._queries import PREFLOP, STREET_BY_BOARD, as_batch, starting_hands

Count = TypeVar("Count", int, NDArray[np.int64])

# By starting hand. Each takes 19,600 flops, so it is counted when first asked for.
_preflop_counts: dict[int, list[int]] = {}


@dataclass(frozen=True)
class Outcomes(Generic[Count]):
    """Numbers of deals, out of `deals`: integers for one spot, arrays for a batch."""

    wins: Count
    ties: Count
    losses: Count
    dealer_qualifies: Count
    deals: int


def outcomes(hole: Cards, board: Cards = ()) -> Outcomes[int]:
    """Count the ways to finish the deal by who wins, and those in which the dealer qualifies."""
    cards = parse_cards(hole)
    spot = _core.Spot(cards, board)
    counts = (
        _preflop(spot.starting_hand, cards, None) if spot.street == PREFLOP else spot.outcomes()
    )
    wins, ties, losses, dealer_qualifies = counts
    return Outcomes(wins, ties, losses, dealer_qualifies, _core.DEALS[spot.street])


def outcomes_batch(
    holes: ArrayLike, boards: ArrayLike | None = None, *, threads: int | None = None
) -> Outcomes[NDArray[np.int64]]:
    """`outcomes` for (n, 2) holes and (n, 0, 3 or 5) boards."""
    batch = as_batch(holes, boards, threads)
    if batch[1].shape[1]:
        counts = _core.outcomes_batch(batch)
    else:
        hands = starting_hands(batch)
        table = np.zeros((len(_core.STARTING_HANDS), 4), np.int64)
        for hand, row in zip(*np.unique(hands, return_index=True), strict=True):
            table[hand] = _preflop(int(hand), batch[0][row].tolist(), threads)
        counts = table[hands]
    wins, ties, losses, dealer_qualifies = counts.T
    deals = _core.DEALS[STREET_BY_BOARD[batch[1].shape[1]]]
    return Outcomes(wins, ties, losses, dealer_qualifies, deals)


def _preflop(starting_hand: int, hole: list[int], threads: int | None) -> list[int]:
    if starting_hand not in _preflop_counts:
        flops = np.array(list(combinations(set(range(52)) - set(hole), 3)))
        holes = np.broadcast_to(hole, (len(flops), 2))
        counts = _core.outcomes_batch((holes, flops, threads))
        _preflop_counts[starting_hand] = counts.sum(axis=0).tolist()
    return _preflop_counts[starting_hand]
