"""The Count as single questions, for an exam or a file of spots."""

from __future__ import annotations

import re

from showdown.count._figures import CARDS, ROOM
from showdown.count._options import CountOptions
from showdown.count._stakes import dominant_move
from showdown.count._streams import shuffled_shoe
from showdown.games import Record, Scorer

_ROW_ID = re.compile(r"(\d{1,20})/(\d{1,9})/\d+/\d+")


def winners_left(options: CountOptions, record: Record) -> int | None:
    """From the history, or from the shoe that the row's id names. None if there is neither."""
    seen = record.observation
    if "history" in seen:
        return options.winners - sum(past["card"] == "winner" for past in seen["history"])
    if match := _ROW_ID.fullmatch(record.id):
        cards = shuffled_shoe(int(match[1]), int(match[2]), options.winners, options.losers)
        return sum(cards[seen["round"] - 1 :])
    return None


class QuestionScorer(Scorer):
    def __init__(self, options: CountOptions) -> None:
        super().__init__()
        self._options = options

    def part(self, record: Record) -> str:
        winners = winners_left(self._options, record)
        if winners is None:
            return record.stage
        cards = self._options.cards - record.observation["round"] + 1
        dominant = dominant_move(self._options.stakes, winners, cards)
        about_cards = dominant is not None and (
            dominant != (record.action == "bet") or not record.loss
        )
        return CARDS if about_cards else ROOM
