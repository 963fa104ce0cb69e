"""Endgames in a summary: kinds of mistake, the key's error, and exploitability."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from showdown.endgame import _prompt
from showdown.endgame._charts import Charts
from showdown.endgame._hands import hand_in
from showdown.endgame._setup import PASSIVE, Setup
from showdown.endgame._spots import SpotOutcome
from showdown.endgame._whole_range import RangeOutcome
from showdown.games import Analysis, Outcome, Panel, Record, Table

MISTAKE_KINDS = {
    "missed value": "checked or called with a hand that beats most of the opponent's range, "
    "where a bet or raise was best",
    "bad bluff": "bet or raised with a hand that loses to most of that range, and should not",
    "bad call": "called where a fold was better",
    "bad fold": "folded where a call was better",
    "missed bluff": "gave up with a weak hand, where a bet or raise was best",
    "overplayed": "bet or raised with a good hand, where a check, call or fold was best",
    "wrong size": "bet where the other size was best",
    "missed semi-bluff": "did not bet or raise a draw, where that was best",
    "bad semi-bluff": "bet or raised a draw, where a check, call or fold was best",
    "draw called at the wrong price": "called with a draw, where a fold was better",
    "draw folded at the right price": "folded a draw, where a call was better",
}
_WITH_A_DRAW = {
    "missed value": "missed semi-bluff",
    "missed bluff": "missed semi-bluff",
    "overplayed": "bad semi-bluff",
    "bad bluff": "bad semi-bluff",
    "bad call": "draw called at the wrong price",
    "bad fold": "draw folded at the right price",
}
_LISTED_ENDGAMES = 20


class EndgameAnalysis(Analysis):
    def __init__(self) -> None:
        super().__init__()
        self._charts = Charts()
        self._errors: list[float] = []
        self._dropped: list[float] = []
        self._endgames: list[dict[str, Any]] = []

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        super().add(outcome, records)
        self._charts.add(outcome, records)
        self._errors.append(sum(record.standard_error or 0.0 for record in records))
        if isinstance(outcome, SpotOutcome | RangeOutcome):
            self._dropped.append(outcome.dropped)
        if isinstance(outcome, RangeOutcome):
            self._endgames.append(_figures(outcome, records[0].observation))

    def mistake_kind(self, record: Record) -> str:
        hand = hand_in(record.observation)
        kind = _mistake_kind(record, hand.is_strong)
        return _WITH_A_DRAW.get(kind, kind) if hand.is_draw else kind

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

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return list(_tables(details))

    def panels(self, details: Mapping[str, Any]) -> Sequence[Panel]:
        return self._charts.panels()


def _mistake_kind(record: Record, is_strong: bool) -> str:
    values, best = record.values or {}, record.best_actions or ()
    if record.action not in PASSIVE:
        if best[0] not in PASSIVE:
            return "wrong size"
        return "overplayed" if is_strong else "bad bluff"
    if record.action != "check":
        gap = values["call"] - values["fold"]
        if record.action == "fold" and ("call" in best or gap > (record.standard_error or 0)):
            return "bad fold"
        if record.action == "call" and ("fold" in best or gap < -(record.standard_error or 0)):
            return "bad call"
    return "missed value" if is_strong else "missed bluff"


def _figures(outcome: RangeOutcome, seen: Mapping[str, Any]) -> dict[str, Any]:
    setup, player = Setup.seen_in(seen), len(seen["history"]) % 2
    return {
        "board": "".join(setup.board),
        "player": player,
        "exploitability": outcome.exploitability,
        "without_adapting": outcome.without_adapting,
        "line": _prompt.betting(setup, outcome.line, player, ("model", "exploiter")),
        "line_gain": outcome.line_gain,
        "unread_mixes": outcome.unread_mixes,
    }


def _tables(details: Mapping[str, Any]) -> Iterator[Table]:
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
