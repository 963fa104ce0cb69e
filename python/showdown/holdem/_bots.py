"""The built-in players."""

from collections.abc import Callable
from functools import partial
from typing import Any

from showdown.games import Bot, Turn
from showdown.holdem._decisions import answer_key
from showdown.holdem._queries import simple_action
from showdown.holdem._ruleset import Ruleset


def bots(rules: Ruleset) -> dict[str, Bot]:
    strategies: dict[str, Callable[[Turn], str]] = {
        "random": Turn.random_action,
        "aggressive": lambda turn: turn.decision.legal_actions[0],
        "passive": lambda turn: turn.decision.legal_actions[-1],
        "simple": partial(_simple, rules),
        "standard": partial(_standard, rules),
    }
    by_rule = {name: partial(_rule_reply, choose) for name, choose in strategies.items()}
    return {"optimal": _best_reply, **by_rule}


def _simple(rules: Ruleset, turn: Turn) -> str:
    seen = turn.decision.observation
    return simple_action(seen["hole_cards"], seen["community_cards"], rules)


def _standard(rules: Ruleset, turn: Turn) -> str:
    """The best action from a full deck with no card shown: what a player might recite."""
    face_down = turn.decision.observation | {"dealer_cards": None}
    return answer_key(face_down, rules._standard).best_actions[0]


def _rule_reply(choose: Callable[[Turn], str], turn: Turn) -> dict[str, Any]:
    return {"action_type": choose(turn), "table_message": "", "rationale": "By a fixed rule."}


def _best_reply(turn: Turn) -> dict[str, Any]:
    values = ", ".join(f"{name} {value:+.2f}" for name, value in turn.key.values.items())
    best = turn.key.best_actions[0]
    return {"action_type": best, "table_message": "", "rationale": f"Expected antes: {values}."}
