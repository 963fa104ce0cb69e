"""A game under one set of arguments, and the rows that it gives. Both versions build on this."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, islice
from typing import Any

from showdown import games
from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES
from showdown._base.providers import PROVIDERS, provider_of
from showdown._base.validation import validated
from showdown._play import Seating
from showdown._play.questions import held_out, make_exam, row_source
from showdown._runs.benchmark import PARTS
from showdown._scoring import EXAM_NOTE, stated_notes
from showdown.datasets import Recipe
from showdown.integrations._rollout import (
    Place,
    benchmark_places,
    exam_places,
    other_players,
    places,
)
from showdown.integrations.verifiers._arguments import BENCHMARK, Arguments, option_fields, picked

# An exam's pool is dealt from episode 0 on, and the longest ends far short of this.
_FIRST_TRAINING_EPISODE = MAX_EPISODES // 2


class Setup:
    def __init__(self, name: str, given: Mapping[str, Any]) -> None:
        """Takes our arguments and the game's options from `given`, and leaves the rest."""
        self.arguments = validated(Arguments, picked(given, Arguments.model_fields), name)
        self._options = picked(given, option_fields(name))
        game = games.make(name, self._options, system_prompt=self.arguments.system_prompt)
        self.game = row_source(game) if self.arguments.one_decision_a_row else game

    def of(self, place: Place) -> Setup:
        """The set-up under which a row is played."""
        return self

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
        return [*stated_notes(self.game), *([EXAM_NOTE] if self.arguments.exam else [])]

    def rows(self) -> Iterator[tuple[Place, str]]:
        """Each row's place and its first prompt."""
        if self.arguments.split == "train":
            return self.training_rows()
        self.game.prepare()
        if self.arguments.exam:
            exam = make_exam(self.game, self.arguments.seed, self.arguments.dataset_size)
            return exam_places(exam)
        if self.arguments.single_decisions:
            return self._decisions(self._recipe())
        return self._whole_samples(0)

    def training_rows(self) -> Iterator[tuple[Place, str]]:
        """The same for rows that do not give an exam away."""
        self.game.prepare()
        if self.arguments.one_decision_a_row:
            return self._decisions(self._recipe(split="train"))
        if self.game.traits.fixed_spots:
            return self._whole_samples(0)
        if not self.game.traits.reward_weights:
            return self._whole_samples(_FIRST_TRAINING_EPISODE)
        # Here a row is one decision, so it can be left out for its class as well.
        game, seed = self.game, self.arguments.seed
        asked = held_out(game, seed)
        episodes = (game.episode(seed, index) for index in count(_FIRST_TRAINING_EPISODE))
        turns = (games.Turn(seed, each, each.open_decisions()[0]) for each in episodes)
        unseen = (turn.episode.index for turn in turns if not asked.holds(game, turn))
        size = self.arguments.dataset_size or game.traits.default_episodes
        return islice(places(game, seed, unseen), size)

    def _whole_samples(self, first: int) -> Iterator[tuple[Place, str]]:
        size, end = self.arguments.dataset_size, first + self.game.traits.default_episodes
        # Fixed spots run out, and dealt episodes never do.
        indexes = count(first) if size and not self.game.traits.fixed_spots else range(first, end)
        return islice(places(self.game, self.arguments.seed, indexes), size)

    def _recipe(self, **filters: Any) -> Recipe:
        return Recipe(
            self.game.name,
            seed=self.arguments.seed,
            options=self._options,
            **self.arguments.filters | filters,
        )

    def _decisions(self, recipe: Recipe) -> Iterator[tuple[Place, str]]:
        default = self.game.traits.default_episodes * self.game.traits.samples_per_episode
        for row in recipe.rows(self.arguments.dataset_size or default):
            _, episode, decision = row["id"].split("/", 2)
            yield Place(episode=int(episode), decision=decision), row["messages"][-1]["content"]


class BenchmarkSetup(Setup):
    """Each row is played under its own part's set-up. `dataset_size` is for each part."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        taken = picked(given, Arguments.model_fields)
        if fixed := sorted(taken.keys() - {"seed", "dataset_size"}):
            raise InputError(f"the benchmark takes seed and dataset_size, and no {fixed[0]}")
        self._parts = {
            name: Setup(part.game, {**taken, **part.options, "exam": True})
            for name, part in PARTS.items()
        }
        # The first part's game stands for all, where a framework wants only one.
        first = next(iter(self._parts.values()))
        self.arguments, self.game = first.arguments, first.game

    def of(self, place: Place) -> Setup:
        return self._parts[str(place.part)]

    @property
    def notes(self) -> list[str]:
        return [
            "The score is showdown.benchmark_score of the mean of relative_loss, over all rows."
        ]

    def rows(self) -> Iterator[tuple[Place, str]]:
        return benchmark_places(self.arguments.seed, self.arguments.dataset_size)

    def training_rows(self) -> Iterator[tuple[Place, str]]:
        raise InputError("the benchmark has no training rows: train on the games' own environments")


def make_setup(name: str, given: Mapping[str, Any]) -> Setup:
    return BenchmarkSetup(given) if name == BENCHMARK else Setup(name, given)
