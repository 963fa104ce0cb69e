"""The state machine of Showdown Hold'em: a session of independent hands against the house."""

from __future__ import annotations

from collections.abc import Mapping

from showdown._base.frozen import quick_constructor
from showdown._core import Deal
from showdown.games import AnswerKey, Decision, Episode, Outcome, ReplyFormat
from showdown.holdem._decisions import DecisionMaker
from showdown.holdem._queries import PREFLOP
from showdown.holdem._ruleset import STREETS

_new_outcome = quick_constructor(Outcome, "sample", "realized", "best_value")


class Session(Episode):
    def __init__(
        self,
        index: int,
        deals: Mapping[int, Deal],
        maker: DecisionMaker,
        reply_format: ReplyFormat,
        *,
        show_bankroll: bool,
        game_value: float,
    ) -> None:
        super().__init__(index, reply_format)
        self.deals = deals
        """By the hand's number in the session."""
        self._maker = maker
        self._ruleset = maker.ruleset
        self._game_value = game_value
        self.bankroll = self._ruleset.starting_bankroll
        # A bankroll in the prompt depends on the hands before, so then they go one at a time.
        self._in_order = show_bankroll
        for hand in [min(deals)] if self._in_order else deals:
            self._offer_street(hand, PREFLOP)

    def compute_key(self, decision: Decision) -> AnswerKey:
        return self._maker.key(decision)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        hand, street, ruleset = decision.sample, STREETS.index(decision.stage), self._ruleset
        if action == "check":
            self._offer_street(hand, street + 1)
            return
        if action == "fold":
            chips = -2 * ruleset.ante
        else:
            multiple = ruleset._raises[street][decision.legal_actions.index(action)]
            chips = self.deals[hand].net_chips(ruleset._engine, multiple)
        self.bankroll += chips
        self.settle(_new_outcome(hand, {None: chips / ruleset.ante}, self._game_value))
        if self._in_order and hand + 1 in self.deals:
            self._offer_street(hand + 1, PREFLOP)

    def winnings(self) -> Mapping[int, float]:
        return {0: (self.bankroll - self._ruleset.starting_bankroll) / self._ruleset.ante}

    def _offer_street(self, hand: int, street: int) -> None:
        bankroll = self.bankroll if self._in_order else None
        self.offer(self._maker.dealt(hand, self.deals[hand], street, bankroll))


class FixedSpot(Episode):
    """One decision, after which nothing is dealt or won."""

    def __init__(
        self,
        index: int,
        spot: tuple[list[str], list[str], list[str]],
        maker: DecisionMaker,
        reply_format: ReplyFormat,
    ) -> None:
        super().__init__(index, reply_format)
        self._maker = maker
        self.offer(maker.fixed(*spot))

    def compute_key(self, decision: Decision) -> AnswerKey:
        return self._maker.key(decision)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        self.settle(Outcome(realized={None: 0.0}, best_value=0.0))
