"""A game: its options, prompt and bots, apart from the state of any one episode."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from showdown._errors import InputError
from showdown._validation import validated
from showdown.games._decision import AnswerKey, Decision, Message
from showdown.games._episode import Episode
from showdown.games._narrator import Narrator
from showdown.games._panels import Reporter
from showdown.games._record import Reply
from showdown.games._reply_format import ReplyFormat
from showdown.games._scorer import Scorer
from showdown.games._table import Table

MAX_SEED = 2**64 - 1
MAX_EPISODES = 10**9
MAX_SPOTS = 100_000

ModelFunction = Callable[[list[Message]], str | Reply | Awaitable[str | Reply | None] | None]
"""A model in Python: a function or coroutine from messages to text."""

Progress = Callable[[int, int], None]
"""Told how much is done, and the total."""


class Options(BaseModel):
    """The base of a game's options, which users give as `-a JSON`. Unknown names are refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class Turn:
    """What a bot may look at."""

    seed: int
    episode: Episode
    decision: Decision

    @property
    def key(self) -> AnswerKey:
        """The decision's answer key."""
        key = self.episode.answer_key(self.decision.id)
        if key is None:
            raise InputError("this bot plays by the answer key, and these options give none")
        return key

    @property
    def draw(self) -> float:
        """A uniform number in [0, 1), fixed by the seed and decision so that a resume agrees."""
        name = f"{self.seed}/{self.episode.index}/{self.decision.id}"
        return (int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) >> 11) / 2**53

    def random_action(self) -> str:
        """The legal action that `draw` picks."""
        legal = self.decision.legal_actions
        return legal[int(self.draw * len(legal))]


Bot = Callable[[Turn], Mapping[str, Any]]
"""A built-in player. It returns the reply object, which is read like any model's."""


@dataclass(frozen=True, slots=True)
class Solution:
    """What `showdown solve` prints: `data` with --json, and `tables` without."""

    data: dict[str, Any]
    tables: Sequence[Table]


OptionsT = TypeVar("OptionsT", bound=Options)


class Game(ABC, Generic[OptionsT]):
    """All that the runner, the log and the integrations know of a game."""

    name: ClassVar[str]
    options_type: type[OptionsT]
    prompt_version: ClassVar[str]
    """Names the built-in prompt. It changes whenever the prompt's words do."""
    unit: ClassVar[str]
    """What values are counted in, in the plural."""
    sample_name: str
    """What one independent sample is called."""
    default_bot: ClassVar[str] = "random"

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        given = {} if options is None else options
        self.options = validated(self.options_type, given, f"{self.name} options")
        self._custom_prompt = system_prompt
        self._system_prompt = system_prompt

    # What every game defines.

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

    # What a game may change.

    @property
    def default_episodes(self) -> int:
        """How many episodes a run plays unless told."""
        return 10

    @property
    def default_seed(self) -> int:
        """The seed of a run that is given none."""
        return 0

    @property
    def samples_per_episode(self) -> int:
        """How many independent samples an episode holds."""
        return 1

    @property
    def fixed_spots(self) -> bool:
        """Whether the decisions were picked, not dealt. A run then reports `ev_loss` alone."""
        return False

    @property
    def deadline(self) -> float:
        """Seconds for one decision, unless the run says otherwise."""
        return 60.0

    @property
    def other_players(self) -> Sequence[str]:
        """Every name that can be a decision's `player`."""
        return ()

    def model_for(self, player: str) -> ModelFunction | None:
        """The game's own way to reach another seat's model, or None for the usual ways."""
        return None

    def prepare(self, progress: Progress | None = None) -> None:
        """Do any slow work that grading needs now, so that it cannot eat into a deadline."""

    def solve(self, progress: Progress | None = None) -> Solution:
        """Solve the whole game."""
        raise InputError(f"{self.name} has no solution as a whole; its decisions are keyed singly")

    def rules(self) -> dict[str, Any]:
        """What fixes the deals and their values. Runs can be compared only if this is equal."""
        return self.options.model_dump(mode="json")

    def conditions(self) -> dict[str, Any]:
        """What a reader must know beside a score, as short JSON values."""
        return {"prompt": self.prompt_version if self._custom_prompt is None else "custom"}

    def notes(self) -> Sequence[str]:
        """Sentences that qualify every result under these options."""
        return ()

    def describe(self, observation: Mapping[str, Any]) -> str:
        """A decision's situation in a few words, for lists of mistakes."""
        return ", ".join(f"{name} {value}" for name, value in observation.items())

    def spot_class(self, decision: Decision) -> str:
        """Equal for decisions that are one problem in disguise, as when suits are swapped.

        A dataset keeps each class on one side of its train and test split.
        """
        return decision.prompt

    def scorer(self) -> Scorer:
        """A new scorer for one run."""
        return Scorer()

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        """The scorer's `details`, laid out for people."""
        return ()

    def reporter(self) -> Reporter:
        """A new maker of this game's own panels, for one run in the HTML report."""
        return Reporter()

    def narrator(self) -> Narrator:
        """How `showdown play` tells the game to a person."""
        return Narrator()

    # What callers use.

    @property
    def system_prompt(self) -> str:
        """The system message that is sent."""
        if self._system_prompt is None:
            self._system_prompt = self.default_system_prompt()
        return self._system_prompt

    def episode(self, seed: int = 0, index: int = 0) -> Episode:
        """The episode that every run with this seed plays at this index."""
        for name, number, most in (("seed", seed, MAX_SEED), ("index", index, MAX_EPISODES - 1)):
            if not (hasattr(number, "__index__") and 0 <= number <= most):
                raise InputError(f"{name} must be a whole number from 0 to {most}, not {number!r}")
        return self.deal(int(seed), int(index))
