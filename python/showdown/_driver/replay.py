"""Checks a logged record against its decision, so that an edited log is never scored."""

from __future__ import annotations

import math

from showdown._errors import InputError
from showdown.games import Decision, Episode, Record


def checked_record(record: Record, episode: Episode, decision: Decision) -> Record:
    """`record` with the decision's whole observation, or an `InputError` if they disagree."""
    # A later version of a game may show more, so only what was logged has to match.
    logged, shown = record.observation, decision.observation
    if logged != shown and logged and logged.items() <= shown.items():
        return checked_record(record.model_copy(update={"observation": shown}), episode, decision)
    if (logged, record.sample, record.seat, record.player, record.stage, record.legal_actions) != (
        shown,
        decision.sample,
        decision.seat,
        decision.player,
        decision.stage,
        tuple(decision.legal_actions),
    ):
        raise InputError(f"decision {record.id!r} is not the one that this run's seed deals")
    if not _grade_is_sound(record, episode):
        raise InputError(f"the grade of decision {record.id!r} does not follow from its values")
    return record


def _grade_is_sound(record: Record, episode: Episode) -> bool:
    """A key can be slow, so it is computed again only where the record alone leaves a doubt."""
    values, best, loss = record.values, record.best_actions, record.loss
    if values is None:
        return best is None and loss is None and episode.answer_key(record.id) is None
    if not best or loss is None or values.keys() != {*record.legal_actions}:
        return False
    *rest, top = sorted(values.values())
    chosen = values.get(record.action) if record.action else min(values.values())
    if chosen is not None and not math.isclose(loss, top - chosen):  # `act` names an illegal one
        return False
    good_enough = top - 2 * (record.standard_error or 0.0)
    if len(best) == 1 and values.get(best[0]) == top and rest and rest[-1] < good_enough:
        return True  # the usual case: one action is clearly best
    if {action for action, value in values.items() if value >= good_enough} == {*best}:
        return True
    key = episode.answer_key(record.id)  # the game has its own rule for ties
    return key is not None and {*key.best_actions} == {*best}
