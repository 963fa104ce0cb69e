"""A list of questions as a `Game`, so that the driver, the log and scoring need not know of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from showdown import games
from showdown._base.errors import InputError
from showdown._play.questions.revisit import revisit
from showdown.games import Bot, Game, Question, QuestionEpisode, ReplyFormat, Turn


class QuestionSet(Game[Any]):
    """Episode `i` is question `i`. The words, the bots and the display are those of `game`."""

    def __init__(
        self,
        game: Game[Any],
        questions: Sequence[Question],
        spots_digest: str | None = None,
        *,
        first: int = 0,
    ) -> None:
        """`spots_digest` tells apart the files of spots that the game's options do not hold.

        `first` is the index of the first question, where these are only part of a list.
        """
        if any(question.rules != questions[0].rules for question in questions):
            raise InputError(
                "this release poses its questions otherwise than the stored exam, so it can finish "
                "that exam but not lengthen it. For a longer one, give another --out"
            )
        self.game, self.questions, self._first = game, questions, first
        self.name, self.prompt_version, self.unit = game.name, game.prompt_version, game.unit
        self.options_type, self.options = game.options_type, game.options
        self.system_prompt = game.system_prompt
        exam = questions[0].weight is not None
        self.sample_name = game.sample_name if exam else "spot"
        exam_rules = {"exam": True, **questions[0].rules} if exam else {}
        self._rules = exam_rules | ({"spots": spots_digest} if spots_digest else {})
        self.traits = replace(
            game.traits,
            default_episodes=len(questions),
            samples_per_episode=1,
            fixed_spots=True,
            exam=exam,
            restore=None,
            oldest_key_to_extend=1,
            conditions={**game.traits.conditions, **exam_rules},
            reward_weights={},
        )

    def deal(self, seed: int, index: int) -> QuestionEpisode:
        if not 0 <= index - self._first < len(self.questions):
            raise InputError(f"there are {len(self.questions):,} spots, not {index + 1:,}")
        return QuestionEpisode(self.game, index, self.questions[index - self._first])

    def default_system_prompt(self) -> str:
        return self.game.default_system_prompt()

    @property
    def reply_format(self) -> ReplyFormat:
        return self.game.reply_format

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {name: partial(self._ask_bot, bot) for name, bot in self.game.bots.items()}

    @cached_property
    def large_mistake(self) -> float:
        # Close spots cannot cost much, and their interval should not allow for more.
        usual = self.game.large_mistake
        return min(usual, max(question.stake for question in self.questions)) or usual

    def rules(self) -> dict[str, Any]:
        return self.game.rules() | self._rules

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        return self.game.situation(observation)

    def analysis(self, questions: bool = True) -> games.Analysis:
        return self.game.analysis(questions=True)

    def _ask_bot(self, bot: Bot, turn: Turn) -> Mapping[str, Any]:
        return bot(revisit(self.game, turn) if self.game.traits.bots_read_episode else turn)
