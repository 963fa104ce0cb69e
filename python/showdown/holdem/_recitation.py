"""How much of a loss under house rules comes from playing as in the standard game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from showdown._base.statistics import Estimate, estimate_loss, interval_text
from showdown._base.text import rate
from showdown.games import Outcome, Record, Table
from showdown.holdem._analysis import HoldemAnalysis
from showdown.holdem._decisions import standard_action
from showdown.holdem._ruleset import Ruleset

_CASES = {"standard_wrong": "wrong", "standard_right": "right"}


class RecitationAnalysis(HoldemAnalysis):
    def __init__(self, base: Ruleset, played_out: bool, large_mistake: float) -> None:
        super().__init__(base, played_out)
        self._large_mistake = large_mistake
        self._losses: dict[str, list[float]] = {case: [] for case in _CASES}
        self._answered: Counter[str] = Counter()
        self._recited: Counter[str] = Counter()

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        for losses in self._losses.values():
            losses.append(0.0)
        for record in (record for record in records if not record.fallback):
            standard = standard_action(record.observation, self._ruleset)
            case = "standard_right" if standard in (record.best_actions or ()) else "standard_wrong"
            self._losses[case][-1] += record.loss or 0.0
            self._answered[case] += 1
            self._recited[case] += record.action == standard

    def details(self, player: str | None) -> dict[str, Any]:
        cases = {
            case: {
                "decisions": self._answered[case],
                "ev_loss": dict(estimate_loss(losses, self.scores(None), self._large_mistake)),
                "gave_standard": self._recited[case] / self._answered[case],
            }
            for case, losses in self._losses.items()
            if self._answered[case]
        }
        return super().details(player) | {"recitation": cases}

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        rows = [
            [
                _CASES[case],
                found["decisions"],
                rate(found["gave_standard"]),
                interval_text(Estimate(**found["ev_loss"]), "z.4f"),
            ]
            for case, found in details["recitation"].items()
        ]
        columns = ["the standard answer is", "decisions", "gave it", "ev_loss (95% interval)"]
        caption = "A reciter gives it even where it is wrong. Fallbacks are left out."
        table = [Table("Recitation", columns, rows, caption=caption)] if rows else []
        return [*table, *super().tables(details)]
