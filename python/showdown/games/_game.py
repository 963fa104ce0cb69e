"""A game: its options, prompt and bots, apart from the state of any one episode."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES, MAX_SEED, check_range
from showdown._base.validation import check_text, validated
from showdown.games._decision import AnswerKey, Decision
from showdown.games._episode import Episode
from showdown.games._hooks import DisplayHooks, PlayHooks, ScoreHooks
from showdown.games._reply_format import ReplyFormat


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
class ActionBot:
    """A bot of a game in which only the action counts. Its reply is written only if it is read."""

    choose: Callable[[Turn], str]
    write_reply: Callable[[Turn, str], Mapping[str, Any]]

    def __call__(self, turn: Turn) -> Mapping[str, Any]:
        return self.write_reply(turn, self.choose(turn))


OptionsT = TypeVar("OptionsT", bound=Options)


class Game(PlayHooks, ScoreHooks, DisplayHooks, ABC, Generic[OptionsT]):
    """All that the rest of Showdown knows of a game.

    A game states its `Traits`, and defines the five abstract members here. All else is optional.
    """

    options_type: type[OptionsT]

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        given = {} if options is None else options
        check_text({"an option": given}, self.name)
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

    # Defaults that depend on the options or the deal. The other optional parts are in the hooks.

    def deal_samples(self, seed: int, index: int, samples: range) -> Episode:
        """An episode that holds at least these samples. Override it to deal no others."""
        return self.episode(seed, index)

    def exam_source(self) -> Game[Any]:
        """The game whose deals fill an exam's pool.

        Override it where decisions like the game's own can be had more cheaply in groups, or where
        a key uses something that the prompt does not show. In that case, give a game whose keys
        follow from its prompts, with an added entry in `rules`. It then deals datasets' rows too.
        """
        return self

    def rules(self) -> dict[str, Any]:
        """What fixes the deals and their values. Runs can be compared only if this is equal."""
        return self.options.model_dump(mode="json")

    def conditions(self) -> dict[str, Any]:
        """What a reader must know beside a score, as short JSON values."""
        return {"prompt": self.prompt_version if self._custom_prompt is None else "custom"}

    # What callers use.

    @property
    def system_prompt(self) -> str:
        """The system message that is sent."""
        if self._system_prompt is None:
            self._system_prompt = self.default_system_prompt()
        return self._system_prompt

    def episode(self, seed: int | None = None, index: int = 0) -> Episode:
        """The episode that every run with this seed plays at this index.

        >>> from showdown import games
        >>> games.make("holdem").episode(seed=0).open_decisions()[0].observation["hole_cards"]
        ['Ts', '9d']
        """
        seed = check_range("seed", self.default_seed if seed is None else seed, 0, MAX_SEED)
        return self.deal(seed, check_range("index", index, 0, MAX_EPISODES - 1))
