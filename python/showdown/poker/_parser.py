"""The parser of the `poker` environment in verifiers 0.3."""

from __future__ import annotations

from showdown.games import Reading
from showdown.integrations.verifiers._environment import ReplyParser
from showdown.poker._rewards import format_reward
from showdown.poker._spot import REPLY_FORMAT


class PokerJSONParser(ReplyParser):
    """Reads "fold", "call" or "raise" from a reply, or None."""

    def __init__(self) -> None:
        super().__init__(REPLY_FORMAT)

    def _format_score(self, reading: Reading) -> float:
        return format_reward(reading.action, reading.faults)
