"""Checks a logged record against its decision, so that an edited log is never scored."""

from __future__ import annotations

import math

from showdown._errors import InputError
from showdown.games import Decision, Episode, Record


def checked_record(record: Record, episode: Episode, decision: Decision) -> Record:
    """`record` with the decision's whole observation, or an `InputError` if they disagree."""
    logged, shown = record.observation, decision.observation
    if logged != shown:
        # A later version of a game may show more, so only what was logged has to match.
        if not (logged and logged.items() <= shown.items()):
            raise _not_dealt(record)
        record = record.model_copy(update={"observation": shown})
    if (
        record.sample != decision.sample
        or record.seat != decision.seat
        or record.player != decision.player
        or record.stage != decision.stage
        or record.legal_actions != tuple(decision.legal_actions)
    ):
        raise _not_dealt(record)
    if not _grade_is_sound(record, episode):
        raise InputError(f"the grade of decision {record.id!r} does not follow from its values")
    return record


def _not_dealt(record: Record) -> InputError:
    return InputError(f"decision {record.id!r} is not the one that this run's seed deals")


def _grade_is_sound(record: Record, episode: Episode) -> bool:
    """A key can be slow, so it is computed again only where the record alone leaves a doubt."""
    values, best, loss, action = record.values, record.best_actions, record.loss, record.action
    if values is None:
        return best is None and loss is None and episode.answer_key(record.id) is None
    legal = record.legal_actions
    if not best or loss is None or (tuple(values) != legal and values.keys() != {*legal}):
        return False
    ranked = sorted(values.values())
    top, chosen = ranked[-1], values.get(action) if action else ranked[0]
    if chosen is None:
        return True  # the action is illegal, and `act` says so
    if not math.isclose(loss, top - chosen):
        return False
    good_enough = top - 2 * (record.standard_error or 0.0)
    if len(best) == 1 < len(ranked) and values.get(best[0]) == top and ranked[-2] < good_enough:
        return True  # the usual case: one action is clearly best
    if {name for name, value in values.items() if value >= good_enough} == {*best}:
        return True
    key = episode.answer_key(record.id)  # the game has its own rule for ties
    return key is not None and {*key.best_actions} == {*best}
