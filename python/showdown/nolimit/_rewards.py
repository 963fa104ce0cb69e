"""The metrics that users of the `poker` environment know, from a finished spot."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from showdown._base.statistics import accuracy
from showdown.games import Outcome, Record, Scorer
from showdown.nolimit._options import PokerOptions
from showdown.nolimit._spot import PokerOutcome

WEIGHTS = {"format_reward": 0.2, "poker_reward": 0.8}

_FIXED_REWARDS = {"fold": 0.45, "call": 0.50, "raise": 0.55}


def format_reward(action: str | None, faults: Sequence[str]) -> float:
    """1 for valid JSON with an allowed action. A further field does not make it invalid."""
    return float(action is not None and "not_json_only" not in faults)


def rewards(options: PokerOptions, outcome: Outcome, record: Record) -> dict[str, float]:
    """`record` is the one decision of the model under test."""
    assert isinstance(outcome, PokerOutcome)
    if record.action is None:
        poker_reward = 0.0
    elif options.use_llm_poker:
        poker_reward = 0.5 + 0.5 * math.tanh(outcome.chips / (10 * options.big_blind))
    else:
        poker_reward = _FIXED_REWARDS[record.action]
    return {
        "format_reward": format_reward(record.action, record.faults),
        "poker_reward": poker_reward,
        "poker_played": float(options.use_llm_poker),
    }


class RewardScorer(Scorer):
    def __init__(self, options: PokerOptions) -> None:
        super().__init__()
        self._options = options
        self._totals: defaultdict[str, float] = defaultdict(float)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        own = records[0]
        # A replayed spot is not keyed again, so its best value comes from the log.
        best_value = max(own.values.values()) if own.values else None
        super().add(Outcome(realized=outcome.realized, best_value=best_value), records)
        found = rewards(self._options, outcome, own)
        found["reward"] = sum(weight * found[name] for name, weight in WEIGHTS.items())
        if own.loss is not None:
            found["ev_loss"] = own.loss
        for name, value in found.items():
            self._totals[name] += value

    def details(self, player: str | None) -> dict[str, Any]:
        if player is not None:
            return {}
        scores = self.scores(None)
        means = {name: total / len(scores) for name, total in self._totals.items()}
        right = accuracy(grade for score in scores for grade in score.grades)
        return means if right is None else means | {"best_action": right}
