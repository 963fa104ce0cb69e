"""Checks a logged record against its decision, so that an edited log is never scored."""

import math
import re

from showdown._base.errors import InputError
from showdown._base.limits import MAX_REPLY_CHARS
from showdown.games import Decision, Episode, Record, Reply, ReplyFormat

_ONE_PLAIN_OBJECT = re.compile(r"\s*\{[^{}]*\}\s*")


def checked_record(
    record: Record, episode: Episode, decision: Decision, reply_format: ReplyFormat
) -> Record:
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
    if not _follows_from_reply(record, reply_format):
        raise InputError(f"the move of decision {record.id!r} is not the one in its reply")
    return record


def _not_dealt(record: Record) -> InputError:
    return InputError(f"decision {record.id!r} is not the one that this run's seed deals")


def _follows_from_reply(record: Record, reply_format: ReplyFormat) -> bool:
    """Only a faultless reply is held against its record, since every reader reads those alike."""
    text = record.reply or ""
    is_cut = record.finish_reason == "length" or len(text) >= MAX_REPLY_CHARS
    if is_cut or not _ONE_PLAIN_OBJECT.fullmatch(text):
        return True
    if record.fallback == "refusal":
        return bool(record.refusal or record.finish_reason)
    reading = reply_format.read(Reply(record.reply), record.legal_actions)
    if reading.fallback or reading.faults:
        return True
    return (record.action, record.fields, record.fallback) == (reading.action, reading.fields, None)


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
    error = record.standard_error or 0.0
    for slack in (2 * error, error + 2e-9):  # of a sampled key, and of a solved one
        if {action for action, value in values.items() if top - value <= slack} == {*best}:
            return True
    key = episode.answer_key(record.id)  # the game has its own rule for ties
    return key is not None and {*key.best_actions} == {*best}
