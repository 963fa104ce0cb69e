"""Scores a run's shoes, and counts each loss as card loss or room loss."""

import math
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from showdown.count._figures import summary_details
from showdown.count._moves import CARDS, ROOM, GradedMoves, Move, skill_tested
from showdown.count._options import CountOptions
from showdown.count._panels import Replays, shoe_panels
from showdown.count._shoe import ShoeOutcome, decision_id
from showdown.count._stakes import dominant_move
from showdown.count._tables import shoe_tables
from showdown.games import Analysis, Game, Grade, Outcome, Panel, Record, Score, Table


class CountAnalysis(Analysis):
    def mistake_kind(self, record: Record) -> str:
        return f"{self.part(record)}: {'bad' if record.action == 'bet' else 'missed'} bet"


class ShoeAnalysis(CountAnalysis):
    """Grades when asked, not shoe by shoe: an estimate needs the bet rates of the whole run."""

    def __init__(self, game: Game[CountOptions]) -> None:
        super().__init__()
        self._game = game
        self._options = game.options
        self._moves: defaultdict[str | None, array[float]] = defaultdict(lambda: array("d"))
        self._ungraded: defaultdict[str | None, list[Score]] = defaultdict(list)
        self._graded: dict[str | None, tuple[GradedMoves, list[Score]]] = {}
        self._replays = Replays(game.options)

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        assert isinstance(outcome, ShoeOutcome)
        self._graded.clear()
        self._latest_rounds = outcome.rounds
        self._replays.add(outcome, records)
        by_id = {record.id: record for record in records}
        models, stakes = outcome.seating.models, self._options.stakes
        table = self._options.position(records[0].episode)
        for number, played in enumerate(outcome.rounds, start=1):
            winners, cards, _ = played.before
            for seat, player in models.items():
                record = by_id[decision_id(number, seat)]
                self._moves[player].extend(
                    Move(
                        shoe=len(self._ungraded[player]),
                        seat=seat,
                        winners=winners,
                        cards=cards,
                        bet=played.bets[seat],
                        dominant=_or_nan(dominant_move(stakes, winners, cards)),
                        other_bettors=sum(played.bets) - played.bets[seat],
                        expected_bettors=sum(table.bet_chances(played.before)),
                        loss=_or_nan(record.loss),
                        tied=record.tied,
                        stated_p=_or_nan(record.fields.get("p_win")),
                        stated_bettors=_or_nan(record.fields.get("expected_other_bettors")),
                    )
                )
        for player, realized in outcome.realized.items():
            seats = list(models.values()).count(player)
            self._ungraded[player].append(
                Score(realized, outcome.best_value, (), outcome.stratum, seats)
            )

    def scores(self, player: str | None) -> Sequence[Score]:
        return self._grade(player)[1] if self._ungraded[player] else ()

    def part(self, record: Record) -> str:
        played = self._latest_rounds[record.observation["round"] - 1]
        return skill_tested(self._options.stakes, played.before, record)

    def details(self, player: str | None) -> dict[str, Any]:
        if not self._ungraded[player]:
            return {}
        return summary_details(*self._grade(player), self._game)

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return shoe_tables(details) if details else ()

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        return shoe_panels(self._options, details, self._replays.panel())

    def _grade(self, player: str | None) -> tuple[GradedMoves, list[Score]]:
        if player not in self._graded:
            moves = GradedMoves(
                self._moves[player], self._options.stakes, exact=self._options.exact
            )
            self._graded[player] = moves, _with_grades(self._ungraded[player], moves)
        return self._graded[player]


def _with_grades(shoes: Sequence[Score], moves: GradedMoves) -> list[Score]:
    columns = (moves.about_cards.tolist(), moves.loss.tolist(), moves.tied.tolist())
    grades = [
        Grade(CARDS if about_cards else ROOM, loss, loss == 0, tied=tied)
        for about_cards, loss, tied in zip(*columns, strict=True)
    ]
    estimated_best = np.bincount(moves.shoe, moves.best_in_round).tolist()
    moves_a_shoe = len(grades) // len(shoes)
    return [
        replace(
            shoe,
            best_value=best / shoe.seats if shoe.best_value is None else shoe.best_value,
            grades=tuple(grades[place * moves_a_shoe : (place + 1) * moves_a_shoe]),
        )
        for place, (shoe, best) in enumerate(zip(shoes, estimated_best, strict=True))
    ]


def _or_nan(value: str | float | None) -> float:
    return math.nan if value is None else float(value)
