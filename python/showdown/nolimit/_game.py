"""Single-decision no-limit poker as a `Game`."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from showdown import _core, games
from showdown._base.errors import InputError
from showdown._engine.spot_names import in_words, suit_class
from showdown.games import Bot, ReplyFormat
from showdown.nolimit import _prompt
from showdown.nolimit._analysis import PokerAnalysis
from showdown.nolimit._hand import ACTIONS
from showdown.nolimit._llm import llm_model
from showdown.nolimit._options import STREETS, PokerOptions
from showdown.nolimit._rewards import WEIGHTS
from showdown.nolimit._spot import Spot
from showdown.nolimit._survey import survey


class Poker(games.Game[PokerOptions]):
    name = "poker"
    options_type = PokerOptions
    prompt_version = _prompt.VERSION
    unit = "big blinds"
    sample_name = "spot"
    reply_format = ReplyFormat("action", ACTIONS)

    @cached_property
    def traits(self) -> games.Traits:
        models = tuple(dict.fromkeys(self.options.seated_models))
        own_prompt = self.system_prompt == _prompt.SYSTEM_PROMPT  # an option can replace it too
        return games.Traits(
            default_episodes=self.options.dataset_size,
            default_seed=self.options.seed or 0,
            other_players=models,
            find_model=llm_model,
            bots_read_episode=False,
            conditions={
                "prompt": self.prompt_version if own_prompt else "custom",
                "opponents": "llm" if models else "offline",
                "seats": self.options.num_opponents + 1,
            },
            notes=_notes(self.options),
            part_order=STREETS,
            reward_weights=WEIGHTS,
            title="No-limit poker",
            part_name="street",
            label_name="holding",
        )

    @cached_property
    def exam_pool(self) -> games.ExamPool:
        # In a much smaller pool, one large pot would outweigh all the other questions.
        return games.ExamPool(decisions=6000, questions=300, survey=partial(survey, self.options))

    @property
    def large_mistake(self) -> float:
        """A needless raise, and a call on each later street."""
        return min(4 * self._table.raise_size, self.options.starting_stack) / self.options.big_blind

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {
            "optimal": lambda turn: {"action": turn.key.best_actions[0]},
            "random": lambda turn: {"action": turn.random_action()},
            "fold": lambda turn: {"action": "fold"},
            "call": lambda turn: {"action": "call"},
            "raise": lambda turn: {"action": "raise"},
        }

    def deal(self, seed: int, index: int) -> Spot:
        if self.options.seed not in (None, seed):
            raise InputError(
                f"the seed is given twice: as {seed}, and as {self.options.seed} among the options"
            )
        return Spot(self, self._table, seed, index)

    def default_system_prompt(self) -> str:
        given = self.options.system_prompt
        return _prompt.SYSTEM_PROMPT if given is None else given

    def rules(self) -> dict[str, Any]:
        left_out = {"dataset_size", "seed", "system_prompt", "opponent_mode"}
        stated = self.options.model_dump(mode="json", exclude=left_out)
        return stated | {"opponent_models": list(self.options.seated_models)}

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        seen = observation
        hole, board = seen["hole_cards"], seen["community_cards"]
        return games.Situation(
            f"{in_words(hole, board)}, pot {seen['pot']}, {seen['to_call']} to call",
            label=_core.holding(hole, board),
            cards={f"Hand ({seen['position']})": hole, "Board": board},
            spot_class=json.dumps([suit_class(hole, board), seen["position"], seen["betting"]]),
        )

    def analysis(self, questions: bool = False) -> games.Analysis:
        return PokerAnalysis(self.options)

    @cached_property
    def _table(self) -> _core.NoLimitTable:
        return self.options.table()


def _notes(options: PokerOptions) -> Sequence[str]:
    if not options.use_llm_poker:
        return [
            "use_llm_poker is false, so no poker was played for poker_reward or reward: each "
            "action has a fixed reward. The figures in big blinds are against rule opponents."
        ]
    if options.seated_models:
        return [
            "There is no answer key against model opponents, so no ev, ev_loss or "
            "best_action. What was won includes luck."
        ]
    return []
