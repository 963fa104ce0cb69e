"""The rewards and metrics of the `poker` environment in verifiers, from a finished spot."""

import math

from showdown.games import Record
from showdown.nolimit._options import PokerOptions
from showdown.nolimit._spot import PokerOutcome

WEIGHTS = {"format_reward": 0.2, "poker_reward": 0.8}

_FIXED_REWARDS = {"fold": 0.45, "call": 0.50, "raise": 0.55}


def rewards(options: PokerOptions, outcome: PokerOutcome, record: Record) -> dict[str, float]:
    """`record` is the one decision of the model under test."""
    if record.action is None:
        poker_reward = 0.0
    elif options.use_llm_poker:
        poker_reward = 0.5 + 0.5 * math.tanh(outcome.chips / (10 * options.big_blind))
    else:
        poker_reward = _FIXED_REWARDS[record.action]
    found = {
        # This asks only for valid JSON with an allowed action, so a further field does no harm.
        "format_reward": float(record.action is not None and "not_json_only" not in record.faults),
        "poker_reward": poker_reward,
        "poker_played": float(options.use_llm_poker),
    }
    found["reward"] = sum(weight * found[name] for name, weight in WEIGHTS.items())
    return found if record.loss is None else found | {"ev_loss": record.loss}
