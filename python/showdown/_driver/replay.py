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
    if not (_is_plainly_sound(record) or _grade_is_sound(record, episode)):
        raise InputError(f"the grade of decision {record.id!r} does not follow from its values")
    return record


def _not_dealt(record: Record) -> InputError:
    return InputError(f"decision {record.id!r} is not the one that this run's seed deals")


def _is_plainly_sound(record: Record) -> bool:
    """The quick test for the usual case, in which one action is clearly best."""
    values, best, legal = record.values, record.best_actions, record.legal_actions
    if not (values and best and len(best) == 1 and len(values) == len(legal)):
        return False
    try:
        top = values[best[0]]
        good_enough = top - 2 * abs(record.standard_error or 0.0)
        for action in legal:
            if values[action] >= good_enough and action != best[0]:
                return False
        return record.loss == top - values[record.action or ""]
    except KeyError:
        return False


def _grade_is_sound(record: Record, episode: Episode) -> bool:
    """A key can be slow, so it is computed again only where the record alone leaves a doubt."""
    values, best, loss = record.values, record.best_actions, record.loss
    if values is None:
        return best is None and loss is None and episode.answer_key(record.id) is None
    if not best or loss is None or values.keys() != {*record.legal_actions}:
        return False
    top = max(values.values())
    chosen = values.get(record.action) if record.action else min(values.values())
    if chosen is not None and not math.isclose(loss, top - chosen):  # `act` names an illegal one
        return False
    good_enough = top - 2 * (record.standard_error or 0.0)
    if {action for action, value in values.items() if value >= good_enough} == {*best}:
        return True
    key = episode.answer_key(record.id)  # the game has its own rule for ties
    return key is not None and {*key.best_actions} == {*best}
