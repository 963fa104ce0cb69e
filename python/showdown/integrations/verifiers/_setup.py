"""A game under one set of arguments, and the rows that it gives. Both versions build on this."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, islice
from typing import Any

from showdown import games
from showdown._driver import Seating
from showdown._errors import InputError
from showdown._providers import PROVIDERS, provider_of
from showdown._questions import EXAM_NOTE, make_exam
from showdown._validation import validated
from showdown.datasets import Recipe
from showdown.integrations._rollout import Place, exam_places, other_players, places
from showdown.integrations.verifiers._arguments import Arguments, option_fields, picked


class Setup:
    def __init__(self, name: str, given: Mapping[str, Any]) -> None:
        """Takes our arguments and the game's options from `given`, and leaves the rest."""
        self.arguments = validated(Arguments, picked(given, Arguments.model_fields), name)
        self._options = picked(given, option_fields(name))
        self.game = games.make(name, self._options, system_prompt=self.arguments.system_prompt)

    @cached_property
    def seating(self) -> Seating:
        return Seating(self.game)

    def check(self) -> None:
        """Refuse now what would otherwise fail in every rollout."""
        for name in self.seating.remote.values():
            if not provider_of(name):
                prefixes = ", ".join(f"{known}:" for known in ("bot", *PROVIDERS))
                raise InputError(
                    f"cannot tell where model {name!r} is: start its name with one of {prefixes}"
                )
        other_players(self.game, self.seating)
        if self.arguments.single_decisions and not self.arguments.exam:
            self._recipe().rows(1)

    @property
    def notes(self) -> list[str]:
        return [*self.game.notes(), *([EXAM_NOTE] if self.arguments.exam else [])]

    def rows(self) -> Iterator[tuple[Place, str]]:
        """Each row's place and its first prompt."""
        self.game.prepare()
        size, episodes = self.arguments.dataset_size, self.game.default_episodes
        if self.arguments.exam:
            return exam_places(make_exam(self.game, self.arguments.seed, size))
        if self.arguments.single_decisions:
            return self._decisions(size or episodes * self.game.samples_per_episode)
        # Fixed spots run out, and dealt episodes never do.
        indexes = count() if size and not self.game.fixed_spots else range(episodes)
        return islice(places(self.game, self.arguments.seed, indexes), size)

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
