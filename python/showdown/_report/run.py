"""One run, read once for all that the page shows of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from showdown._report.mistakes import Mistakes
from showdown._runs import Run, load_run
from showdown._scoring import GENERAL_MISTAKE_KINDS, Beliefs, Label, Summary
from showdown.games import Chart, Game, Panel, Series

_MAX_POINTS = 400


@dataclass(frozen=True)
class ReportedRun:
    stored: Run
    mistakes: Mistakes

    @property
    def game(self) -> Game[Any]:
        return self.stored.game

    @cached_property
    def summary(self) -> Summary:
        return self.stored.summary()

    @property
    def game_title(self) -> str:
        return self.game.traits.title or self.game.name

    @cached_property
    def panels(self) -> list[Panel]:
        if not self.summary.samples:
            return []
        analysis, details = self.stored.scoreboard.analysis, self.summary.details
        beliefs = [
            panel
            for name, each in self.summary.beliefs.items()
            for panel in (_stated_against_true(name, each), each.table(name))
        ]
        return [*beliefs, *analysis.panels(details), *analysis.tables(details)]

    @cached_property
    def mistake_kinds(self) -> list[tuple[str, str, Label]]:
        """Each kind's name, meaning and loss. The game's own are listed even if none came up."""
        made, own = self.summary.mistake_kinds, self.game.traits.mistake_kinds
        meanings, never = (
            {**own, **GENERAL_MISTAKE_KINDS},
            Label(decisions=0, mistakes=0, ev_loss=0),
        )
        names = dict.fromkeys([*made, *own, "fallback"] if made else [])
        return [(name, meanings.get(name, ""), made.get(name, never)) for name in names]

    @cached_property
    def first_prompt(self) -> str | None:
        """The user message of the first decision that the model under test is asked."""
        seed, restore, first = self.summary.seed, self.game.traits.restore, self.stored.first_record
        episode = restore(seed, first) if restore and first else self.game.episode(seed, 0)
        decisions = episode.open_decisions()
        return next((decision.prompt for decision in decisions if decision.player is None), None)

    def winnings(self) -> Chart | None:
        """Running totals of what was won, of `ev`, and of what best play expects."""
        summary, scores = self.summary, self.stored.scoreboard.scores
        if summary.realized is None:
            return None
        chips, name = self.game.traits.chips_per_unit, summary.sample_name
        played = np.unique(np.linspace(0, len(scores), _MAX_POINTS + 1).round().astype(int))

        def totals(values: Sequence[float]) -> list[float]:
            running: list[float] = (np.cumsum([0.0, *values])[played] * (chips or 1)).tolist()
            return running

        x, unit = played.tolist(), "chips" if chips else summary.unit
        series = [Series("won, luck included", x, totals([score.realized for score in scores]))]
        caption = ""
        if summary.ev is not None:
            best = [score.best_value or 0.0 for score in scores]
            ev = [value - score.loss for value, score in zip(best, scores, strict=True)]
            series = [
                Series("ev, luck taken out", x, totals(ev)),
                *series,
                Series("best play", x, totals(best), "reference"),
            ]
            caption = "Between won and ev lies luck. Between ev and best play lie the mistakes."
        if len(scores) > _MAX_POINTS:
            caption += f" Every {name} counts, and {_MAX_POINTS} of the totals are drawn."
        title = f"{unit.capitalize()} won{' beside luck-free ev' if summary.ev else ''}"
        return Chart(title, f"{name}s played", f"{unit}, running total", series, caption)


def _stated_against_true(name: str, beliefs: Beliefs) -> Chart:
    truths, stated = [each.true for each in beliefs.curve], [each.stated for each in beliefs.curve]
    spreads = [(each.low, each.high) for each in beliefs.curve]
    series = [
        Series("stated", truths, stated, "points", spreads),
        Series("exact", [0.0, 1.0], [0.0, 1.0], "reference"),
    ]
    caption = "Each point is the mean for a tenth of the scale. Its bar spans the middle 80%."
    return Chart(f"Stated against true {name}", "true chance", "stated chance", series, caption)


def read_run(folder: Path) -> ReportedRun:
    mistakes = Mistakes()
    return ReportedRun(load_run(folder, mistakes.add), mistakes)
