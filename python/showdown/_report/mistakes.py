"""Sorts a run's loss by kind of mistake, and keeps the few decisions that the page can show."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

from showdown._report.text import clipped
from showdown.games import Game, Outcome, Record, Reporter

MAX_LISTED = 200
MAX_TEXT_CHARS = 3000
_COSTLIEST_LISTED_FIRST = 10

_FALLBACK = "fallback"
_NEAR_TIE = "near tie"
_MEANINGS = {
    _FALLBACK: "gave no legal action, and lost by it",
    _NEAR_TIE: "within the answer key's error, so counted as right",
}


@dataclass(frozen=True, order=True)
class WrongDecision:
    """A wrong decision. It sorts higher if it cost more or, at equal cost, came earlier."""

    sort_key: tuple[float, int, int, str]
    record: Record = field(compare=False)
    part: str = field(compare=False)
    kind: str = field(compare=False)
    stratum: str = field(compare=False)


class MistakeKind(NamedTuple):
    name: str
    meaning: str
    decisions: int
    ev_loss: float


class Mistakes:
    """Collects the mistakes and bad replies of the model under test, a sample at a time."""

    def __init__(self, game: Game[Any], reporter: Reporter) -> None:
        self._reporter = reporter
        self._part_of = game.scorer().part
        self._samples_by_stratum: Counter[str] = Counter()
        self._decisions_by_kind: Counter[str] = Counter()
        self._loss: defaultdict[tuple[str, str], float] = defaultdict(float)
        """By kind and stratum."""
        self._costliest: defaultdict[tuple[str, str], list[WrongDecision]] = defaultdict(list)
        """By part and kind: a heap of at most `MAX_LISTED`, with the cheapest on top."""
        self.counts: Counter[tuple[str, str]] = Counter()
        """How many mistakes there were, by part and kind."""
        self.bad_replies: dict[str, Record] = {}
        """The first reply with each format fault or kind of fallback."""

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        own = [record for record in records if record.player is None]
        seats = len({record.seat for record in own})
        self._samples_by_stratum[outcome.stratum] += 1
        for record in own:
            for name in (*record.faults, record.fallback):
                if name and name not in self.bad_replies:
                    self.bad_replies[name] = _with_texts_clipped(record)
            if record.loss:
                kind = self._kind_of(record)
                self._decisions_by_kind[kind] += 1
                self._loss[kind, outcome.stratum] += outcome.exam_weight * record.loss / seats
                if not record.correct:
                    self._keep_if_costly(record, record.loss, kind, outcome.stratum)

    def by_kind(self) -> list[MistakeKind]:
        """The loss of each kind, weighted as `ev_loss` is so that they add up to it."""
        if not self._decisions_by_kind:
            return []
        meanings = {**self._reporter.mistake_kinds, **_MEANINGS}
        decisions = self._decisions_by_kind
        names = dict.fromkeys([*self._reporter.mistake_kinds, *decisions, _FALLBACK])
        kinds = [
            MistakeKind(name, meanings.get(name, ""), decisions[name], self._ev_loss(name))
            for name in names
        ]
        return sorted(kinds, key=lambda kind: -kind.ev_loss)

    def in_listing_order(self) -> list[WrongDecision]:
        """The mistakes to list, most wanted first, since the page may have room for only some.

        The costliest of all come first. Then each part and kind takes turns to add its next
        costliest, so that every choice in the page's filters has something to show.
        """
        groups = [sorted(group, reverse=True) for group in self._costliest.values()]
        first = heapq.nlargest(_COSTLIEST_LISTED_FIRST, chain(*groups))
        in_turn = sorted(
            ((-place, mistake) for group in groups for place, mistake in enumerate(group)),
            reverse=True,
        )
        return [*first, *(mistake for _, mistake in in_turn if mistake not in first)][:MAX_LISTED]

    def _kind_of(self, record: Record) -> str:
        if record.fallback:
            return _FALLBACK
        return _NEAR_TIE if record.correct else self._reporter.mistake_kind(record)

    def _ev_loss(self, kind: str) -> float:
        strata = self._samples_by_stratum
        return fmean(self._loss[kind, stratum] / samples for stratum, samples in strata.items())

    def _keep_if_costly(self, record: Record, loss: float, kind: str, stratum: str) -> None:
        part = self._part_of(record)
        self.counts[part, kind] += 1
        kept = self._costliest[part, kind]
        sort_key = (loss, -record.episode, -record.sample, record.id)
        if len(kept) < MAX_LISTED or sort_key > kept[0].sort_key:
            mistake = WrongDecision(sort_key, _with_texts_clipped(record), part, kind, stratum)
            heapq.heappush(kept, mistake)
            if len(kept) > MAX_LISTED:
                heapq.heappop(kept)


def _with_texts_clipped(record: Record) -> Record:
    def clip(value: Any) -> Any:
        return clipped(value, MAX_TEXT_CHARS) if isinstance(value, str) else value

    texts = {name: clip(getattr(record, name)) for name in ("reply", "reasoning", "refusal")}
    fields = {name: clip(value) for name, value in record.fields.items()}
    return record.model_copy(update={**texts, "fields": fields})
