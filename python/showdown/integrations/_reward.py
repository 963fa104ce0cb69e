"""The dense reward that every training adapter gives."""

from __future__ import annotations

from collections.abc import Mapping

_BAD_REPLY_PENALTY = 1.0


def minus_loss(values: Mapping[str, float], action: str | None) -> float:
    """0 for a best action. A reply with no legal action gets less than the worst one.

    No fallback is played: it is often the best move, and a model would learn to say nothing.
    """
    best = max(values.values())
    if action is None:
        return min(values.values()) - best - _BAD_REPLY_PENALTY
    return values[action] - best
