"""Splits the loss into the read and the play, and sees how far a player moves on evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from showdown._base.statistics import Estimate, estimate_ratio, interval_text
from showdown.endgame._analysis import EndgameAnalysis
from showdown.endgame._reads import EVEN, key_for
from showdown.endgame._reads_prompt import CHANCE_FIELDS
from showdown.games import Chart, Outcome, Panel, Record, Series, Table

READ, PLAY = "read", "play"
_EARLIER_HANDS = (range(4, 7), range(7, 10), range(10, 13), range(13, 17))
# Intervals allow for one more reply that is as sure of a wrong style as the key is of the right.
_SURPRISE = 1.0


class ReadsAnalysis(EndgameAnalysis):
    def __init__(self) -> None:
        super().__init__()
        self._largest_stake = 0.0
        self._losses: list[tuple[int, float, float]] = []
        """Each question's number of earlier hands, its weight, and its loss."""
        self._moves: list[tuple[float, float]] = []
        """From the even prior: the stated move times the true one, and the true one squared."""

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        [record] = records
        hands = len(record.observation["earlier"])
        stake = np.ptp([*(record.values or {}).values()])
        self._largest_stake = max(self._largest_stake, outcome.exam_weight * stake)
        self._losses.append((hands, outcome.exam_weight, record.loss or 0.0))
        if record.beliefs and record.fields.keys() >= set(CHANCE_FIELDS):
            stated, true = (
                np.subtract([float(chances[name]) for name in CHANCE_FIELDS], EVEN)
                for chances in (record.fields, record.beliefs)
            )
            self._moves.append(((stated * true).sum(), (true * true).sum()))

    def part(self, record: Record) -> str:
        without_a_read = key_for(record.observation, EVEN).best_actions[0]
        return PLAY if without_a_read in (record.best_actions or ()) else READ

    def details(self, player: str | None) -> dict[str, Any]:
        details: dict[str, Any] = {"by_earlier_hands": list(self._by_earlier_hands())}
        if any(size for _, size in self._moves):
            along, sizes = np.transpose(self._moves)
            details["movement"] = dict(estimate_ratio(along, sizes, range(len(sizes)), _SURPRISE))
        return details

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        if "movement" not in details:
            return ()
        moved = Estimate(**details["movement"])
        verdict = "too little" if moved.high < 1 else "too far" if moved.low > 1 else "within noise"
        caption = "Bayes' rule moves 1, and a player who ignores the earlier hands moves 0."
        columns, row = ["moves (95% interval)", ""], [interval_text(moved, "z.2f"), verdict]
        return [Table("From the even prior", columns, [row], caption=caption)]

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        bands = details["by_earlier_hands"]
        lost = Series(
            "loss",
            [(band["fewest"] + band["most"]) / 2 for band in bands],
            [band["ev_loss"]["mean"] for band in bands],
            "points",
            [(band["ev_loss"]["low"], band["ev_loss"]["high"]) for band in bands],
        )
        title, caption = "Loss by number of earlier hands", "Each point is for three or four."
        chart = Chart(title, "earlier hands", "% of the pot a spot", [lost], caption)
        return [chart, *super().panels(details)]

    def _by_earlier_hands(self) -> Iterator[dict[str, Any]]:
        for band in _EARLIER_HANDS:
            if inside := [each[1:] for each in self._losses if each[0] in band]:
                weights, losses = np.transpose(inside)
                places = range(len(inside))
                loss = estimate_ratio(weights * losses, weights, places, self._largest_stake, 0.0)
                counts = {"fewest": band[0], "most": band[-1], "decisions": len(inside)}
                yield counts | {"ev_loss": dict(loss)}
