"""Makes a game's task and its samples."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.util import registry_info

from showdown import games
from showdown._base.limits import check_range
from showdown._base.validation import read_text
from showdown._play.questions import make_exam
from showdown._runs.benchmark import VERSION
from showdown._scoring import stated_conditions, stated_notes
from showdown.integrations._rollout import benchmark_places, exam_places, places
from showdown.integrations.inspect._scorer import answer_key, benchmark_summary, summary
from showdown.integrations.inspect._solver import play

MAX_SAMPLES = 1_000_000  # Inspect holds a task's samples in memory


def register_task(name: str) -> Callable[..., Task]:
    """Make the game of this name known to Inspect as `showdown/NAME`."""

    def game_task(
        episodes: int | None = None,
        seed: int | None = None,
        options: Mapping[str, Any] | None = None,
        system_prompt_file: str | None = None,
        strict: bool = False,
        exam: bool = False,
    ) -> Task:
        """The episodes that `showdown run` plays with the same arguments."""
        prompt = read_text(Path(system_prompt_file), "utf-8") if system_prompt_file else None
        game = games.make(name, options, system_prompt=prompt)
        seed = game.traits.default_seed if seed is None else seed
        if exam:
            game = make_exam(game, seed, episodes)
            rollouts = exam_places(game)
        else:
            count = game.traits.default_episodes if episodes is None else episodes
            check_range("episodes", count, 1, MAX_SAMPLES // game.traits.samples_per_episode)
            game.prepare()
            rollouts = places(game, seed, range(count))
        samples = [
            Sample(
                id=place.episode * game.traits.samples_per_episode + place.samples[0],
                input=prompt,
                metadata={"seed": seed, **place.model_dump(exclude_none=True)},
            )
            for place, prompt in rollouts
        ]
        # Plain values, because Inspect logs the arguments of solvers, scorers and metrics.
        changed = game.options.model_dump(mode="json", exclude_defaults=True)
        return Task(
            dataset=MemoryDataset(samples, name=name),
            solver=play(name, changed, prompt, strict),
            scorer=answer_key(name, changed),
            metrics=[summary(name, changed)],
            version=game.prompt_version,
            metadata={"unit": game.unit, **stated_conditions(game), "notes": stated_notes(game)},
        )

    return _registered(game_task, name)


def register_benchmark() -> Callable[..., Task]:
    """Make `showdown/benchmark` known to Inspect."""

    def benchmark_task(episodes: int | None = None, seed: int = 0) -> Task:
        """The questions of `showdown benchmark`. `episodes` is the number in each part."""
        samples = [
            Sample(id=place.episode, input=prompt, metadata={"seed": seed, **place.model_dump()})
            for place, prompt in benchmark_places(seed, episodes)
        ]
        return Task(
            dataset=MemoryDataset(samples, name="benchmark"),
            solver=play("benchmark", {}, None, False),
            scorer=answer_key("benchmark", {}),
            metrics=[benchmark_summary(len(samples))],
            version=VERSION,
        )

    return _registered(benchmark_task, "benchmark")


def _registered(make_task: Callable[..., Task], name: str) -> Callable[..., Task]:
    make_task.__name__ = make_task.__qualname__ = name
    registered: Callable[..., Task] = task(make_task)
    if registry_info(registered).name == name:
        # Inspect leaves out the prefix for an editable install whose distribution has another name.
        registered = task(name=f"showdown/{name}")(make_task)
    return registered
