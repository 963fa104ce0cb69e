"""The built-in players. Each sees only what a model is shown, except for `optimal`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from showdown.endgame import _solution
from showdown.endgame._hands import hand_in
from showdown.endgame._key import key_of
from showdown.endgame._setup import PASSIVE, Setup
from showdown.games import Bot, Turn

Mix = Mapping[str, float]


def bots(whole_range: bool) -> dict[str, Bot]:
    def pure(choose: Callable[[Turn], str]) -> Callable[[Turn], Mix]:
        return lambda turn: {choose(turn): 1.0}

    mixes: dict[str, Callable[[Turn], Mix]] = {
        "equilibrium": lambda turn: equilibrium_mix(turn.decision.observation),
        "optimal": pure(lambda turn: turn.key.best_actions[0]),
        "honest": pure(_honest),
        "passive": pure(lambda turn: "check" if "check" in turn.decision.legal_actions else "call"),
        "aggressive": pure(lambda turn: turn.decision.legal_actions[-1]),
        "random": pure(Turn.random_action),
    }
    return {name: partial(_state if whole_range else _draw, mix) for name, mix in mixes.items()}


def hands_in(observation: Mapping[str, Any]) -> Sequence[str]:
    """The hands that one answer holds for."""
    return ["".join(observation["hole_cards"]), *observation.get("same_answer_for", ())]


def equilibrium_mix(observation: Mapping[str, Any]) -> dict[str, float]:
    return mix_at(key_of(Setup.seen_in(observation)).turn(observation["history"]), observation)


def mix_at(turn: _solution.Turn, observation: Mapping[str, Any]) -> dict[str, float]:
    """How the solver plays these hands, as a mean over those that come to this turn."""
    setup = Setup.seen_in(observation)
    rows = [turn.hands.index(hand) for hand in hands_in(observation)]
    chances = np.average(turn.strategy[rows], axis=0, weights=turn.frequency[rows] + 1e-30)
    return dict(zip(setup.named(turn.actions), chances.tolist(), strict=True))


def _honest(turn: Turn) -> str:
    """Bets and raises strong hands, calls with good ones, and never bluffs."""
    seen, legal = turn.decision.observation, turn.decision.legal_actions
    equity = hand_in(seen).equity
    if "check" in legal:
        return legal[-1] if equity >= 0.9 else legal[1] if equity >= 0.75 else "check"
    if equity >= 0.95 and legal[-1] not in PASSIVE:
        return legal[-1]
    setup = Setup.seen_in(seen)
    paid = setup.paid_after(seen["history"])
    # The larger the bet, the fewer of the opponent's hands make it.
    bet_share = (max(paid) - min(paid)) / (setup.pot + sum(paid))
    needed = 0.9 if seen["history"][-1] == "raise" else 0.35 + 0.5 * bet_share
    return "call" if equity >= needed else "fold"


def _draw(mix: Callable[[Turn], Mix], turn: Turn) -> dict[str, str]:
    chances = mix(turn)
    ends = np.cumsum(list(chances.values()))
    return {"action": list(chances)[np.searchsorted(ends, turn.draw * ends[-1], side="right")]}


def _state(mix: Callable[[Turn], Mix], turn: Turn) -> dict[str, str]:
    chances = mix(turn)
    shares = ", ".join(f"{action} {100 * chance:.3f}" for action, chance in chances.items())
    return {"action": max(chances, key=chances.__getitem__), "mix": shares * (len(chances) > 1)}
