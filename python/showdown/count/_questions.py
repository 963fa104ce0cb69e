"""The Count as single questions, for an exam or a file of spots.

A posed round shows all that its key goes by. Earlier releases stored rounds as a run shows them,
and what those hide is worked out from the row's id.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from showdown._base.statistics import part_loss, sample_weights
from showdown.count._analysis import CountAnalysis
from showdown.count._figures import WeightedMeans
from showdown.count._moves import CARDS, ROOM, skill_tested
from showdown.count._options import CountOptions
from showdown.count._posed import posed_key, rounds_shown, state_shown
from showdown.count._rules import State
from showdown.count._streams import shuffled_shoe
from showdown.count._tables import question_tables
from showdown.games import Decision, Game, Outcome, Record, Table

_ROW_ID = re.compile(r"(\d{1,20})/(\d{1,9})/\d+/\d+")


def dealt_in(question: Decision | Record) -> tuple[int, int] | None:
    """The seed and index of a question's shoe, unless the user has changed its id."""
    place = _ROW_ID.fullmatch(question.id)
    return (int(place[1]), int(place[2])) if place else None


def state_of(options: CountOptions, question: Decision | Record) -> State | None:
    """None if neither the prompt nor the id tells."""
    seen = question.observation
    if (shown := state_shown(options, seen)) or not (place := dealt_in(question)):
        return shown
    cards = options.cards - seen["round"] + 1
    shoe = shuffled_shoe(*place, options.winners, options.losers)
    return State(sum(shoe[-cards:]), cards, rounds_shown(seen)[-1]["bettors"])


def expected_bettors(options: CountOptions, question: Decision | Record) -> float:
    """Among the other seats, by the question's key. NaN if that cannot be told."""
    if "tables" in question.observation:
        return (posed_key(options, question.observation).beliefs or {})["expected_other_bettors"]
    now, index = state_of(options, question), _shoe_index(options, question)
    if now is None or index is None:
        return math.nan
    return sum(options.position(index).bet_chances(now))


def _shoe_index(options: CountOptions, question: Decision | Record) -> int | None:
    """Of a shoe at the question's table. Unless the tables rotate, any shoe will do."""
    if place := dealt_in(question):
        return place[1]
    return None if options.table == "rotate" else 0


class QuestionAnalysis(CountAnalysis):
    def __init__(self, game: Game[CountOptions]) -> None:
        super().__init__()
        self._game = game
        self._tables: list[str] = []
        self._beliefs: list[tuple[float, ...]] = []

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        options, record = self._game.options, records[0]
        now, index = state_of(options, record), _shoe_index(options, record)
        stated = (record.fields.get(name, math.nan) for name in ("p_win", "expected_other_bettors"))
        p, bettors = map(float, stated)
        true_p = now.p if now else math.nan
        self._tables.append("unknown" if index is None else options.seating(index).name)
        self._beliefs.append((p, true_p, bettors, expected_bettors(options, record)))

    def part(self, record: Record) -> str:
        options = self._game.options
        now = state_of(options, record)
        return skill_tested(options.stakes, now, record) if now else "unknown"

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
            skill: {"ev_loss": part_loss(scores, skill, self._game.large_mistake).model_dump()}
            | means.belief(stated, truth)
            for skill, (stated, truth) in ((CARDS, beliefs[:2]), (ROOM, beliefs[2:]))
        }
        return {"key": "exact", **skills, "loss_by_table": tables}

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return question_tables(details) if details else ()
