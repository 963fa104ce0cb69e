"""How the deals of a spot end at the showdown. Of a ruleset, only the deck changes these counts."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._engine.cards import Cards
from showdown.holdem._batches import Batch, solved_game
from showdown.holdem._queries import solved_opening
from showdown.holdem._ruleset import RulesetLike, as_ruleset
from showdown.holdem._solver import preflop_outcomes

Count = TypeVar("Count", int, NDArray[np.int64])


@dataclass(frozen=True)
class Outcomes(Generic[Count]):
    """Numbers of deals, out of `deals`: integers for one spot, arrays for a batch."""

    wins: Count
    ties: Count
    losses: Count
    dealer_qualifies: Count
    deals: int


def outcomes(
    hole: Cards,
    board: Cards = (),
    *,
    dealer: Cards | None = None,
    dead: Cards | None = None,
    ruleset: RulesetLike = None,
) -> Outcomes[int]:
    """Count the ways to finish the deal by who wins, and those in which the dealer qualifies.

    >>> outcomes("7h2c", "Ks9d2hJc5d", dealer="Ah")
    Outcomes(wins=27, ties=0, losses=17, dealer_qualifies=17, deals=44)
    """
    rules = as_ruleset(ruleset)
    spot = _core.Spot(hole, board, dealer, dead, rules._deck)
    opening = solved_opening(spot, rules)
    counts = spot.outcomes() if opening is None else preflop_outcomes(rules)[opening].tolist()
    wins, ties, losses, dealer_qualifies = counts
    return Outcomes(wins, ties, losses, dealer_qualifies, spot.deals)


def outcomes_batch(
    holes: ArrayLike,
    boards: ArrayLike | None = None,
    *,
    dealer: ArrayLike | None = None,
    dead: ArrayLike | None = None,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> Outcomes[NDArray[np.int64]]:
    """`outcomes` for many spots, given as to `ev_batch`.

    >>> outcomes_batch(["7h2c", "AdKd"], "Ks9d2hJc5d", dealer="Ah").wins.tolist()
    [27, 40]
    """
    rules = as_ruleset(ruleset)
    batch = Batch.read(rules, holes, boards, dealer, dead, threads)
    if (solved := solved_game(batch, rules)) is None:
        counts = _core.outcomes_batch(batch)
    else:
        openings = batch.openings()
        counts = preflop_outcomes(solved, threads)[openings]
    wins, ties, losses, dealer_qualifies = counts.T
    return Outcomes(wins, ties, losses, dealer_qualifies, batch.street_and_deals()[1])
