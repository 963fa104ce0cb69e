"""Says which part of which episode an Inspect sample is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict

from showdown.games import Decision, Episode, Game, Record


class Place(BaseModel):
    """An Inspect sample's metadata."""

    model_config = ConfigDict(frozen=True)

    seed: int
    episode: int
    samples: list[int]
    """One hand, shoe or spot, or all of an episode's if each waits for the one before."""

    def open_decisions(self, episode: Episode) -> list[Decision]:
        return [each for each in episode.open_decisions() if each.sample in self.samples]

    def replayed(self, game: Game[Any], records: Iterable[Record]) -> Episode:
        episode = game.episode(self.seed, self.episode)
        for record in records:
            episode.act(record.id, record.action, record.fields)
        return episode
