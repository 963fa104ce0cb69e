"""The metrics that users of the `poker` environment know, from a finished spot."""

import math
from collections.abc import Sequence

from showdown.games import Record
from showdown.nolimit._options import PokerOptions
from showdown.nolimit._spot import PokerOutcome

WEIGHTS = {"format_reward": 0.2, "poker_reward": 0.8}

_FIXED_REWARDS = {"fold": 0.45, "call": 0.50, "raise": 0.55}


def format_reward(action: str | None, faults: Sequence[str]) -> float:
    """1 for valid JSON with an allowed action. A further field does not make it invalid."""
    return float(action is not None and "not_json_only" not in faults)


def rewards(options: PokerOptions, outcome: PokerOutcome, record: Record) -> dict[str, float]:
    """`record` is the one decision of the model under test."""
    if record.action is None:
        poker_reward = 0.0
    elif options.use_llm_poker:
        poker_reward = 0.5 + 0.5 * math.tanh(outcome.chips / (10 * options.big_blind))
    else:
        poker_reward = _FIXED_REWARDS[record.action]
    found = {
        "format_reward": format_reward(record.action, record.faults),
        "poker_reward": poker_reward,
        "poker_played": float(options.use_llm_poker),
    }
    found["reward"] = sum(weight * found[name] for name, weight in WEIGHTS.items())
    return found if record.loss is None else found | {"ev_loss": record.loss}
