"""A game: its options, prompt and bots, apart from the state of any one episode."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES, MAX_SEED, check_range
from showdown._base.validation import check_text, validated
from showdown.games._analysis import Analysis
from showdown.games._decision import Situation
from showdown.games._episode import Bot, Episode
from showdown.games._panels import Table
from showdown.games._reply_format import ReplyFormat
from showdown.games._traits import Traits

Progress = Callable[[int, int], None]
"""Told how much is done, and the total."""


class Options(BaseModel):
    """The base of a game's options, which users give as `-a JSON`. Unknown names are refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Solution(NamedTuple):
    """What `showdown solve` prints: `data` with --json, and `tables` without."""

    data: dict[str, Any]
    tables: Sequence[Table]
    page: Callable[[], str] | None = None
    """Makes the page for --html."""
    save: Callable[[Path], None] | None = None
    """Writes the file for --save."""


class Survey(NamedTuple):
    """The decisions that best play meets in some episodes, as arrays with a row for each."""

    episodes: int
    """How many were surveyed."""
    samples: NDArray[np.intp]
    """The decision's sample, counted from the first of those episodes."""
    steps: NDArray[np.intp]
    """How many decisions of that sample come before it."""
    losses: NDArray[np.float64]
    """A column for each action, and zeros in any that are left over.

    They only set the chances of the draw, so they may be rough, but never all zero if a wrong
    answer exists.
    """
    kinds: NDArray[np.intp]
    """Equal for decisions that are alike, such as those of one stage and best action."""


@dataclass(frozen=True)
class ExamPool:
    """An exam deals and keys this many `decisions` for each block of this many `questions`."""

    decisions: int = 9000
    questions: int = 600
    variants: Sequence[Mapping[str, Any]] = ()
    """Other options whose exams ask about the same deals. Training rows leave those out too."""
    dealer: Game[Any] | None = None
    """Another game that deals the pool: one that deals more cheaply, or poses fairer questions.

    If it adds an entry to `rules`, its keys differ from the game's, and it deals datasets too.
    """
    survey: Callable[[int, int, int, Progress | None], Survey] | None = None
    """Keys the pool in bulk, given the seed, the first episode, `decisions` and `progress`."""
    first_block: tuple[int, int] | None = None
    """Fewer `decisions` and `questions` to begin with, so that a short exam is soon ready."""
    parts: Sequence[Game[Any]] = ()
    """In place of a pool: games whose exams take turns to give a question, under distinct ids."""


OptionsT = TypeVar("OptionsT", bound=Options)


class Game(ABC, Generic[OptionsT]):
    """All that the rest of Showdown knows of a game."""

    def __init__(
        self,
        options: Mapping[str, Any] | OptionsT | None = None,
        system_prompt: str | None = None,
    ) -> None:
        given = {} if options is None else options
        check_text({"an option": given}, self.name)
        self.options = validated(self.options_type, given, f"{self.name} options")
        if system_prompt is not None:
            self.system_prompt = system_prompt

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for trait in fields(Traits):
            if trait.name in vars(cls):  # it would be ignored without a word
                raise TypeError(f"{cls.__name__}: set traits = Traits({trait.name}=...)")

    # What every game defines.

    name: str
    options_type: type[OptionsT]
    prompt_version: str
    """Names the built-in prompt. Change it whenever the prompt's words change."""
    unit: str
    """What values are counted in, in the plural."""
    sample_name: str
    """What one independent sample is called."""

    @abstractmethod
    def deal(self, seed: int, index: int) -> Episode:
        """Make an episode. It must depend on nothing but the options, `seed` and `index`."""

    @abstractmethod
    def default_system_prompt(self) -> str:
        """The system message, unless the user gives one."""

    @property
    @abstractmethod
    def reply_format(self) -> ReplyFormat:
        """The reply that the prompt asks for."""

    @property
    @abstractmethod
    def bots(self) -> Mapping[str, Bot]:
        """The built-in players, by their name after `bot:`."""

    @property
    @abstractmethod
    def large_mistake(self) -> float:
        """The loss of one bad mistake. Intervals allow for one that a run has not yet seen."""

    # What a game may define.

    @cached_property
    def traits(self) -> Traits:
        """Its plain facts and defaults."""
        return Traits()

    @cached_property
    def exam_pool(self) -> ExamPool:
        """What an exam chooses its questions from. Raises `InputError` if there is no exam."""
        return ExamPool()

    def situation(self, observation: Mapping[str, Any]) -> Situation:
        """What kind of decision this is. It is called for every decision, so keep it quick."""
        return Situation(", ".join(f"{name} {value}" for name, value in observation.items()))

    def analysis(self, questions: bool = False) -> Analysis:
        """A new one for each run. With `questions`, a sample is one record and a plain outcome."""
        return Analysis()

    def rules(self) -> dict[str, Any]:
        """What fixes the deals and their values. Runs can be compared only if this is equal."""
        return self.options.model_dump(mode="json")

    def prepare(self, progress: Progress | None = None) -> None:
        """Do any slow work that grading needs, before the first request is sent."""

    def solve(self, progress: Progress | None = None) -> Solution:
        """Solve the whole game."""
        raise InputError(f"{self.name} has no solution as a whole; its decisions are keyed singly")

    # What callers use.

    @cached_property
    def system_prompt(self) -> str:
        """The system message that is sent."""
        return self.default_system_prompt()

    def episode(
        self, seed: int | None = None, index: int = 0, samples: range | None = None
    ) -> Episode:
        """The episode that every run with this seed plays at this index.

        Only `samples` will be played, so a game with long episodes may deal no others.

        >>> from showdown import games
        >>> games.make("holdem").episode(seed=0).open_decisions()[0].observation["hole_cards"]
        ['Ts', '9d']
        """
        seed = check_range("seed", self.traits.default_seed if seed is None else seed, 0, MAX_SEED)
        return self.deal(seed, check_range("index", index, 0, MAX_EPISODES - 1))
