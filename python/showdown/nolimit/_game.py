"""Single-decision no-limit poker as a `Game`."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from showdown import _core, games
from showdown._base.errors import InputError
from showdown._engine.spot_names import in_words, suit_class
from showdown.games import Bot, Decision, ModelFunction, Outcome, Record, ReplyFormat, Table, Turn
from showdown.nolimit import _prompt
from showdown.nolimit._llm import llm_model
from showdown.nolimit._narrator import PokerNarrator
from showdown.nolimit._options import STREETS, PokerOptions
from showdown.nolimit._panels import PokerReporter
from showdown.nolimit._rewards import WEIGHTS, RewardScorer, rewards
from showdown.nolimit._spot import REPLY_FORMAT, Spot
from showdown.nolimit._survey import survey


class Poker(games.Game[PokerOptions]):
    name = "poker"
    options_type = PokerOptions
    prompt_version = _prompt.VERSION
    unit = "big blinds"
    sample_name = "spot"
    part_order = STREETS
    reward_weights = WEIGHTS
    # In a much smaller pool, one large pot would outweigh all the other questions.
    exam_pool = games.ExamPool(decisions=6000, questions=300)
    bots_read_episode = False

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        super().__init__(options, system_prompt)
        self.default_episodes = self.options.dataset_size
        self.default_seed = self.options.seed or 0
        self.other_players = tuple(dict.fromkeys(self.options.seated_models))

    @property
    def large_mistake(self) -> float:
        """A needless raise, and a call on each later street."""
        return min(4 * self._table.raise_size, self.options.starting_stack) / self.options.big_blind

    @property
    def reply_format(self) -> ReplyFormat:
        return REPLY_FORMAT

    @property
    def bots(self) -> Mapping[str, Bot]:
        strategies: dict[str, Callable[[Turn], str]] = {
            "optimal": lambda turn: turn.key.best_actions[0],
            "random": Turn.random_action,
            "fold": lambda turn: "fold",
            "call": lambda turn: "call",
            "raise": lambda turn: "raise",
        }
        return {name: partial(_bot_reply, choose) for name, choose in strategies.items()}

    def model_for(self, player: str) -> ModelFunction | None:
        return llm_model(player)

    def deal(self, seed: int, index: int) -> Spot:
        if self.options.seed not in (None, seed):
            raise InputError(
                f"the seed is given twice: as {seed}, and as {self.options.seed} among the options"
            )
        return Spot(
            seed,
            index,
            options=self.options,
            table=self._table,
            system_prompt=self.system_prompt,
        )

    def default_system_prompt(self) -> str:
        given = self.options.system_prompt
        return _prompt.SYSTEM_PROMPT if given is None else given

    def survey(self, seed: int, first_episode: int) -> games.Survey:
        spots = range(first_episode, first_episode + self.exam_pool.decisions)
        return survey(self.options, self._table, seed, spots)

    def rules(self) -> dict[str, Any]:
        left_out = {"dataset_size", "seed", "system_prompt", "opponent_mode"}
        stated = self.options.model_dump(mode="json", exclude=left_out)
        return stated | {"opponent_models": list(self.options.seated_models)}

    def conditions(self) -> dict[str, Any]:
        return {
            "prompt": self.prompt_version
            if self.system_prompt == _prompt.SYSTEM_PROMPT
            else "custom",
            "opponents": "llm" if self.other_players else "offline",
            "seats": self.options.num_opponents + 1,
        }

    def notes(self) -> Sequence[str]:
        if not self.options.use_llm_poker:
            return [
                "use_llm_poker is false, so no poker was played for poker_reward or reward: each "
                "action has a fixed reward. The figures in big blinds are against rule opponents."
            ]
        if self.other_players:
            return [
                "There is no answer key against model opponents, so no ev, ev_loss or "
                "best_action. What was won includes luck."
            ]
        return []

    def describe(self, observation: Mapping[str, Any]) -> str:
        cards = in_words(observation["hole_cards"], observation["community_cards"])
        return f"{cards}, pot {observation['pot']}, {observation['to_call']} to call"

    def label(self, observation: Mapping[str, Any]) -> str:
        return _core.holding(observation["hole_cards"], observation["community_cards"])

    def spot_class(self, decision: Decision) -> str:
        seen = decision.observation
        suits = suit_class(seen["hole_cards"], seen["community_cards"])
        return json.dumps([suits, seen["position"], seen["betting"]])

    def scorer(self) -> games.Scorer:
        return RewardScorer(self.options)

    def rewards(self, outcome: Outcome, record: Record) -> Mapping[str, float]:
        """What verifiers reports for a spot, beside the figures of every game."""
        return rewards(self.options, outcome, record)

    def narrator(self) -> games.Narrator:
        return PokerNarrator(self.options)

    def reporter(self) -> games.Reporter:
        return PokerReporter()

    def question_reporter(self) -> games.Reporter:
        return self.reporter()

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        names = [n for n in ("reward", "poker_reward", "format_reward") if n in details]
        return [Table("Mean rewards", names, [[details[name] for name in names]])] if names else []

    @cached_property
    def _table(self) -> _core.NoLimitTable:
        return self.options.table()


def _bot_reply(choose: Callable[[Turn], str], turn: Turn) -> dict[str, str]:
    return {"action": choose(turn)}
