"""A game under one set of arguments, and the rows that it gives. Both versions build on this."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import count, islice
from typing import Any

from pydantic import BaseModel, ConfigDict

from showdown import games
from showdown._errors import InputError
from showdown._players import ModelSettings
from showdown._players.endpoints import PROVIDERS, provider_of
from showdown._players.player import Player
from showdown._players.seating import find_bot, seat_players
from showdown._validation import validated
from showdown.datasets import Recipe
from showdown.games import Episode, Turn
from showdown.integrations.verifiers._arguments import Arguments, option_fields, picked

# verifiers has no deadline for one decision, so this only ends a request that hangs.
_OTHER_SEATS_DEADLINE = 600.0


class Place(BaseModel):
    """Which part of which episode a row is."""

    model_config = ConfigDict(frozen=True)

    episode: int
    samples: list[int] = []
    """One hand, shoe or spot, or all of an episode's if each waits for the one before."""
    decision: str | None = None
    """Set in place of `samples` for a single decision."""


class Setup:
    def __init__(self, name: str, given: Mapping[str, Any]) -> None:
        """Takes our arguments and the game's options from `given`, and leaves the rest."""
        self.arguments = validated(Arguments, picked(given, Arguments.model_fields), name)
        self._options = picked(given, option_fields(name))
        self.game = games.make(name, self._options, system_prompt=self.arguments.system_prompt)

    def check(self) -> None:
        """Refuse now what would otherwise fail in every rollout."""
        for name in self.game.other_players:
            if not (name.startswith("bot:") or provider_of(name) or self.game.model_for(name)):
                prefixes = ", ".join(f"{known}:" for known in ("bot", *PROVIDERS))
                raise InputError(
                    f"cannot tell where model {name!r} is: start its name with one of {prefixes}"
                )
        self.other_players()
        if self.arguments.single_decisions:
            self._recipe().rows(1)

    def rows(self) -> Iterator[tuple[Place, str]]:
        """Each row's place and its first prompt."""
        self.game.prepare()
        size, episodes = self.arguments.dataset_size, self.game.default_episodes
        if self.arguments.single_decisions:
            return self._decisions(size or episodes * self.game.samples_per_episode)
        # Fixed spots run out, and dealt episodes never do.
        indexes = count() if size and not self.game.fixed_spots else range(episodes)
        return islice((row for index in indexes for row in self._samples(index)), size)

    def episode_at(self, place: Place) -> Episode:
        """The row's episode, with the row's first decision open."""
        episode = self.game.episode(self.arguments.seed, place.episode)
        if place.decision is not None:
            bot = find_bot(self.game, self.arguments.played_by or "bot:optimal")
            while (first := episode.open_decisions()[0]).id != place.decision:
                episode.submit(first.id, json.dumps(bot(Turn(self.arguments.seed, episode, first))))
        return episode

    def other_players(self) -> dict[str | None, Player]:
        """New players for the seats that verifiers does not ask. The caller closes them."""
        seats: dict[str | None, ModelSettings] = {
            name: ModelSettings(model=name, deadline=_OTHER_SEATS_DEADLINE)
            for name in self.game.other_players
        }
        return seat_players(self.game, seats, {})

    def _recipe(self) -> Recipe:
        return Recipe(
            self.game.name,
            seed=self.arguments.seed,
            options=self._options,
            **self.arguments.filters,
        )

    def _decisions(self, size: int) -> Iterator[tuple[Place, str]]:
        for row in self._recipe().rows(size):
            _, episode, decision = row["id"].split("/", 2)
            yield Place(episode=int(episode), decision=decision), row["messages"][-1]["content"]

    def _samples(self, index: int) -> Iterator[tuple[Place, str]]:
        opening = self.game.episode(self.arguments.seed, index).open_decisions()
        first = {each.sample: each for each in reversed(opening) if each.player is None}
        numbers = list(range(self.game.samples_per_episode))
        for group in [[number] for number in numbers] if len(first) == len(numbers) else [numbers]:
            yield Place(episode=index, samples=group), first[group[0]].prompt
