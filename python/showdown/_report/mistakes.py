"""Sorts a run's loss by kind of mistake, and keeps the few decisions that the page can show."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from showdown._report.text import clipped
from showdown.games import Game, Outcome, Record, Reporter

MAX_LISTED = 200
MAX_TEXT_CHARS = 3000
_LISTED_FIRST = 10

_FALLBACK = "fallback"
_NEAR_TIE = "near tie"
_MEANINGS = {
    _FALLBACK: "gave no legal action, and lost by it",
    _NEAR_TIE: "within the answer key's error, so counted as right",
}


@dataclass(frozen=True, order=True)
class Mistake:
    """A wrong decision. The greater is the costlier or, at equal cost, the earlier."""

    standing: tuple[float, int, int, str]
    record: Record = field(compare=False)
    part: str = field(compare=False)
    kind: str = field(compare=False)
    stratum: str = field(compare=False)


class Kind(NamedTuple):
    name: str
    meaning: str
    decisions: int
    ev_loss: float


class Mistakes:
    """Listens to a run's samples for the mistakes and bad replies of the model under test."""

    def __init__(self, game: Game[Any], reporter: Reporter) -> None:
        self._reporter = reporter
        self._part = game.scorer().part
        self._samples: Counter[str] = Counter()
        self._decisions: Counter[str] = Counter()
        self._lost: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        self._costliest: defaultdict[tuple[str, str], list[Mistake]] = defaultdict(list)
        self.counts: Counter[tuple[str, str]] = Counter()
        """How many mistakes there were, by part and kind."""
        self.bad_replies: dict[str, Record] = {}
        """The first reply with each format fault or kind of fallback."""

    def add(self, outcome: Outcome, records: Sequence[Record]) -> None:
        own = [record for record in records if record.player is None]
        seats = len({record.seat for record in own})
        self._samples[outcome.stratum] += 1
        for record in own:
            for name in (*record.faults, record.fallback):
                if name and name not in self.bad_replies:
                    self.bad_replies[name] = _shortened(record)
            if record.loss:
                kind = self._kind(record)
                self._decisions[kind] += 1
                self._lost[kind][outcome.stratum] += record.loss / seats
                if not record.correct:
                    self._keep(record, record.loss, kind, outcome.stratum)

    def by_kind(self) -> list[Kind]:
        """The loss of each kind, weighted as `ev_loss` is so that they add up to it."""
        if not self._decisions:
            return []
        meanings = {**self._reporter.mistake_kinds, **_MEANINGS}
        names = dict.fromkeys([*self._reporter.mistake_kinds, *self._decisions, _FALLBACK])
        kinds = [
            Kind(name, meanings.get(name, ""), self._decisions[name], self._ev_loss(name))
            for name in names
        ]
        return sorted(kinds, key=lambda kind: -kind.ev_loss)

    def worth_listing(self) -> list[Mistake]:
        """The costliest of all, then of each part and kind in turn, so no filter comes up empty."""
        groups = [sorted(group, reverse=True) for group in self._costliest.values()]
        first = heapq.nlargest(_LISTED_FIRST, (mistake for group in groups for mistake in group))
        in_turn = sorted(
            ((-place, mistake) for group in groups for place, mistake in enumerate(group)),
            reverse=True,
        )
        return [*first, *(mistake for _, mistake in in_turn if mistake not in first)][:MAX_LISTED]

    def _kind(self, record: Record) -> str:
        if record.fallback:
            return _FALLBACK
        return _NEAR_TIE if record.correct else self._reporter.mistake_kind(record)

    def _ev_loss(self, kind: str) -> float:
        by_stratum = (lost / self._samples[name] for name, lost in self._lost[kind].items())
        return sum(by_stratum) / len(self._samples)

    def _keep(self, record: Record, loss: float, kind: str, stratum: str) -> None:
        part = self._part(record)
        self.counts[part, kind] += 1
        kept = self._costliest[part, kind]
        standing = (loss, -record.episode, -record.sample, record.id)
        if len(kept) < MAX_LISTED or standing > kept[0].standing:
            heapq.heappush(kept, Mistake(standing, _shortened(record), part, kind, stratum))
            if len(kept) > MAX_LISTED:
                heapq.heappop(kept)


def _shortened(record: Record) -> Record:
    def short(value: Any) -> Any:
        return clipped(value, MAX_TEXT_CHARS) if isinstance(value, str) else value

    texts = {name: short(getattr(record, name)) for name in ("reply", "reasoning", "refusal")}
    fields = {name: short(value) for name, value in record.fields.items()}
    return record.model_copy(update={**texts, "fields": fields})
