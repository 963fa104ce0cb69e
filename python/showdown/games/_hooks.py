"""The optional parts of a game, by what they are for. Each has a default that works."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from showdown._base.errors import InputError
from showdown.games._decision import Decision, Message
from showdown.games._narrator import Narrator
from showdown.games._panels import Reporter
from showdown.games._record import Reply
from showdown.games._scorer import Scorer
from showdown.games._survey import Survey
from showdown.games._table import Table
from showdown.games._traits import Traits

ModelFunction = Callable[[list[Message]], str | Reply | Awaitable[str | Reply | None] | None]
"""A model in Python: a function or coroutine from messages to text."""

Progress = Callable[[int, int], None]
"""Told how much is done, and the total."""


@dataclass(frozen=True, slots=True)
class Solution:
    """What `showdown solve` prints: `data` with --json, and `tables` without."""

    data: dict[str, Any]
    tables: Sequence[Table]


class PlayHooks(Traits):
    """For a game that has a solver, or other models at its table."""

    def prepare(self, progress: Progress | None = None) -> None:
        """Do any slow work that grading needs, before the first request is sent."""

    def solve(self, progress: Progress | None = None) -> Solution:
        """Solve the whole game."""
        raise InputError(f"{self.name} has no solution as a whole; its decisions are keyed singly")

    def survey(self, seed: int, first_episode: int) -> Survey | None:
        """An exam's pool, for a game that can key in bulk. With None, its episodes are played."""
        return None

    def model_for(self, player: str) -> ModelFunction | None:
        """The game's own way to reach another seat's model, or None for the usual ways."""
        return None


class ScoreHooks:
    """For a game that has figures of its own, or decisions that repeat in disguise."""

    def scorer(self) -> Scorer:
        """A new scorer for one run."""
        return Scorer()

    def question_scorer(self) -> Scorer:
        """The same for an exam or a file of spots: a sample is one record and a plain `Outcome`."""
        return Scorer()

    def notes(self) -> Sequence[str]:
        """Sentences that qualify every result under these options."""
        return ()

    def label(self, observation: Mapping[str, Any]) -> str | None:
        """The kind of situation, such as "flush draw". The loss is broken down by these.

        Use a few dozen labels at most. It is called for every decision, so keep it quick.
        """
        return None

    def spot_class(self, decision: Decision) -> str | tuple[str, str]:
        """Equal for decisions that are the same problem, as when two suits are swapped.

        A dataset keeps each class on one side of its train and test split, and trains on none
        that an exam asks. If that would leave too few, add a narrower class for the exam to keep.
        """
        return decision.prompt

    def supervised_reply(self, decision: Decision) -> Mapping[str, Any] | None:
        """The reply that a supervised row teaches, or None for that of `bot:optimal`."""
        return None


class DisplayHooks:
    """For showing a game to people: in a summary, in the report and in `showdown play`."""

    def describe(self, observation: Mapping[str, Any]) -> str:
        """A decision's situation in a few words, for lists of mistakes."""
        return ", ".join(f"{name} {value}" for name, value in observation.items())

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        """The scorer's `details`, laid out for people."""
        return ()

    def reporter(self) -> Reporter:
        """A new maker of this game's own panels, for one run in the HTML report."""
        return Reporter()

    def question_reporter(self) -> Reporter:
        """The same for an exam or a file of spots."""
        return Reporter()

    def narrator(self) -> Narrator:
        """How `showdown play` tells the game to a person."""
        return Narrator()
