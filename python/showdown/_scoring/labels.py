"""One player's loss by kind of situation."""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from showdown._base.statistics import sample_weights
from showdown._scoring.summary import FALLBACKS, Label
from showdown._scoring.tally import HANDED_OVER
from showdown.games import Game, Record, Score


class LabelTally:
    """Keeps each loss with its sample, whose weight is known only once the run is scored."""

    def __init__(self, game: Game[Any], player: str | None) -> None:
        self._label = game.label
        self._player = player
        self._decisions: defaultdict[str, int] = defaultdict(int)
        self._mistakes: Counter[str] = Counter()
        self._samples: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self._losses: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def add_sample(self, sample: int, records: Sequence[Record]) -> None:
        for record in records:
            loss = record.loss if record.player == self._player else None
            if loss is None or not (label := self._label(record.observation)):
                continue
            # What the player held is not why such a move lost.
            if record.fallback:
                label = FALLBACKS
            elif record.finish_reason == HANDED_OVER:
                label = "moves left to a bot"
            self._decisions[label] += 1
            if loss:
                self._mistakes[label] += not record.correct
                self._samples[label].append(sample)
                self._losses[label].append(loss)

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
