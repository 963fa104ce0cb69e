"""Hold'em in the report: its kinds of mistake, its cards, and the starting-hand charts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from showdown.games import Cell, Grid, Outcome, Panel, Record, Reporter
from showdown.holdem._ruleset import Ruleset
from showdown.holdem._solver import solve

RANKS = "AKQJT98765432"


def hand_at(row: int, column: int) -> str:
    """The starting hand in a square of the usual chart, with suited hands above the diagonal."""
    high, low = (RANKS[place] for place in sorted((row, column)))
    return high + low + ("" if row == column else "s" if row < column else "o")


class HoldemReporter(Reporter):
    title = "Showdown Hold'em"
    part_name = "street"
    label_name = "holding"
    mistake_kinds: ClassVar[Mapping[str, str]] = {
        "too timid": "checked or folded where a raise was best",
        "too bold": "raised where a check or fold was best",
        "wrong size": "raised where another raise was best",
    }

    def __init__(self, ruleset: Ruleset) -> None:
        self.chips_per_unit = ruleset.ante
        self._ruleset = ruleset
        self._played: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._wrong: Counter[str] = Counter()
        self._lost: defaultdict[str, float] = defaultdict(float)
        self._exam_questions = 0

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        first = records[0]
        self._exam_questions += outcome.exam_stake is not None
        if first.stage == "preflop":
            hand = _starting_hand(first.observation["hole_cards"])
            self._played[hand][str(first.action)] += 1
            self._wrong[hand] += not first.correct
            self._lost[hand] += outcome.exam_weight * (first.loss or 0.0)

    def mistake_kind(self, record: Record) -> str:
        passive = record.legal_actions[-1]
        if record.action == passive:
            return "too timid"
        return "too bold" if record.best_actions == (passive,) else "wrong size"

    def cards(self, observation: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        return {"Hand": observation["hole_cards"], "Board": observation["community_cards"]}

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        if not self._played:
            return ()
        values = solve(self._ruleset).hands
        return [
            _chart(
                "Starting hands, as played",
                lambda hand: self._played_cell(hand, values[hand]),
                "The action played most often; the stronger the shade, the more often it raised. "
                "A ring marks a hand misplayed one time in ten or more. A gap never came up.",
            ),
            _chart(
                "Starting hands, under best play",
                lambda hand: _best_cell(hand, values[hand]),
                "Suited hands are above the diagonal. A number is a raise in antes, "
                "and a dot is a check.",
            ),
        ]

    def _played_cell(self, hand: str, values: Mapping[str, float]) -> Cell:
        best = f"Best is {_best_action(values)}."
        if hand not in self._played:
            return Cell("", f"{hand}: never came up. {best}")
        played = self._played[hand].most_common()
        times = self._played[hand].total()
        counts = ", ".join(f"{action} {count:,} of {times:,}" for action, count in played)
        if not self._wrong[hand]:
            lost = ""
        elif self._exam_questions:
            lost = f" Adds {self._lost[hand] / self._exam_questions:.4f} to ev_loss."
        else:
            lost = f" Lost {self._lost[hand]:,.2f} antes in all."
        return Cell(
            _short(played[0][0]),
            f"{hand}: {counts}. {best}{lost}",
            shade=1 - self._played[hand]["check"] / times,
            mistake=10 * self._wrong[hand] >= times,
        )


def _chart(title: str, cell: Callable[[str], Cell], caption: str) -> Grid:
    places = range(len(RANKS))
    rows = {RANKS[row]: [cell(hand_at(row, column)) for column in places] for row in places}
    return Grid(title, list(RANKS), rows, caption)


def _best_cell(hand: str, values: Mapping[str, float]) -> Cell:
    best = _best_action(values)
    worth = ", ".join(f"{action} {value:+.4f}" for action, value in values.items())
    return Cell(_short(best), f"{hand}: {worth} antes.", shade=float(best != "check"))


def _starting_hand(hole: Sequence[str]) -> str:
    high, low = sorted(RANKS.index(card[0]) for card in hole)
    return hand_at(high, low) if hole[0][1] == hole[1][1] else hand_at(low, high)


def _best_action(values: Mapping[str, float]) -> str:
    return max(values, key=values.__getitem__)


def _short(action: str) -> str:
    return "·" if action == "check" else action.removeprefix("raise_").removesuffix("x")
