"""The state machine of Showdown Hold'em: a session of independent hands against the house."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property

from showdown._core import Deal
from showdown._engine.cards import category_in_words
from showdown._engine.spot_names import with_symbols
from showdown.games import AnswerKey, Decision, Episode, Game, Outcome, Record
from showdown.holdem import _decisions
from showdown.holdem._house_rules import in_words, stated_rules
from showdown.holdem._options import HoldemOptions
from showdown.holdem._queries import STREET_BY_BOARD
from showdown.holdem._ruleset import STREETS, Ruleset
from showdown.holdem._solver import game_value

_BOARD_SIZES = dict(zip(STREETS, STREET_BY_BOARD, strict=True))


class Session(Episode):
    def __init__(
        self, game: Game[HoldemOptions], index: int, rules: Ruleset, deals: Mapping[int, Deal]
    ) -> None:
        """`deals` are by the hand's number in the session."""
        super().__init__(index, game.reply_format)
        self.deals = deals
        self._ruleset = rules
        self._stated = stated_rules(rules) if game.options.house_rules else None
        self._system_prompt = game.system_prompt
        self.bankroll = self._ruleset.starting_bankroll
        # A bankroll in the prompt depends on the hands before, so then they go one at a time.
        self._show_bankroll = game.options.show_bankroll
        for hand in [min(deals)] if self._show_bankroll else deals:
            self._offer_street(hand, "preflop")

    def compute_key(self, decision: Decision) -> AnswerKey:
        return _decisions.answer_key(decision.observation, self._ruleset)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        hand, street, rules = decision.sample, decision.stage, self._ruleset
        if action == "check":
            self._offer_street(hand, STREETS[STREETS.index(street) + 1])
            return
        if action == "fold":
            chips = -2 * rules.ante
        else:
            multiple = rules.raises(street)[decision.legal_actions.index(action)]
            chips = self.deals[hand].net_chips(rules._engine, multiple)
        self.bankroll += chips
        self.settle(
            Outcome(
                sample=hand,
                realized={None: chips / rules.ante},
                best_value=self._game_value,
                group=json.dumps(self._stated) if self._stated else "",
            )
        )
        if self._show_bankroll and hand + 1 in self.deals:
            self._offer_street(hand + 1, "preflop")

    @cached_property
    def _game_value(self) -> float:
        return game_value(self._ruleset)

    def winnings(self) -> Mapping[int, float]:
        return {0: (self.bankroll - self._ruleset.starting_bankroll) / self._ruleset.ante}

    def narrate(self, decision: Decision) -> str:
        return f"Table   {in_words(self._ruleset)}" if self._stated else ""

    def narrate_result(self, record: Record) -> str:
        if (outcome := self.outcomes.get(record.sample)) is None:
            return ""
        deal = self.deals[record.sample]

        def shown(hole: Sequence[str]) -> str:
            return f"{with_symbols(hole)}, {category_in_words([*hole, *deal.board])}"

        return (
            f"Board   {with_symbols(deal.board)}\n"
            f"You     {shown(deal.hole)}\n"
            f"Dealer  {shown(deal.dealer)}\n"
            f"Result  {outcome.realized[None]:+g} antes, bankroll {self.bankroll:,} chips"
        )

    def _offer_street(self, hand: int, street: str) -> None:
        deal, rules = self.deals[hand], self._ruleset
        board, shown = deal.board[: _BOARD_SIZES[street]], deal.dealer[: rules.dealer_cards_face_up]
        seen = _decisions.observe(deal.hole, board, shown, rules)
        if self._stated:
            seen["ruleset"] = self._stated
        if self._show_bankroll:
            seen["bankroll"] = self.bankroll
        self.offer(_decisions.decision(hand, seen, self._system_prompt))
