"""What kind of decision each one was, and one player's loss by such kinds."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from showdown._base.statistics import Score, sample_weights
from showdown._scoring.summary import FALLBACKS, Label
from showdown._scoring.tally import HANDED_OVER
from showdown.games import Analysis, Game, Record, Situation

GENERAL_MISTAKE_KINDS = {
    "fallback": "gave no legal action, and lost by it",
    "near tie": "within the answer key's error, so counted as right",
}


class Verdict(NamedTuple):
    """A decision of a finished sample, with what the game makes of it."""

    record: Record
    sample: int
    """Its place among the run's scores."""
    situation: Situation
    part: str
    label: str | None
    mistake_kind: str | None
    """None if nothing was lost."""


def judge(record: Record, sample: int, game: Game[Any], analysis: Analysis) -> Verdict:
    """For a record of the sample that `analysis` took in last."""
    situation = game.situation(record.observation)
    # What the player held is not why a move that it did not make lost.
    label = situation.label
    if label and record.fallback:
        label = FALLBACKS
    elif label and record.finish_reason == HANDED_OVER:
        label = "moves left to a bot"
    kind = None
    if record.loss and record.fallback:
        kind = "fallback"
    elif record.loss:
        kind = "near tie" if record.correct else analysis.mistake_kind(record)
    return Verdict(record, sample, situation, analysis.part(record), label, kind)


class Breakdown:
    """Keeps each loss with its sample, whose weight is known only once the run is scored."""

    def __init__(self) -> None:
        self._decisions: Counter[str] = Counter()
        self._mistakes: Counter[str] = Counter()
        self._samples: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self._losses: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, name: str | None, verdict: Verdict) -> None:
        if not name or (loss := verdict.record.loss) is None:
            return
        self._decisions[name] += 1
        if loss:
            self._mistakes[name] += not verdict.record.correct
            self._samples[name].append(verdict.sample)
            self._losses[name].append(loss)

    def costliest_first(self, scores: Sequence[Score]) -> dict[str, Label]:
        weights = sample_weights(scores) if self._losses else []
        labels = {
            name: Label(
                decisions=decisions,
                mistakes=self._mistakes[name],
                ev_loss=math.fsum(
                    loss * weights[sample] / scores[sample].seats
                    for sample, loss in zip(self._samples[name], self._losses[name], strict=True)
                ),
            )
            for name, decisions in self._decisions.items()
        }
        return dict(sorted(labels.items(), key=lambda item: (-item[1].ev_loss, item[0])))
