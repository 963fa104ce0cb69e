"""Exact values of single spots, and seeded deals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.limits import MAX_SEED, check_range
from showdown._engine.cards import Cards
from showdown.holdem._ruleset import Ruleset, RulesetLike, as_ruleset
from showdown.holdem._solver import preflop_sums

PREFLOP = 0
STREET_BY_BOARD = {0: 0, 3: 1, 5: 2}
MAX_DEALS = 10**9


@dataclass(frozen=True)
class ChipSums:
    """Each action's net chips over `deals` equally likely deals: EV = chips / deals / ante."""

    chips: dict[str, int]
    deals: int


def ev(
    hole: Cards,
    board: Cards = (),
    *,
    dealer: Cards | None = None,
    dead: Cards | None = None,
    ruleset: RulesetLike = None,
) -> dict[str, float]:
    """The expected net result of each legal action, in antes, with best play after a check.

    `dealer` is up to two of the dealer's cards, and `dead` any cards that are out of the deck.

    >>> ev("7h2c", "Ks9d2hJc5d", dealer="Ah", dead="3c4c")
    {'raise_1x': -0.6190476190476191, 'fold': -2.0}
    """
    rules = as_ruleset(ruleset)
    spot = _core.Spot(hole, board, dealer, dead, rules._deck)
    staked = spot.deals * rules.ante
    return {action: chips / staked for action, chips in spot_chips(spot, rules).items()}


def chip_sums(
    hole: Cards,
    board: Cards = (),
    *,
    dealer: Cards | None = None,
    dead: Cards | None = None,
    ruleset: RulesetLike = None,
) -> ChipSums:
    """`ev` in exact integers. Compare these to tell a tie from a near tie.

    >>> chip_sums("4h2d", "Js8h6s2sKs")
    ChipSums(chips={'raise_1x': -19800, 'fold': -19800}, deals=990)
    """
    rules = as_ruleset(ruleset)
    spot = _core.Spot(hole, board, dealer, dead, rules._deck)
    return ChipSums(spot_chips(spot, rules), spot.deals)


def deal_batch(
    seed: int,
    hands: int,
    *,
    start: int = 0,
    ruleset: RulesetLike = None,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """The cards of hands `start` onwards, one a row: 2 for the player, 2 dealer, 5 board.

    >>> deal_batch(seed=0, hands=1).tolist()
    [[35, 29, 46, 10, 38, 9, 42, 41, 1]]
    """
    seed = check_range("seed", seed, 0, MAX_SEED)
    start = check_range("start", start, 0, 2**64 - 1)
    hands = check_range("hands", hands, 0, min(MAX_DEALS, 2**64 - start))
    return _core.deal_batch(seed, start, hands, as_ruleset(ruleset)._deck, threads)


def simple_action(hole: Cards, board: Cards = (), ruleset: RulesetLike = None) -> str:
    """The action of `bot:simple`: the best one before the flop, then rules of thumb."""
    rules = as_ruleset(ruleset)._face_down
    spot = _core.Spot(hole, board, None, None, rules._deck)
    if spot.street == PREFLOP:
        chips = spot_chips(spot, rules)
        return max(chips, key=chips.__getitem__)
    return rules._actions[spot.street][0 if spot.simple_raises() else -1]


def spot_chips(spot: _core.Spot, rules: Ruleset) -> dict[str, int]:
    """Each legal action's chip sum."""
    opening = solved_opening(spot, rules)
    sums = spot.chip_sums(rules._engine) if opening is None else preflop_sums(rules, opening)
    return dict(zip(rules._actions[spot.street], sums, strict=True))


def solved_opening(spot: _core.Spot, rules: Ruleset) -> int | None:
    """The spot's row in the ruleset's solution, if it has one.

    One spot is counted much sooner than a game is solved, so no other game is solved for it.
    """
    check_shown(spot.shown, rules)
    return spot.opening if spot.shown == rules.dealer_cards_face_up else None


def check_shown(shown: int, rules: Ruleset) -> None:
    """Refuse a spot that cannot arise in the face-up game."""
    if shown < rules.dealer_cards_face_up:
        raise InputError(
            "this ruleset has one of the dealer's cards face up, so give that card as dealer"
        )
