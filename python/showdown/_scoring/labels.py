"""One player's loss by kind of situation."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from showdown._scoring.summary import Label
from showdown._statistics import sample_weights
from showdown.games import Record, Score


class LabelTally:
    """Keeps each loss with its sample, whose weight is known only once the run is scored."""

    def __init__(self) -> None:
        self._decisions: defaultdict[str, int] = defaultdict(int)
        self._mistakes: Counter[str] = Counter()
        self._samples: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self._losses: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, label: str, record: Record, sample: int) -> None:
        self._decisions[label] += 1
        if record.loss:
            self._mistakes[label] += not record.correct
            self._samples[label].append(sample)
            self._losses[label].append(record.loss)

    def costliest_first(self, scores: Sequence[Score]) -> dict[str, Label]:
        if not self._decisions:
            return {}
        shares = np.divide(sample_weights(scores), [score.seats for score in scores])
        labels = {
            name: Label(
                decisions=decisions,
                mistakes=self._mistakes[name],
                ev_loss=shares[np.asarray(self._samples[name])] @ np.asarray(self._losses[name]),
            )
            for name, decisions in self._decisions.items()
        }
        return dict(sorted(labels.items(), key=lambda item: (-item[1].ev_loss, item[0])))
