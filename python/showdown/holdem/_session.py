"""The state machine of Showdown Hold'em: a session of independent hands against the house."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from showdown._cards import Cards, card_names, evaluate, hand_category
from showdown.games import AnswerKey, Decision, Episode, Outcome, ReplyFormat
from showdown.holdem._options import HoldemOptions
from showdown.holdem._queries import STREET_BY_BOARD, chip_sums
from showdown.holdem._ruleset import STREETS, Ruleset

_BOARD_SEEN = {"preflop": 0, "flop": 3, "river": 5}


@dataclass(frozen=True, slots=True)
class Deal:
    """All nine cards of one hand."""

    hole: Sequence[str]
    dealer: Sequence[str]
    board: Sequence[str]

    @classmethod
    def from_shuffle(cls, cards: Sequence[int]) -> Deal:
        names = card_names(cards)
        return cls(names[0:2], names[2:4], names[4:9])


def answer_key(hole: Cards, board: Cards, ruleset: Ruleset) -> AnswerKey:
    """A spot's values in antes. Ties are decided on the integer sums."""
    sums = chip_sums(hole, board, ruleset=ruleset)
    most, staked = max(sums.chips.values()), sums.deals * ruleset.ante
    return AnswerKey(
        {action: chips / staked for action, chips in sums.chips.items()},
        tuple(action for action, chips in sums.chips.items() if chips == most),
    )


def showdown_chips(deal: Deal, play_multiple: int, ruleset: Ruleset) -> int:
    """The player's net chips after a raise of `play_multiple` antes."""
    player = evaluate([*deal.hole, *deal.board])
    dealer = evaluate([*deal.dealer, *deal.board])
    ante = 0 if hand_category(dealer) == "high_card" else ruleset.ante
    play, blind = play_multiple * ruleset.ante, ruleset.ante
    if player > dealer:
        return ante + play + ruleset.blind_payout(hand_category(player))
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
        seen = decision.observation
        return answer_key(seen["hole_cards"], seen["community_cards"], self._ruleset)

    def _ask(self, hand: int, hole: Sequence[str], board: Sequence[str], **more: int) -> None:
        street = STREETS[STREET_BY_BOARD[len(board)]]
        actions = self._ruleset.actions(street)
        observation: dict[str, Any] = {
            "street": street,
            "hole_cards": list(hole),
            "community_cards": list(board),
            "stakes": {"ante": self._ruleset.ante, "blind": self._ruleset.ante},
            "earlier_actions": dict.fromkeys(STREETS[: STREETS.index(street)], "check"),
            "legal_actions": list(actions),
            **more,
        }
        self.offer(
            Decision(
                id=f"{hand}/{street}",
                sample=hand,
                stage=street,
                observation=observation,
                system_prompt=self._system_prompt,
                prompt=json.dumps(observation),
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
            self._offer_street(hand, STREETS[STREETS.index(street) + 1])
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
        self._ask(hand, deal.hole, deal.board[: _BOARD_SEEN[street]], **shown)


class FixedSpot(_Hands):
    """One decision, after which nothing is dealt or won."""

    def __init__(
        self,
        index: int,
        spot: tuple[Sequence[str], Sequence[str]],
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
