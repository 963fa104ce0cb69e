"""Exact values of single spots, and seeded deals. Nothing here waits for NumPy to load."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from showdown import _core
from showdown._base.errors import InputError
from showdown.holdem._checks import whole_number
from showdown.holdem._ruleset import Ruleset, RulesetLike, as_ruleset
from showdown.holdem._solver import preflop_sums

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from showdown._engine.cards import Cards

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
    rules, spot = as_ruleset(ruleset), _core.Spot(hole, board, dealer, dead)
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
    spot = _core.Spot(hole, board, dealer, dead)
    return ChipSums(spot_chips(spot, as_ruleset(ruleset)), spot.deals)


def deal_batch(
    seed: int, hands: int, *, start: int = 0, threads: int | None = None
) -> NDArray[np.uint8]:
    """The cards of hands `start` onwards, one a row: 2 for the player, 2 dealer, 5 board.

    >>> deal_batch(seed=0, hands=1).tolist()
    [[35, 29, 46, 10, 38, 9, 42, 41, 1]]
    """
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    start = whole_number("start", start, 0, 2**64 - 1)
    hands = whole_number("hands", hands, 0, min(MAX_DEALS, 2**64 - start))
    return _core.deal_batch(seed, start, hands, threads)


def simple_action(hole: Cards, board: Cards = (), ruleset: RulesetLike = None) -> str:
    """The action of `bot:simple`: the best one before the flop, then rules of thumb."""
    rules, spot = as_ruleset(ruleset)._face_down, _core.Spot(hole, board)
    if spot.street == PREFLOP:
        chips = spot_chips(spot, rules)
        return max(chips, key=chips.__getitem__)
    return rules._actions[spot.street][0 if spot.simple_raises() else -1]


def spot_chips(spot: _core.Spot, rules: Ruleset) -> dict[str, int]:
    """Each legal action's chip sum."""
    return dict(zip(rules._actions[spot.street], spot_sums(spot, rules), strict=True))


def spot_sums(spot: _core.Spot, rules: Ruleset) -> list[int]:
    """The chip sums, in the order of the legal actions."""
    if rules.dealer_cards_face_up:
        check_shown(spot.shown, rules)
    opening = spot.opening
    # One spot is counted much sooner than a game is solved, so a game that is not the ruleset's
    # own is not solved for it.
    if opening is not None and spot.shown == rules.dealer_cards_face_up:
        return preflop_sums(rules, opening)
    return spot.chip_sums(rules._engine)


def check_shown(shown: int, rules: Ruleset) -> None:
    """Refuse a spot that cannot arise in the face-up game."""
    if shown < rules.dealer_cards_face_up:
        raise InputError(
            "this ruleset has one of the dealer's cards face up, so give that card as dealer"
        )
