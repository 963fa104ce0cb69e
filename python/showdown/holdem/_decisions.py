"""Puts a Hold'em spot as a decision, and values its actions."""

import json
from collections.abc import Mapping
from typing import Any

from showdown.games import AnswerKey, Decision
from showdown.holdem._outcomes import outcomes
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
    best = tuple(action for action in values if sums.chips[action] == most)
    beliefs = {"p_win": chances(seen, rules)["win"]} if "ruleset" in seen else None
    return AnswerKey(values, best, beliefs=beliefs)


def chances(seen: Mapping[str, Any], rules: Ruleset) -> dict[str, float]:
    """How the showdown would end."""
    hole, board, dealer = seen["hole_cards"], seen["community_cards"], seen.get("dealer_cards")
    found = outcomes(hole, board, dealer=dealer, ruleset=rules)
    counts = {"win": found.wins, "tie": found.ties, "lose": found.losses}
    return {result: count / found.deals for result, count in counts.items()}


def cards_alone(seen: Mapping[str, Any]) -> dict[str, Any]:
    """A spot as a player sees it who takes no notice of the table, or of the dealer's card."""
    return {name: seen[name] for name in ("hole_cards", "community_cards")}


def at_this_table(action: str, seen: Mapping[str, Any]) -> str:
    """An action of the standard game, where the raise may be of another size."""
    legal: list[str] = seen["legal_actions"]
    return action if action in legal else legal[0]


def standard_action(seen: Mapping[str, Any], base: Ruleset) -> str:
    """The best action from a full deck with no card shown: what a player might recite."""
    return at_this_table(answer_key(cards_alone(seen), base._standard).best_actions[0], seen)
