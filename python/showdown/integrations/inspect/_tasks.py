"""Makes a game's task and its samples."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.util import registry_info

from showdown import games
from showdown._errors import InputError
from showdown._validation import read_text
from showdown.games import Game
from showdown.integrations.inspect._place import Place
from showdown.integrations.inspect._scorer import answer_key, summary
from showdown.integrations.inspect._solver import play

MAX_SAMPLES = 1_000_000  # Inspect holds a task's samples in memory


def register_task(name: str) -> Callable[..., Task]:
    """Make the game of this name known to Inspect as `showdown/NAME`."""

    def game_task(
        episodes: int | None = None,
        seed: int = 0,
        options: Mapping[str, Any] | None = None,
        system_prompt_file: str | None = None,
        strict: bool = False,
    ) -> Task:
        """The episodes that `showdown run` plays with the same arguments."""
        prompt = read_text(Path(system_prompt_file), "utf-8") if system_prompt_file else None
        game = games.make(name, options, system_prompt=prompt)
        count = game.default_episodes if episodes is None else episodes
        most = MAX_SAMPLES // game.samples_per_episode
        if not (isinstance(count, int) and 1 <= count <= most):
            raise InputError(f"episodes must be a whole number from 1 to {most:,}, not {count!r}")
        game.prepare()
        samples = [sample for index in range(count) for sample in _samples(game, seed, index)]
        # Plain values, because Inspect logs the arguments of solvers, scorers and metrics.
        changed = game.options.model_dump(mode="json", exclude_defaults=True)
        return Task(
            dataset=MemoryDataset(samples, name=name),
            solver=play(name, changed, prompt, strict),
            scorer=answer_key(name, changed),
            metrics=[summary(name, changed)],
            version=game.prompt_version,
            metadata={"unit": game.unit, **game.conditions(), "notes": list(game.notes())},
        )

    game_task.__name__ = game_task.__qualname__ = name
    registered: Callable[..., Task] = task(game_task)
    if registry_info(registered).name == name:
        # Inspect leaves out the prefix for an editable install whose distribution has another name.
        registered = task(name=f"showdown/{name}")(game_task)
    return registered


def _samples(game: Game[Any], seed: int, index: int) -> Iterator[Sample]:
    episode, numbers = game.episode(seed, index), list(range(game.samples_per_episode))
    first = {decision.sample: decision for decision in reversed(episode.open_decisions())}
    for group in [[number] for number in numbers] if len(first) == len(numbers) else [numbers]:
        place = Place(seed=seed, episode=index, samples=group)
        yield Sample(
            id=index * len(numbers) + group[0],
            input=first[group[0]].prompt,
            metadata=place.model_dump(),
        )
