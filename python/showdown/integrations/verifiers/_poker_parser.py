"""The parser of the `poker` environment in verifiers 0.3."""

from __future__ import annotations

from showdown import games
from showdown.integrations.verifiers._environment import ReplyParser


class PokerJSONParser(ReplyParser):
    """Reads "fold", "call" or "raise" from a reply, or None."""

    def __init__(self) -> None:
        super().__init__(games.make("poker").reply_format)

    def _format_score(self, reading: games.Reading) -> float:
        # As in the environment's `format_reward`, a further field does not make a reply invalid.
        return float(reading.action is not None and "not_json_only" not in reading.faults)
