"""Grades a reply against one row of a dataset."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from showdown import games
from showdown._base.errors import InputError
from showdown._play.rows.row import legal_values
from showdown.games import AnswerKey, Decision, Episode, Record, Reply, ReplyFormat

_NEEDED = ("game", "options", "values", "best_actions", "fallback")


def grade(row: Mapping[str, Any], reply: str | Reply | None, *, strict: bool = False) -> Record:
    """Read a model's reply to a dataset's row, and grade it as a run would.

    The row may come from JSON Lines, Parquet, pandas or Hugging Face, and needs no `messages`.

    >>> from showdown.datasets import Recipe
    >>> [row] = Recipe("holdem").rows(1)
    >>> record = grade(row, '{"action_type": "raise_4x"}')
    >>> record.action, record.best_actions, round(record.loss, 3)
    ('raise_4x', ('check',), 0.152)
    """
    if missing := [name for name in _NEEDED if name not in row]:
        raise InputError(f"the row has no {missing[0]!r}: grading needs {', '.join(_NEEDED)}")
    if not isinstance(reply, str | Reply | None):
        raise InputError(f"a reply must be text, not {type(reply).__name__}")
    try:
        question = _RowQuestion(row)
        return question.submit(question.open_decisions()[0].id, reply, strict=strict)
    except InputError:
        raise
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"this is not a row of `showdown dataset`: {error}") from None


def row_reply_format(game: str, options: Any) -> ReplyFormat:
    """The reply that a row asks for. Its options are text in Parquet, and an object elsewhere."""
    return _reply_format(game, options if isinstance(options, str) else json.dumps(options))


@lru_cache(maxsize=64)
def _reply_format(game: str, options: str) -> ReplyFormat:
    return games.make(game, json.loads(options)).reply_format


class _RowQuestion(Episode):
    """A row as an episode of one decision, so that the usual code reads and grades the reply."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        super().__init__(0, row_reply_format(row["game"], row["options"]))
        values = {action: float(value) for action, value in legal_values(row["values"]).items()}
        seen = row.get("observation", {})
        best, error = tuple(row["best_actions"]), row.get("standard_error", 0.0)
        beliefs = row["beliefs"] if isinstance(row.get("beliefs"), dict) else None
        self._key = AnswerKey(values, best, error, beliefs=beliefs)
        legal = tuple(row.get("legal_actions", values))
        fallback = row["fallback"] if isinstance(row["fallback"], str) else None  # pandas has NaN
        named = {*self._key.best_actions, fallback} - {None}
        if values.keys() != set(legal) or not named <= values.keys():
            raise InputError("the row's values must hold one number for each legal action")
        self.offer(
            Decision(
                id=str(row.get("id", "")),
                stage=row.get("stage", ""),
                observation=json.loads(seen) if isinstance(seen, str) else seen,
                system_prompt="",
                prompt="",
                legal_actions=legal,
                fallback=fallback,
            )
        )

    def compute_key(self, decision: Decision) -> AnswerKey:
        return self._key

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        """Nothing follows a row."""
