"""Reward functions for TRL's `GRPOTrainer`, over the columns of `showdown dataset`.

In each, a reply with no legal action gets less than every legal move of its row.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from showdown._base.errors import InputError
from showdown._play.rows import legal_values, row_reply_format
from showdown.games import AnswerKey, Reading, ReplyFormat
from showdown.integrations._reward import belief_score, minus_loss, number_fields

__all__ = ["belief_reward", "best_action_reward", "ev_reward", "format_reward"]

_Completion: TypeAlias = str | Sequence[Mapping[str, Any]]
_BAD_REPLY = -1.0


def ev_reward(
    prompts: Sequence[Any], completions: Sequence[_Completion], **columns: Any
) -> list[float]:
    """Minus the action's `ev_loss`. A bad reply gets 1 less than the worst legal action."""
    return [
        minus_loss(key.values, reading.action) for reading, key, _ in _graded(completions, columns)
    ]


def best_action_reward(
    prompts: Sequence[Any], completions: Sequence[_Completion], **columns: Any
) -> list[float]:
    """1 for a best action, 0 for another legal one, and -1 for a bad reply."""
    return [
        _BAD_REPLY if reading.action is None else float(reading.action in key.best_actions)
        for reading, key, _ in _graded(completions, columns)
    ]


def format_reward(
    prompts: Sequence[Any], completions: Sequence[_Completion], **columns: Any
) -> list[float]:
    """1 for a legal action in the exact format, 0 with a format fault, and -1 for a bad reply."""
    return [
        _BAD_REPLY if reading.action is None else float(not reading.faults)
        for reading, _, _ in _graded(completions, columns)
    ]


def belief_reward(
    prompts: Sequence[Any], completions: Sequence[_Completion], **columns: Any
) -> list[float | None]:
    """From 0 to 1 for the Count's stated beliefs, by a proper scoring rule, and -1 for a bad reply.

    The row of a game that asks for no beliefs gets None, which TRL leaves out.
    """
    rewards: list[float | None] = []
    all_truths = columns.get("beliefs") or [None] * len(completions)
    for (reading, _, reply_format), truths in zip(
        _graded(completions, columns), all_truths, strict=True
    ):
        if not number_fields(reply_format):
            rewards.append(None)
        elif not truths:
            raise InputError(
                "belief_reward needs the dataset's 'beliefs' column: keep it, or export an older "
                "dataset again"
            )
        else:
            rewards.append(belief_score(reply_format, truths, reading))
    return rewards


def _graded(
    completions: Sequence[_Completion], columns: Mapping[str, Any]
) -> Iterator[tuple[Reading, AnswerKey, ReplyFormat]]:
    needed = ("game", "options", "values", "best_actions")
    for name in needed:
        if name not in columns:
            raise InputError(
                f"the reward needs the dataset's {name!r} column: keep {', '.join(needed)}, "
                "and leave remove_unused_columns off"
            )
        if len(columns[name]) != len(completions):
            raise InputError(
                f"the {name!r} column has {len(columns[name])} rows "
                f"for {len(completions)} completions"
            )
    for completion, game, options, values, best_actions in zip(
        completions, *(columns[name] for name in needed), strict=True
    ):
        key = AnswerKey(legal_values(values), tuple(best_actions))
        reply_format = row_reply_format(game, options)
        yield reply_format.read(_text(completion), tuple(key.values)), key, reply_format


def _text(completion: _Completion) -> str | None:
    """What the last message says, without its reasoning."""
    if isinstance(completion, str):
        return completion
    content = completion[-1].get("content") if completion else None
    if content is None or isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")
