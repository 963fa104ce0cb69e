"""A list of questions as a `Game`, so that the driver, the log and scoring need not know of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from showdown._base.errors import InputError
from showdown._play.questions.question import Question, QuestionEpisode
from showdown._play.questions.revisit import revisit
from showdown.games import Bot, Decision, Game, Progress, ReplyFormat, Reporter, Scorer, Table, Turn

EXAM_NOTE = (
    "An exam's questions are chosen by what is at stake, and weighted back. Its ev_loss is the "
    "loss on best play's path, and its accuracy is not accuracy in play."
)
_SPOTS_NOTE = "These spots were picked, not dealt, so the loss is not the game's ev."


class QuestionSet(Game[Any]):
    """Episode `i` is question `i`. The words, the bots and the display are those of `game`."""

    fixed_spots = True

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
        self._first = first
        self.game = game
        self.questions = questions
        self._spots_digest = spots_digest
        for trait in ("name", "prompt_version", "unit", "default_bot", "default_seed", "deadline"):
            setattr(self, trait, getattr(game, trait))
        vars(self)["key_version"] = game.key_version
        self.options_type, self.options = game.options_type, game.options
        self.part_order, self.headline_parts = game.part_order, game.headline_parts
        self.exam = questions[0].weight is not None
        self._exam_rules = {"exam": True, **questions[0].rules} if self.exam else {}
        self.sample_name = game.sample_name if self.exam else "spot"
        self.default_episodes = len(questions)

    def deal(self, seed: int, index: int) -> QuestionEpisode:
        if not 0 <= index - self._first < len(self.questions):
            raise InputError(f"there are {len(self.questions):,} spots, not {index + 1:,}")
        question = self.questions[index - self._first]
        return QuestionEpisode(index, question, self.system_prompt, self.reply_format)

    @property
    def system_prompt(self) -> str:
        return self.game.system_prompt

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

    def prepare(self, progress: Progress | None = None) -> None:
        self.game.prepare(progress)

    def rules(self) -> dict[str, Any]:
        spots = {"spots": self._spots_digest} if self._spots_digest else {}
        return self.game.rules() | self._exam_rules | spots

    def conditions(self) -> dict[str, Any]:
        return self.game.conditions() | self._exam_rules

    def notes(self) -> Sequence[str]:
        return list(dict.fromkeys([*self.game.notes(), EXAM_NOTE if self.exam else _SPOTS_NOTE]))

    def scorer(self) -> Scorer:
        return self.game.question_scorer()

    def reporter(self) -> Reporter:
        return self.game.question_reporter()

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return self.game.tables(details) if details else ()

    def describe(self, observation: Mapping[str, Any]) -> str:
        return self.game.describe(observation)

    def label(self, observation: Mapping[str, Any]) -> str | None:
        return self.game.label(observation)

    def spot_class(self, decision: Decision) -> str | tuple[str, str]:
        return self.game.spot_class(decision)

    def supervised_reply(self, decision: Decision) -> Mapping[str, Any] | None:
        return self.game.supervised_reply(decision)

    def _ask_bot(self, bot: Bot, turn: Turn) -> Mapping[str, Any]:
        return bot(revisit(self.game, turn) if self.game.bots_read_episode else turn)
