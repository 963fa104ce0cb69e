"""All that scoring knows of a run: a few facts, and the totals of its records."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from showdown._scoring.tally import Tally
from showdown.games import Game, Outcome, Record, Score


@dataclass(frozen=True)
class RunFacts:
    model: str
    seed: int
    episodes: int
    folder: str
    """Only shown, to say which run is meant."""
    system_prompt: str
    settings: Mapping[str, Any]
    """Those that can change an answer or its grade."""
    prices: Mapping[str | None, Callable[[int, int, int], float | None]]
    """By seat: what so many input, output and cached input tokens cost, if that is known."""
    offline: bool = False


class Scoreboard:
    """Takes each record as it is made, and each finished sample in dealing order."""

    def __init__(self, game: Game[Any], facts: RunFacts) -> None:
        self.game = game
        self.facts = facts
        self.scorer = game.scorer()
        self.tallies = {player: Tally() for player in (None, *game.other_players)}
        self.samples = 0
        self.planned_samples = facts.episodes * game.samples_per_episode

    def add_record(self, record: Record) -> None:
        self.tallies[record.player].add_reply(record)

    def add_sample(self, outcome: Outcome, records: Sequence[Record]) -> None:
        self.scorer.add(outcome, records)
        self.samples += 1
        for record in records:
            if record.loss and not record.correct:
                self.tallies[record.player].add_mistake(record, record.loss)

    @property
    def complete(self) -> bool:
        return self.samples == self.planned_samples

    @property
    def scores(self) -> Sequence[Score]:
        """The result of the model under test in each finished sample."""
        return self.scorer.scores(None)

    def cost(self, player: str | None) -> float | None:
        """What a seat's replies have cost, at that seat's prices."""
        tally = self.tallies[player]
        return self.facts.prices[player](
            tally.input_tokens, tally.output_tokens, tally.cached_input_tokens
        )
