"""The summary's details: how far the key can be trusted and, with `whole_range`, exploitability."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from showdown.endgame import _prompt
from showdown.endgame._river import River
from showdown.endgame._spots import SpotOutcome
from showdown.endgame._whole_range import RangeOutcome
from showdown.games import Outcome, Record, Scorer, Table

_LISTED_ENDGAMES = 20


class EndgameScorer(Scorer):
    def __init__(self) -> None:
        super().__init__()
        self._errors: list[float] = []
        self._dropped: list[float] = []
        self._endgames: list[dict[str, Any]] = []

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        self._errors.append(sum(record.standard_error or 0.0 for record in records))
        if isinstance(outcome, SpotOutcome | RangeOutcome):
            self._dropped.append(outcome.dropped)
        if isinstance(outcome, RangeOutcome):
            self._endgames.append(_figures(outcome, records[0].observation))

    def details(self, player: str | None) -> dict[str, Any]:
        details: dict[str, Any] = {}
        if self._errors:
            details["key_error"] = fmean(self._errors)
        if self._dropped:
            details["dropped"] = fmean(self._dropped)
        if self._endgames:
            each = [endgame["exploitability"] for endgame in self._endgames]
            details["exploitability"] = fmean(each)
            details["unread_mixes"] = sum(endgame["unread_mixes"] for endgame in self._endgames)
            details["endgames"] = self._endgames[:_LISTED_ENDGAMES]
        return details


def _figures(outcome: RangeOutcome, seen: Mapping[str, Any]) -> dict[str, Any]:
    river, player = River.seen_in(seen), len(seen["history"]) % 2
    return {
        "board": "".join(river.board),
        "player": player,
        "exploitability": outcome.exploitability,
        "without_adapting": outcome.without_adapting,
        "line": _prompt.betting(river, outcome.line, player, ("model", "exploiter")),
        "line_gain": outcome.line_gain,
        "unread_mixes": outcome.unread_mixes,
    }


def tables(details: Mapping[str, Any]) -> Iterator[Table]:
    if endgames := details.get("endgames"):
        rows = [
            [
                f"{each['board']}, {('first', 'second')[each['player']]}",
                each["exploitability"],
                each["without_adapting"],
                each["line"],
                each["line_gain"],
            ]
            for each in endgames
        ]
        mean = [["mean of all", details["exploitability"], "", "", ""]] if len(rows) > 1 else []
        unread = details["unread_mixes"]
        yield Table(
            "Exploitability",
            [
                "endgame",
                "exploitability",
                "without adapting",
                "line that exploits most",
                "its gain",
            ],
            rows + mean,
            digits=2,
            caption="In % of the pot: what a best response wins from these answers, and how much "
            "of that the equilibrium wins as it is. The line ends with the move to make more often."
            + (
                f" {unread:,} mixes could not be read, and count as their action." if unread else ""
            ),
        )
    if "key_error" in details:
        facts = [["mean error", f"{details['key_error']:.2f}% of the pot"]]
        if "dropped" in details:
            facts.append(["decisions dropped as untrusted", f"{details['dropped']:.1%}"])
        yield Table("The key", ["", ""], facts)
