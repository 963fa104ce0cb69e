"""Scores a run's shoes, with each loss booked to the cards or to the room."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from showdown.count._figures import CARDS, ROOM, figures
from showdown.count._moves import Graded, Move, MoveLog
from showdown.count._options import CountOptions
from showdown.count._shoe import ShoeOutcome, decision_id
from showdown.count._stakes import forced_move
from showdown.games import Game, Grade, Outcome, Record, Score, Scorer


class CountScorer(Scorer):
    """Grades when asked, not shoe by shoe: an estimate needs the bet rates of the whole run."""

    def __init__(self, game: Game[CountOptions]) -> None:
        super().__init__()
        self._game = game
        self._options = game.options
        self._moves: defaultdict[str | None, MoveLog] = defaultdict(MoveLog)
        self._ungraded: defaultdict[str | None, list[Score]] = defaultdict(list)
        self._graded: dict[str | None, tuple[Graded, list[Score]]] = {}

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        assert isinstance(outcome, ShoeOutcome)
        self._graded.clear()
        by_id = {record.id: record for record in records}
        models, stakes = outcome.seating.models, self._options.stakes
        for number, played in enumerate(outcome.rounds, start=1):
            forced = forced_move(stakes, played.winners_left, played.cards_left)
            for seat, player in models.items():
                record = by_id[decision_id(number, seat)]
                self._moves[player].append(
                    Move(
                        shoe=len(self._ungraded[player]),
                        seat=seat,
                        winners=played.winners_left,
                        cards=played.cards_left,
                        bet=played.bets[seat],
                        forced=_number(forced),
                        other_bettors=sum(played.bets) - played.bets[seat],
                        expected_rule_bettors=played.expected_rule_bettors,
                        loss=_number(record.loss),
                        said_p=_number(record.fields.get("p_win")),
                        said_bettors=_number(record.fields.get("expected_other_bettors")),
                    )
                )
        for player, realized in outcome.realized.items():
            seats = list(models.values()).count(player)
            self._ungraded[player].append(
                Score(realized, outcome.best_value, (), outcome.stratum, seats)
            )

    def scores(self, player: str | None) -> Sequence[Score]:
        return self._grade(player)[1] if self._ungraded[player] else ()

    def details(self, player: str | None) -> dict[str, Any]:
        if not self._ungraded[player]:
            return {}
        return figures(*self._grade(player), self._game)

    def _grade(self, player: str | None) -> tuple[Graded, list[Score]]:
        if player not in self._graded:
            moves = self._moves[player].grade(self._options.stakes, exact=self._options.exact)
            self._graded[player] = moves, _with_grades(self._ungraded[player], moves)
        return self._graded[player]


def _with_grades(shoes: Sequence[Score], moves: Graded) -> list[Score]:
    grades = [
        Grade(CARDS if about_cards else ROOM, loss, loss == 0)
        for about_cards, loss in zip(moves.about_cards.tolist(), moves.loss.tolist(), strict=True)
    ]
    estimated_best = np.bincount(moves.shoe, moves.best_in_round).tolist()
    each = len(grades) // len(shoes)
    return [
        Score(
            realized=shoe.realized,
            best_value=best / shoe.seats if shoe.best_value is None else shoe.best_value,
            grades=tuple(grades[place * each : (place + 1) * each]),
            stratum=shoe.stratum,
            seats=shoe.seats,
        )
        for place, (shoe, best) in enumerate(zip(shoes, estimated_best, strict=True))
    ]


def _number(value: str | float | None) -> float:
    return math.nan if value is None else float(value)
