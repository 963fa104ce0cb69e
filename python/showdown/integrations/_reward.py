"""The dense rewards that the training adapters give."""

from collections.abc import Mapping
from statistics import fmean

from showdown.games import NumberField, Reading, Record, ReplyFormat

_BAD_REPLY_PENALTY = 1.0


def minus_loss(values: Mapping[str, float], action: str | None) -> float:
    """0 for a best action. A reply with no legal action gets less than the worst one.

    No fallback is played: it is often the best move, and a model would learn to say nothing.
    """
    best = max(values.values())
    if action is None:
        return min(values.values()) - best - _BAD_REPLY_PENALTY
    return values[action] - best


def number_fields(reply_format: ReplyFormat) -> list[NumberField]:
    return [field for field in reply_format.fields if isinstance(field, NumberField)]


def belief_score(
    reply_format: ReplyFormat, truths: Mapping[str, float], reply: Reading | Record
) -> float:
    """The quadratic (Brier) score, from 0 to 1, as a mean over the numbers that a reply states.

    It is proper: whatever a model cannot know, it does best by stating what it expects. A number
    that is left out scores 0, so that silence never beats a guess. A bad reply scores -1.
    """
    if reply.fallback:
        return -_BAD_REPLY_PENALTY
    stated = reply.fields

    def score(field: NumberField) -> float:
        if field.name not in stated:
            return 0.0
        error = float(stated[field.name]) - truths[field.name]
        return 1 - (error / (field.maximum - field.minimum)) ** 2

    return fmean(score(field) for field in number_fields(reply_format) if field.name in truths)
