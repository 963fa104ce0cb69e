"""Puts a Hold'em spot as a decision, and values its actions."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from showdown import _core
from showdown._base.frozen import quick_constructor
from showdown._engine.cards import Cards
from showdown.games import AnswerKey, Decision
from showdown.holdem._queries import STREET_BY_BOARD, spot_sums
from showdown.holdem._ruleset import STREETS, Ruleset

_new_key = quick_constructor(AnswerKey, "values", "best_actions")


class DecisionMaker:
    """Dealt hands and fixed spots share one, so that both ask in the same words."""

    def __init__(self, ruleset: Ruleset, system_prompt: str) -> None:
        self.ruleset = ruleset
        self._system_prompt = system_prompt
        self._views = [self._view(board_cards) for board_cards in STREET_BY_BOARD]
        self._constructors = [self._constructor(stage) for stage in STREETS]

    def dealt(self, hand: int, deal: _core.Deal, street: int, bankroll: int | None) -> Decision:
        observation, prompt = self._views[street].of(deal)
        if bankroll is not None:
            observation["bankroll"] = bankroll
            prompt = json.dumps(observation)
        return self._constructors[street](f"{hand}/{STREETS[street]}", hand, observation, prompt)

    def fixed(self, hole: list[str], board: list[str], dealer: list[str]) -> Decision:
        street, observation = STREET_BY_BOARD[len(board)], self._observation(hole, board, dealer)
        prompt = json.dumps(observation)
        return self._constructors[street](f"0/{STREETS[street]}", 0, observation, prompt)

    def key(self, decision: Decision) -> AnswerKey:
        seen = decision.observation
        hole, board, dealer = seen["hole_cards"], seen["community_cards"], seen.get("dealer_cards")
        if board or dealer:
            return answer_key(hole, board, self.ruleset, dealer)
        shared = _preflop_key(tuple(hole), (), self.ruleset)
        return _new_key(shared.values.copy(), shared.best_actions)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.ruleset, self._system_prompt)

    def _observation(self, hole: list[str], board: list[str], dealer: list[str]) -> dict[str, Any]:
        street, ante = STREET_BY_BOARD[len(board)], self.ruleset.ante
        return {
            "street": STREETS[street],
            "hole_cards": hole,
            "community_cards": board,
            **({"dealer_cards": dealer} if dealer else {}),
            "stakes": {"ante": ante, "blind": ante},
            "earlier_actions": dict.fromkeys(STREETS[:street], "check"),
            "legal_actions": [*self.ruleset._actions[street]],
        }

    def _view(self, board_cards: int) -> _core.View:
        """A street's observation and prompt, for the extension to fill each deal's cards into."""
        face_up = self.ruleset.dealer_cards_face_up
        example = self._observation(["?"] * 2, ["?"] * board_cards, ["?"] * face_up)
        blank = {name: None if name.endswith("_cards") else each for name, each in example.items()}
        return _core.View(blank, json.dumps(example).split("?"), board_cards, face_up)

    def _constructor(self, stage: str) -> Callable[..., Decision]:
        actions = self.ruleset.actions(stage)
        return quick_constructor(
            Decision,
            *("id", "sample", "observation", "prompt"),
            stage=stage,
            system_prompt=self._system_prompt,
            legal_actions=actions,
            fallback=actions[-1],
        )


def answer_key(
    hole: Cards, board: Cards, ruleset: Ruleset, dealer: Cards | None = None
) -> AnswerKey:
    """A spot's values in antes. Ties are decided on the integer sums."""
    spot = _core.Spot(hole, board, dealer, None, ruleset._deck)
    sums, staked = spot_sums(spot, ruleset), spot.deals * ruleset.ante
    most, values, best = max(sums), {}, []
    for place, action in enumerate(ruleset._actions[spot.street]):
        values[action] = sums[place] / staked
        if sums[place] == most:
            best.append(action)
    return _new_key(values, tuple(best))


# Half of all decisions come before the flop, and there are few different ones.
_preflop_key = lru_cache(maxsize=4096)(answer_key)
