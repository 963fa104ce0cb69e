"""Puts a Hold'em spot as a decision, and values its actions."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import Any

from showdown import _core
from showdown._cards import Cards
from showdown._frozen import quick_constructor
from showdown.games import AnswerKey, Decision
from showdown.holdem._queries import STREET_BY_BOARD, spot_sums
from showdown.holdem._ruleset import STREETS, Ruleset

_CHECKS_BEFORE = [dict.fromkeys(STREETS[:number], "check") for number in range(len(STREETS))]
_new_decision, _new_key = quick_constructor(Decision), quick_constructor(AnswerKey)


class DecisionMaker:
    """Dealt hands and fixed spots share one, so that both ask in the same words."""

    def __init__(self, ruleset: Ruleset, system_prompt: str) -> None:
        self.ruleset = ruleset
        self._system_prompt = system_prompt
        # A street's prompts differ only in the cards, and filling those in is quicker than JSON.
        hole, dealer = ["%s"] * 2, ["%s"] * ruleset.dealer_cards_face_up
        self._prompts = [
            json.dumps(self._observation(street, hole, ["%s"] * board, dealer))
            for board, street in STREET_BY_BOARD.items()
        ]

    def decision(
        self,
        hand: int,
        hole: list[str],
        board: list[str],
        dealer: list[str],
        bankroll: int | None = None,
    ) -> Decision:
        street = STREET_BY_BOARD[len(board)]
        observation = self._observation(street, hole, board, dealer)
        if bankroll is None:
            prompt = self._prompts[street] % (*hole, *board, *dealer)
        else:
            observation["bankroll"] = bankroll
            prompt = json.dumps(observation)
        stage, actions = STREETS[street], self.ruleset._actions[street]
        return _new_decision(
            id=f"{hand}/{stage}",
            sample=hand,
            stage=stage,
            observation=observation,
            system_prompt=self._system_prompt,
            prompt=prompt,
            legal_actions=actions,
            fallback=actions[-1],
        )

    def key(self, decision: Decision) -> AnswerKey:
        seen = decision.observation
        hole, board, dealer = seen["hole_cards"], seen["community_cards"], seen.get("dealer_cards")
        if board or dealer:
            return answer_key(hole, board, self.ruleset, dealer)
        shared = _preflop_key(tuple(hole), (), self.ruleset)
        return _new_key(shared.values.copy(), shared.best_actions)

    def _observation(
        self, street: int, hole: list[str], board: list[str], dealer: list[str]
    ) -> dict[str, Any]:
        ante = self.ruleset.ante
        seen: dict[str, Any] = {
            "street": STREETS[street],
            "hole_cards": hole,
            "community_cards": board,
        }
        if dealer:
            seen["dealer_cards"] = dealer
        seen["stakes"] = {"ante": ante, "blind": ante}
        seen["earlier_actions"] = _CHECKS_BEFORE[street].copy()
        seen["legal_actions"] = [*self.ruleset._actions[street]]
        return seen


def answer_key(
    hole: Cards, board: Cards, ruleset: Ruleset, dealer: Cards | None = None
) -> AnswerKey:
    """A spot's values in antes. Ties are decided on the integer sums."""
    spot = _core.Spot(hole, board, dealer)
    sums, staked = spot_sums(spot, ruleset), spot.deals * ruleset.ante
    most, values, best = max(sums), {}, []
    for place, action in enumerate(ruleset._actions[spot.street]):
        values[action] = sums[place] / staked
        if sums[place] == most:
            best.append(action)
    return _new_key(values, tuple(best))


# Half of all decisions come before the flop, and there are few different ones.
_preflop_key = lru_cache(maxsize=4096)(answer_key)
