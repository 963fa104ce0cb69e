"""River endgames as a `Game`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from showdown import games
from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES
from showdown._engine.spot_names import in_words
from showdown.endgame import _bots, _prompt, _river, _scorer
from showdown.endgame._key import key_of, read_ahead
from showdown.endgame._narrator import EndgameNarrator
from showdown.endgame._options import EndgameOptions
from showdown.endgame._panels import EndgameReporter
from showdown.endgame._printout import printout
from showdown.endgame._solver import DEFAULT_TARGET, solve
from showdown.endgame._spots import Spots
from showdown.endgame._whole_range import WholeRange
from showdown.games import Bot, Decision, Episode, Progress, ReplyFormat, Table

# An endgame takes far longer to solve than a spot to draw, so an exam's pool takes many from each.
_SPOTS_PER_POOLED_ENDGAME = 12
_STRENGTHS = {
    "very strong, equity from 90%": 0.9,
    "strong, equity from 70%": 0.7,
    "fair, equity from 50%": 0.5,
    "weak, equity from 20%": 0.2,
    "very weak, equity under 20%": 0.0,
}


class Endgame(games.Game[EndgameOptions]):
    name = "endgame"
    options_type = EndgameOptions
    prompt_version = _prompt.VERSION
    unit = "% of the pot"
    sample_name = "spot"
    default_bot = "honest"
    default_episodes = 100
    exam_pool = games.ExamPool(decisions=3600, questions=600)
    bots_read_episode = False

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        super().__init__(options, system_prompt)
        if self.options.whole_range:
            self.sample_name, self.default_episodes = "range", 1

    @property
    def large_mistake(self) -> float:
        """Folding a winner to a large bet, or misplaying a whole range as badly as a constant."""
        return 30.0 if self.options.whole_range else 200.0

    @property
    def reply_format(self) -> ReplyFormat:
        return _prompt.MIXED_REPLY_FORMAT if self.options.whole_range else _prompt.REPLY_FORMAT

    @property
    def bots(self) -> Mapping[str, Bot]:
        return _bots.bots(self.options.whole_range)

    def default_system_prompt(self) -> str:
        return _prompt.WHOLE_RANGE_PROMPT if self.options.whole_range else _prompt.SYSTEM_PROMPT

    def deal(self, seed: int, index: int) -> Episode:
        if river := self.options.river():
            story: list[str] = []
        else:
            river, story = _dealt(seed, index)
        if self.options.whole_range:
            return WholeRange(index, river, story, self.system_prompt)
        return Spots(seed, index, river, story, self.samples_per_episode, self.system_prompt)

    def exam_source(self) -> Self:
        if self.options.whole_range:
            raise InputError("an exam asks single spots, so it cannot be run with whole_range")
        source = copy(self)
        source.samples_per_episode = _SPOTS_PER_POOLED_ENDGAME
        return source

    def solve(self, progress: Progress | None = None) -> games.Solution:
        """The user's endgame, or else the first that is dealt."""
        stated = self.options.stated() or _river.deal(self.default_seed, 0)[0].observation()
        stated |= {"raises": self.options.raises}
        target = DEFAULT_TARGET if self.options.target is None else self.options.target
        return printout(stated, solve(**stated, target=target))

    def conditions(self) -> dict[str, Any]:
        stated = self.options.model_dump(include={"whole_range", "board"}, exclude_defaults=True)
        return super().conditions() | stated

    def notes(self) -> Sequence[str]:
        if self.options.whole_range:
            return [
                "Exploitability is exact for the endgames that were played, one for each range. "
                "Its interval is for endgames at large, which differ widely: one tells little of "
                "the rest, and a ranking takes -n 20 or more.",
                "ev_loss is for one deal of an endgame, against an opponent who does not adapt.",
            ]
        return [
            "The opponent does not adapt, so ev_loss cannot see a player who never bluffs. "
            "The option whole_range measures that."
        ]

    def describe(self, observation: Mapping[str, Any]) -> str:
        history, river = observation["history"], _river.River.seen_in(observation)
        told = _prompt.betting(river, history, len(history) % 2) or "first to act"
        cards = in_words(observation["hole_cards"], river.board)
        return f"{cards}, pot {_river.number(river.pot)}, {told}"

    def label(self, observation: Mapping[str, Any]) -> str:
        equity = _river.equity_of(observation)
        return next(name for name, least in _STRENGTHS.items() if equity >= least)

    def spot_class(self, decision: Decision) -> str:
        """One endgame's decisions give each other's answers away, so they stay together."""
        seen = decision.observation
        return " ".join([*seen["board"], seen["first_range"], seen["second_range"]])

    def scorer(self) -> games.Scorer:
        return _scorer.EndgameScorer()

    def reporter(self) -> games.Reporter:
        return EndgameReporter()

    question_scorer = scorer
    question_reporter = reporter

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        return list(_scorer.tables(details))

    def narrator(self) -> games.Narrator:
        return EndgameNarrator()


def _dealt(seed: int, index: int) -> tuple[_river.River, list[str]]:
    """An episode's endgame. One in thousands has nothing to ask, and a spare takes its place."""
    read_ahead(lambda at: _river.deal(seed, at)[0], index)
    while True:
        river, story = _river.deal(seed, index)
        if key_of(river).has_questions:
            return river, story
        index += MAX_EPISODES
