"""The Count as a `Game`."""

import json
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from showdown import games
from showdown.count import _prompt
from showdown.count._analysis import ShoeAnalysis
from showdown.count._bots import bots
from showdown.count._moves import CARDS, MISTAKE_KINDS, ROOM
from showdown.count._options import CountOptions
from showdown.count._posed import PosedShoe, rounds_shown
from showdown.count._queries import grid
from showdown.count._questions import QuestionAnalysis
from showdown.count._rules import RULES
from showdown.count._shoe import ACTIONS, Shoe
from showdown.count._solver import best_reply
from showdown.count._tables import grid_table
from showdown.games import Bot, NumberField, Progress, ReplyFormat, TextField

_ESTIMATE_NOTE = (
    "Several seats are models, so ev and the losses are estimates: each move is valued for "
    "its round alone, against the others' bet rate at that p over this run."
)


class Count(games.Game[CountOptions]):
    name = "count"
    options_type = CountOptions
    prompt_version = _prompt.VERSION
    unit = "chips"
    sample_name = "shoe"

    @cached_property
    def traits(self) -> games.Traits:
        options, models = self.options, self.options.seating(0).models.values()
        return games.Traits(
            default_bot="counter",
            default_episodes=5 * len(RULES),
            other_players=tuple(dict.fromkeys(name for name in models if name is not None)),
            bots_read_episode=False,
            menus={"table": RULES},
            conditions={
                "table": self.rules()["table"],
                "memory": options.memory,
                "key": "exact" if options.exact else "estimate",
            },
            notes=() if options.exact else (_ESTIMATE_NOTE,),
            part_order=(CARDS, ROOM),
            headline_parts=(CARDS, ROOM),
            title="The Count",
            part_name="skill",
            mistake_kinds=MISTAKE_KINDS,
        )

    @cached_property
    def exam_pool(self) -> games.ExamPool:
        posed = _PosedCount(self.options, self.system_prompt)
        return games.ExamPool(dealer=posed if self.options.exact else None)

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
        return Shoe(self, seed, index)

    def default_system_prompt(self) -> str:
        return _prompt.system_prompt(self.options, self.reply_format)

    def prepare(self, progress: Progress | None = None) -> None:
        if self.options.exact:
            for index in range(len(RULES)):
                best_reply(self.options.position(index))

    def solve(self, progress: Progress | None = None) -> games.Solution:
        takes = grid(self.options, progress)
        return games.Solution({"grid": takes}, [grid_table(takes, self.options)])

    def rules(self) -> dict[str, Any]:
        # Memory changes no card and no value in a run, so the two modes can be compared.
        return self.options.model_dump(mode="json", exclude={"memory", "max_note_chars"})

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        number, past = observation["round"], rounds_shown(observation)
        words = [f"round {number}"]
        if "history" in observation:
            winners = self.options.winners - sum(each["card"] == "winner" for each in past)
            words.append(f"{winners} of {self.options.cards - len(past)} left win")
        if past:
            words.append(f"{past[-1]['bettors']} bet last")
        text = ", ".join(words)
        # A split goes by the state, which many histories share. An exam meets most states, so
        # only its exact histories are kept out of training, under any `table` or `memory`.
        seen = {name: x for name, x in observation.items() if name not in ("given", "tables")}
        return games.Situation(
            text,
            spot_class=text if "history" in seen else json.dumps(seen, ensure_ascii=False),
            exam_class=json.dumps(past if len(past) == number - 1 else observation),
        )

    def analysis(self, questions: bool = False) -> games.Analysis:
        return QuestionAnalysis(self) if questions else ShoeAnalysis(self)


class _PosedCount(Count):
    """Deals rounds that can be asked singly. Their keys depend on `memory`, unlike a run's."""

    def deal(self, seed: int, index: int) -> Shoe:
        return PosedShoe(self, seed, index)

    def rules(self) -> dict[str, Any]:
        return super().rules() | {"questions": f"{_prompt.POSED_VERSION}/{self.options.memory}"}
