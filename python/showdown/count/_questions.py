"""The Count as single questions, for an exam or a file of spots.

There is no shoe to look into, so what the prompt hides is worked out from the row's id.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from showdown._statistics import part_loss, sample_weights
from showdown.count._figures import CARDS, ROOM, WeightedMeans
from showdown.count._options import CountOptions
from showdown.count._panels import CountReporter
from showdown.count._rules import bet_chance
from showdown.count._stakes import dominant_move
from showdown.count._streams import shuffled_shoe
from showdown.games import Game, Outcome, Record, Reporter, Scorer

_ROW_ID = re.compile(r"(\d{1,20})/(\d{1,9})/\d+/\d+")


class _Situation(NamedTuple):
    """What a row whose id was changed no longer tells is NaN, None or "unknown"."""

    p: float
    expected_bettors: float
    dominant: bool | None
    table: str


def _situation(options: CountOptions, record: Record) -> _Situation:
    seen, place = record.observation, _ROW_ID.fullmatch(record.id)
    cards = options.cards - seen["round"] + 1
    if "history" in seen:
        winners = options.winners - sum(past["card"] == "winner" for past in seen["history"])
        last = seen["history"][-1] if seen["history"] else None
    elif place:
        shoe = shuffled_shoe(int(place[1]), int(place[2]), options.winners, options.losers)
        winners, last = sum(shoe[-cards:]), seen["last_round"]
    else:
        return _Situation(math.nan, math.nan, None, "unknown")
    dominant = dominant_move(options.stakes, winners, cards)
    if not place and options.table == "rotate":
        return _Situation(winners / cards, math.nan, dominant, "unknown")
    seating = options.seating(int(place[2]) if place else 0)
    bettors = sum(
        bet_chance(rule, options.stakes, seat, winners, cards, last["bettors"] if last else 0)
        for seat, rule in seating.rules.items()
    )
    return _Situation(winners / cards, bettors, dominant, seating.name)


def _skill(options: CountOptions, record: Record) -> str:
    situation = _situation(options, record)
    if math.isnan(situation.p):
        return "unknown"
    # As in a whole shoe, the dominant move is a room loss if it loses by what the table does next.
    against_the_cards = situation.dominant != (record.action == "bet")
    return (
        CARDS if situation.dominant is not None and (against_the_cards or not record.loss) else ROOM
    )


class QuestionScorer(Scorer):
    def __init__(self, game: Game[CountOptions]) -> None:
        super().__init__()
        self._game = game
        self._tables: list[str] = []
        self._beliefs: list[tuple[float, ...]] = []

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        truth, fields = _situation(self._game.options, records[0]), records[0].fields
        p, bettors = (float(fields.get(n, math.nan)) for n in ("p_win", "expected_other_bettors"))
        self._tables.append(truth.table)
        self._beliefs.append((p, truth.p, bettors, truth.expected_bettors))

    def part(self, record: Record) -> str:
        return _skill(self._game.options, record)

    def details(self, player: str | None) -> dict[str, Any]:
        """docs/count.md describes each field."""
        if not (scores := self.scores(player)):
            return {}
        weights = sample_weights(scores)
        means, beliefs = WeightedMeans(np.array(weights)), np.array(self._beliefs).T
        tables = {name: {"questions": 0, CARDS: 0.0, ROOM: 0.0} for name in sorted({*self._tables})}
        for name, score, weight in zip(self._tables, scores, weights, strict=True):
            tables[name]["questions"] += 1
            if (part := score.grades[0].part) in (CARDS, ROOM):
                tables[name][part] += weight * score.loss
        skills = {
            skill: {"ev_loss": part_loss(scores, skill, self._game).model_dump()}
            | means.belief(stated, truth)
            for skill, (stated, truth) in ((CARDS, beliefs[:2]), (ROOM, beliefs[2:]))
        }
        return {"key": "exact", **skills, "loss_by_table": tables}


class QuestionReporter(Reporter):
    title = CountReporter.title
    part_name = CountReporter.part_name
    mistake_kinds = CountReporter.mistake_kinds

    def __init__(self, options: CountOptions) -> None:
        self._options = options

    def mistake_kind(self, record: Record) -> str:
        fault = "bad bet" if record.action == "bet" else "missed bet"
        return f"{_skill(self._options, record)}: {fault}"
