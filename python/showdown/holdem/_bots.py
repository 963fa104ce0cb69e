"""The built-in players. Under house rules, only `optimal` takes notice of the table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from showdown.games import Bot, Turn
from showdown.holdem._decisions import at_this_table, cards_alone, chances, standard_action
from showdown.holdem._house_rules import table_of
from showdown.holdem._queries import simple_action
from showdown.holdem._ruleset import Ruleset


def bots(base: Ruleset) -> dict[str, Bot]:
    strategies: dict[str, Callable[[Turn], str]] = {
        "random": Turn.random_action,
        "aggressive": lambda turn: turn.decision.legal_actions[0],
        "passive": lambda turn: turn.decision.legal_actions[-1],
        "simple": partial(_simple, base),
        "standard": lambda turn: standard_action(turn.decision.observation, base),
    }
    by_rule = {name: partial(_rule_reply, base, choose) for name, choose in strategies.items()}
    return {"optimal": partial(_best_reply, base), **by_rule}


def _simple(base: Ruleset, turn: Turn) -> str:
    seen = turn.decision.observation
    return at_this_table(simple_action(seen["hole_cards"], seen["community_cards"], base), seen)


def _rule_reply(base: Ruleset, choose: Callable[[Turn], str], turn: Turn) -> dict[str, Any]:
    seen, said = turn.decision.observation, {"table_message": "", "rationale": "By a fixed rule."}
    if "ruleset" not in seen:
        return {"action_type": choose(turn), **said}
    return {**said, "p_win": chances(cards_alone(seen), base)["win"], "action_type": choose(turn)}


def _best_reply(base: Ruleset, turn: Turn) -> dict[str, Any]:
    values = ", ".join(f"{name} {value:+.2f}" for name, value in turn.key.values.items())
    best, seen = turn.key.best_actions[0], turn.decision.observation
    if "ruleset" not in seen:
        return {"action_type": best, "table_message": "", "rationale": f"Expected antes: {values}."}
    # Supervised rows teach this reply, so the figures that decide the move come before it.
    found = chances(seen, table_of(seen, base))
    odds = ", ".join(f"{result} {chance:.3f}" for result, chance in found.items())
    rationale = f"Chances: {odds}. Expected antes: {values}."
    return {"table_message": "", "rationale": rationale, "p_win": found["win"], "action_type": best}
