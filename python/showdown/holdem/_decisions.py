"""Puts a Hold'em spot as a decision, and values its actions."""

import json
from collections.abc import Mapping
from typing import Any

from showdown.games import AnswerKey, Decision
from showdown.holdem._queries import STREET_BY_BOARD, chip_sums
from showdown.holdem._ruleset import STREETS, Ruleset


def observe(hole: list[str], board: list[str], dealer: list[str], rules: Ruleset) -> dict[str, Any]:
    street = STREET_BY_BOARD[len(board)]
    return {
        "street": STREETS[street],
        "hole_cards": hole,
        "community_cards": board,
        **({"dealer_cards": dealer} if dealer else {}),
        "stakes": {"ante": rules.ante, "blind": rules.ante},
        "earlier_actions": dict.fromkeys(STREETS[:street], "check"),
        "legal_actions": list(rules.actions(STREETS[street])),
    }


def decision(hand: int, seen: dict[str, Any], system_prompt: str) -> Decision:
    return Decision(
        id=f"{hand}/{seen['street']}",
        sample=hand,
        stage=seen["street"],
        observation=seen,
        system_prompt=system_prompt,
        prompt=json.dumps(seen),
        legal_actions=tuple(seen["legal_actions"]),
        fallback=seen["legal_actions"][-1],
    )


def answer_key(seen: Mapping[str, Any], rules: Ruleset) -> AnswerKey:
    """A spot's values in antes. Ties are decided on the integer sums."""
    hole, board, dealer = seen["hole_cards"], seen["community_cards"], seen.get("dealer_cards")
    sums = chip_sums(hole, board, dealer=dealer, ruleset=rules)
    values = {action: chips / (sums.deals * rules.ante) for action, chips in sums.chips.items()}
    most = max(sums.chips.values())
    return AnswerKey(values, tuple(action for action in values if sums.chips[action] == most))
