"""The state machine of Showdown Hold'em: a session of independent hands against the house."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from showdown import _core
from showdown._cards import Cards, card_names
from showdown.games import AnswerKey, Decision, Episode, Outcome, ReplyFormat
from showdown.holdem._options import HoldemOptions
from showdown.holdem._queries import STREET_BY_BOARD, deal_batch, spot_chips
from showdown.holdem._ruleset import STREETS, Ruleset

_BOARD_SEEN = {"preflop": 0, "flop": 3, "river": 5}
_NEXT_STREET = {"preflop": "flop", "flop": "river"}
_CHECKS_BEFORE = [dict.fromkeys(STREETS[:number], "check") for number in range(len(STREETS))]
_HANDS_DEALT_AT_ONCE = 512  # a call to the engine costs as much as dealing a few hundred


class Deal(NamedTuple):
    """All nine cards of one hand."""

    hole: Sequence[str]
    dealer: Sequence[str]
    board: Sequence[str]


def dealt_hand(seed: int, number: int, *, alone: bool = False) -> Deal:
    """The hand with this number in a run, counting on from one session to the next.

    Its neighbours are dealt with it, unless it is wanted `alone`, as in an exam.
    """
    size = 1 if alone else _HANDS_DEALT_AT_ONCE
    block, place = divmod(number, size)
    return _dealt_block(seed, block, size)[place]


@lru_cache(maxsize=4)
def _dealt_block(seed: int, block: int, size: int) -> list[Deal]:
    shuffles = deal_batch(seed, size, start=block * size, threads=1)
    names = np.array(card_names(range(52)), object)[shuffles].tolist()
    return [Deal(cards[0:2], cards[2:4], cards[4:9]) for cards in map(tuple, names)]


def answer_key(
    hole: Cards, board: Cards, ruleset: Ruleset, dealer: Cards | None = None
) -> AnswerKey:
    """A spot's values in antes. Ties are decided on the integer sums."""
    spot = _core.Spot(hole, board, dealer)
    sums, staked = spot_chips(spot, ruleset), spot.deals * ruleset.ante
    most, values, best = max(sums.values()), {}, []
    for action, chips in sums.items():
        values[action] = chips / staked
        if chips == most:
            best.append(action)
    return AnswerKey(values, tuple(best))


# Half of all decisions come before the flop, and there are few different ones.
_preflop_key = lru_cache(maxsize=4096)(answer_key)


def showdown_chips(deal: Deal, play_multiple: int, ruleset: Ruleset) -> int:
    """The player's net chips after a raise of `play_multiple` antes."""
    player = _core.evaluate([*deal.hole, *deal.board])
    dealer = _core.evaluate([*deal.dealer, *deal.board])
    ante = 0 if _core.hand_category(dealer) == "high_card" else ruleset.ante
    play, blind = play_multiple * ruleset.ante, ruleset.ante
    if player > dealer:
        return ante + play + ruleset.blind_payout(_core.hand_category(player))
    return 0 if player == dealer else -(ante + play + blind)


class _Hands(Episode):
    """What dealt hands and fixed spots share, so that both put a question in the same words."""

    def __init__(
        self, index: int, options: HoldemOptions, system_prompt: str, reply_format: ReplyFormat
    ) -> None:
        super().__init__(index, reply_format)
        self._ruleset = options.ruleset
        self._system_prompt = system_prompt

    def compute_key(self, decision: Decision) -> AnswerKey:
        hole, board = decision.observation["hole_cards"], decision.observation["community_cards"]
        dealer = decision.observation.get("dealer_cards")
        if board or dealer:
            return answer_key(hole, board, self._ruleset, dealer)
        shared = _preflop_key(tuple(hole), (), self._ruleset)
        return AnswerKey(dict(shared.values), shared.best_actions)

    def _ask(
        self,
        hand: int,
        hole: Sequence[str],
        board: Sequence[str],
        dealer: Sequence[str],
        **more: int,
    ) -> None:
        number, ante = STREET_BY_BOARD[len(board)], self._ruleset.ante
        street, actions = STREETS[number], self._ruleset._actions[number]
        observation: dict[str, Any] = {
            "street": street,
            "hole_cards": [*hole],
            "community_cards": [*board],
            **({"dealer_cards": [*dealer]} if dealer else {}),
            "stakes": {"ante": ante, "blind": ante},
            "earlier_actions": {**_CHECKS_BEFORE[number]},
            "legal_actions": [*actions],
            **more,
        }
        self.offer(
            Decision(
                id=f"{hand}/{street}",
                sample=hand,
                stage=street,
                observation=observation,
                system_prompt=self._system_prompt,
                prompt=msgspec.json.format(msgspec.json.encode(observation), indent=0).decode(),
                legal_actions=actions,
                fallback=actions[-1],
            )
        )


class Session(_Hands):
    def __init__(
        self,
        index: int,
        deals: Mapping[int, Deal],
        *,
        options: HoldemOptions,
        system_prompt: str,
        reply_format: ReplyFormat,
        game_value: float,
    ) -> None:
        super().__init__(index, options, system_prompt, reply_format)
        self.deals = deals
        """By the hand's number in the session."""
        self._game_value = game_value
        self.bankroll = options.ruleset.starting_bankroll
        # A bankroll in the prompt depends on the hands before, so then they go one at a time.
        self._in_order = options.show_bankroll
        for hand in [min(deals)] if self._in_order else deals:
            self._offer_street(hand, "preflop")

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        hand, street, ruleset = decision.sample, decision.stage, self._ruleset
        if action == "check":
            self._offer_street(hand, _NEXT_STREET[street])
            return
        if action == "fold":
            chips = -2 * ruleset.ante
        else:
            multiple = ruleset.raises(street)[decision.legal_actions.index(action)]
            chips = showdown_chips(self.deals[hand], multiple, ruleset)
        self.bankroll += chips
        self.settle(
            Outcome(sample=hand, realized={None: chips / ruleset.ante}, best_value=self._game_value)
        )
        if self._in_order and hand + 1 in self.deals:
            self._offer_street(hand + 1, "preflop")

    def winnings(self) -> Mapping[int, float]:
        return {0: (self.bankroll - self._ruleset.starting_bankroll) / self._ruleset.ante}

    def _offer_street(self, hand: int, street: str) -> None:
        deal, shown = self.deals[hand], {"bankroll": self.bankroll} if self._in_order else {}
        dealer = deal.dealer[: self._ruleset.dealer_cards_face_up]
        self._ask(hand, deal.hole, deal.board[: _BOARD_SEEN[street]], dealer, **shown)


class FixedSpot(_Hands):
    """One decision, after which nothing is dealt or won."""

    def __init__(
        self,
        index: int,
        spot: tuple[Sequence[str], Sequence[str], Sequence[str]],
        *,
        options: HoldemOptions,
        system_prompt: str,
        reply_format: ReplyFormat,
    ) -> None:
        super().__init__(index, options, system_prompt, reply_format)
        self._ask(0, *spot)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        self.settle(Outcome(realized={None: 0.0}, best_value=0.0))
