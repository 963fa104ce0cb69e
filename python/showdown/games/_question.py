"""One decision, cut out of its game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import RootModel, ValidationError

from showdown._base.errors import InputError
from showdown._base.validation import explain
from showdown.games._decision import AnswerKey, Decision
from showdown.games._episode import Episode, Outcome
from showdown.games._game import Game


@dataclass(frozen=True, slots=True)
class Question:
    """All that is needed to ask a decision and grade it, with no deal and no solver."""

    decision: Decision
    """Its id is that of a dataset's row. An empty system prompt stands for the run's."""
    key: AnswerKey
    weight: float | None = None
    """In an exam: the mean of weight times loss estimates the loss in one sample of the game."""
    rules: dict[str, Any] = field(default_factory=dict)
    """What the exam added to the game's rules. It tells apart exams that were keyed otherwise."""

    @classmethod
    def cut_out(
        cls, decision: Decision, key: AnswerKey, row_id: str, weight: float | None, run_prompt: str
    ) -> Question:
        """`decision` by itself. The run's own system prompt is left out, to save room."""
        own_prompt = "" if decision.system_prompt == run_prompt else decision.system_prompt
        return cls(replace(decision, id=row_id, sample=0, system_prompt=own_prompt), key, weight)

    @classmethod
    def from_json(cls, text: str | bytes) -> Question:
        try:
            return _Stored.model_validate_json(text).root
        except ValidationError as error:
            raise InputError(explain(error, _Stored)) from None

    def to_json(self) -> str:
        """One line, in the form that docs/run-folder.md describes."""
        return _Stored(self).model_dump_json(ensure_ascii=True)

    @property
    def stake(self) -> float:
        """What the worst answer loses."""
        return self.key.loss(None)


class _Stored(RootModel[Question]):
    pass


class QuestionEpisode(Episode):
    """One question, after which nothing is dealt or won."""

    def __init__(self, game: Game[Any], index: int, question: Question) -> None:
        super().__init__(index, game.reply_format)
        self._question, decision = question, question.decision
        self._situation = game.situation
        self.offer(replace(decision, system_prompt=decision.system_prompt or game.system_prompt))

    def compute_key(self, decision: Decision) -> AnswerKey:
        return self._question.key

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        weight = self._question.weight
        self.settle(
            Outcome(
                realized={None: 0.0},
                best_value=0.0,
                group=self._situation(decision.observation).group,
                exam_weight=1.0 if weight is None else weight,
                exam_stake=None if weight is None else self._question.stake,
            )
        )
