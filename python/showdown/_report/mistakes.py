"""Keeps the few mistakes and bad replies of a run that the page can show."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from showdown._report.text import clipped
from showdown._scoring import Verdict
from showdown.games import Outcome, Record

MAX_LISTED = 200
MAX_TEXT_CHARS = 3000
_COSTLIEST_LISTED_FIRST = 10


@dataclass(frozen=True, order=True)
class WrongDecision:
    """It sorts higher if it cost more or, at equal cost, came earlier."""

    sort_key: tuple[float, int, str]
    verdict: Verdict = field(compare=False)
    stratum: str = field(compare=False)


class Mistakes:
    """Those of the model under test, collected a sample at a time."""

    def __init__(self) -> None:
        self._costliest: defaultdict[tuple[str, str], list[WrongDecision]] = defaultdict(list)
        """By part and kind: a heap of at most `MAX_LISTED`, with the cheapest on top."""
        self.counts: Counter[tuple[str, str | None]] = Counter()
        """How many mistakes there were, by part and kind."""
        self.bad_replies: dict[str, Record] = {}
        """The first reply with each format fault or kind of fallback."""

    def add(self, outcome: Outcome, verdicts: Sequence[Verdict]) -> None:
        for verdict in verdicts:
            record, kind = verdict.record, verdict.mistake_kind
            if record.player is not None:
                continue
            for name in (*record.faults, record.fallback):
                if name and name not in self.bad_replies:
                    self.bad_replies[name] = _with_texts_clipped(record)
            if kind and record.loss and not record.correct:
                self.counts[verdict.part, kind] += 1
                kept = self._costliest[verdict.part, kind]
                short = verdict._replace(record=_with_texts_clipped(record))
                sort_key = record.loss, -verdict.sample, record.id
                heapq.heappush(kept, WrongDecision(sort_key, short, outcome.stratum))
                if len(kept) > MAX_LISTED:
                    heapq.heappop(kept)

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


def _with_texts_clipped(record: Record) -> Record:
    def clip(value: Any) -> Any:
        return clipped(value, MAX_TEXT_CHARS) if isinstance(value, str) else value

    texts = {name: clip(getattr(record, name)) for name in ("reply", "reasoning", "refusal")}
    fields = {name: clip(value) for name, value in record.fields.items()}
    return record.model_copy(update={**texts, "fields": fields})
