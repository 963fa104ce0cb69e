"""The Count as a `Game`."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

from showdown import games
from showdown.count import _prompt
from showdown.count._bots import bots
from showdown.count._figures import CARDS, ROOM
from showdown.count._narrator import CountNarrator
from showdown.count._options import CountOptions
from showdown.count._panels import CountReporter
from showdown.count._posed import PosedShoe, rounds_shown
from showdown.count._queries import grid
from showdown.count._questions import QuestionReporter, QuestionScorer
from showdown.count._rules import RULES
from showdown.count._scorer import CountScorer
from showdown.count._shoe import ACTIONS, Shoe
from showdown.count._solver import best_reply
from showdown.count._tables import grid_table, summary_tables
from showdown.games import Bot, Decision, NumberField, Progress, ReplyFormat, Table, TextField


class Count(games.Game[CountOptions]):
    name = "count"
    options_type = CountOptions
    prompt_version = _prompt.VERSION
    unit = "chips"
    sample_name = "shoe"
    part_order = headline_parts = (CARDS, ROOM)
    default_bot = "counter"
    default_episodes = 5 * len(RULES)
    bots_read_episode = False
    _posed = False
    """Whether each round is posed so that it can be asked by itself."""

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        super().__init__(options, system_prompt)
        names = self.options.seating(0).models.values()
        self.other_players = tuple(dict.fromkeys(name for name in names if name is not None))

    @property
    def large_mistake(self) -> float:
        """About twice the spread of a poor player's loss per shoe, which grows with the shoe.

        With only a shoe or two at each table, this is most of what an interval has to go by.
        """
        return (self.options.pot + self.options.loss) * math.sqrt(self.options.cards) / 3

    @cached_property
    def reply_format(self) -> ReplyFormat:
        beliefs = (
            NumberField("p_win", 0, 1),
            NumberField("expected_other_bettors", 0, self.options.seats - 1),
        )
        note = TextField("note", self.options.max_note_chars)
        fields = (*beliefs, note) if self.options.memory == "notes" else beliefs
        return ReplyFormat("action", ACTIONS, fields)

    @property
    def bots(self) -> Mapping[str, Bot]:
        return bots(self.options)

    def deal(self, seed: int, index: int) -> Shoe:
        return (PosedShoe if self._posed else Shoe)(
            seed,
            index,
            options=self.options,
            system_prompt=self.system_prompt,
            reply_format=self.reply_format,
        )

    def default_system_prompt(self) -> str:
        return _prompt.system_prompt(self.options, self.reply_format)

    def exam_source(self) -> Self:
        source = copy(self)
        source._posed = self.options.exact  # with no exact key there is nothing to pose
        return source

    def prepare(self, progress: Progress | None = None) -> None:
        if self.options.exact:
            for index in range(len(RULES)):
                rules = self.options.seating(index).rules
                best_reply(self.options.position(tuple(rules.values())))

    def solve(self, progress: Progress | None = None) -> games.Solution:
        takes = grid(self.options, progress)
        return games.Solution({"grid": takes}, [grid_table(takes, self.options)])

    def rules(self) -> dict[str, Any]:
        # Memory changes no card and no value in a run, so the two modes can be compared. It does
        # change what a posed round is told.
        rules = self.options.model_dump(mode="json", exclude={"memory", "max_note_chars"})
        posed = {"questions": f"{_prompt.POSED_VERSION}/{self.options.memory}"}
        return rules | posed if self._posed else rules

    def conditions(self) -> dict[str, Any]:
        return super().conditions() | {
            "table": self.rules()["table"],
            "memory": self.options.memory,
            "key": "exact" if self.options.exact else "estimate",
        }

    def notes(self) -> Sequence[str]:
        if self.options.exact:
            return ()
        return (
            "Several seats are models, so ev and the losses are estimates: each move is valued for "
            "its round alone, against the others' bet rate at that p over this run.",
        )

    def describe(self, observation: Mapping[str, Any]) -> str:
        words = [f"round {observation['round']}"]
        if "history" in observation:
            winners = self.options.winners - _winners_seen(observation)
            cards = self.options.cards - len(observation["history"])
            words.append(f"{winners} of {cards} left win")
        if past := rounds_shown(observation):
            words.append(f"{past[-1]['bettors']} bet last")
        return ", ".join(words)

    def spot_class(self, decision: Decision) -> tuple[str, str]:
        # Histories that differ only in their order lead to one state. An exam meets most states,
        # so it keeps only its own histories from training, whatever tables or memory show them.
        seen = {k: v for k, v in decision.observation.items() if k not in ("given", "tables")}
        state = self.describe(seen) if "history" in seen else json.dumps(seen, ensure_ascii=False)
        past = rounds_shown(seen)
        return state, json.dumps(past) if len(past) == seen["round"] - 1 else decision.prompt

    def scorer(self) -> games.Scorer:
        return CountScorer(self)

    def question_scorer(self) -> games.Scorer:
        return QuestionScorer(self)

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return summary_tables(details)

    def reporter(self) -> games.Reporter:
        return CountReporter(self.options)

    def question_reporter(self) -> games.Reporter:
        return QuestionReporter(self.options)

    def narrator(self) -> games.Narrator:
        return CountNarrator(self.options)


def _winners_seen(observation: Mapping[str, Any]) -> int:
    return sum(past["card"] == "winner" for past in observation["history"])
