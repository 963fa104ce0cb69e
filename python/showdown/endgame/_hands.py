"""What kind of hand a player holds: its equity and, on the turn, whether it is made or draws."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from showdown._engine.cards import card_names, evaluate, hand_category
from showdown._engine.equity import equity
from showdown.endgame._setup import Setup

_STRENGTHS = {
    "very strong, equity from 90%": 0.9,
    "strong, equity from 70%": 0.7,
    "fair, equity from 50%": 0.5,
    "weak, equity from 20%": 0.2,
    "very weak, equity under 20%": 0.0,
}
_DRAWN_TO = {"straight", "flush", "straight_flush", "royal_flush"}
# A flush draw has nine outs, an open-ended straight draw eight, and a gutshot four.
_STRONG_DRAW = 8


class Hand(NamedTuple):
    equity: float
    """Its share of a showdown against the whole range that the opponent is dealt."""
    is_turn: bool
    is_made: bool
    """Whether the hole cards make a pair or better."""
    outs: int
    """The river cards that would complete a straight or a flush, better than the board's own."""

    @property
    def is_strong(self) -> bool:
        """A hand that beats half of the opponent's range bets for value."""
        return self.equity >= 0.5

    @property
    def is_draw(self) -> bool:
        return self.outs > 0 and not (self.is_made and self.is_strong)

    @property
    def label(self) -> str:
        if not self.is_turn:
            return next(name for name, least in _STRENGTHS.items() if self.equity >= least)
        if self.is_made and self.equity >= 0.7:
            return "turn: made hand, equity from 70%"
        if self.outs >= _STRONG_DRAW:
            return "turn: made hand with a draw" if self.is_made else "turn: draw, 8 outs or more"
        if self.is_made:
            return "turn: made hand, equity under 70%"
        return "turn: draw, under 8 outs" if self.outs else "turn: no pair and no draw"


def hand_in(seen: Mapping[str, Any]) -> Hand:
    return _hand(Setup.seen_in(seen), len(seen["history"]) % 2, tuple(seen["hole_cards"]))


@lru_cache(maxsize=1024)
def _hand(setup: Setup, player: int, hole: tuple[str, ...]) -> Hand:
    share = equity([hole, setup.ranges[1 - player]], setup.board, threads=1).equities[0]
    cards = [*hole, *setup.board]
    is_complete = hand_category(evaluate(cards)) in _DRAWN_TO
    is_made = is_complete or any(sum(own[0] == c[0] for c in cards) > 1 for own in hole)
    rivers = set(card_names(range(52))) - set(cards) if setup.is_turn and not is_complete else ()
    ends = ((evaluate([*cards, card]), evaluate([*setup.board, card])) for card in rivers)
    outs = sum(hand_category(own) in _DRAWN_TO and own > board for own, board in ends)
    return Hand(share, setup.is_turn, is_made, outs)
