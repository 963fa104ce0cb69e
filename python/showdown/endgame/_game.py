"""River endgames as a `Game`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from showdown import games
from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES
from showdown._engine.spot_names import in_words
from showdown.endgame import _bots, _prompt, _reads, _reads_prompt, _river
from showdown.endgame._analysis import MISTAKE_KINDS, EndgameAnalysis
from showdown.endgame._key import key_of, read_ahead
from showdown.endgame._options import EndgameOptions
from showdown.endgame._printout import printout
from showdown.endgame._reads_analysis import PLAY, READ, ReadsAnalysis
from showdown.endgame._solver import DEFAULT_TARGET, solve
from showdown.endgame._spots import Spots
from showdown.endgame._whole_range import WholeRange
from showdown.games import Bot, Episode, Progress, ReplyFormat

_STRENGTHS = {
    "very strong, equity from 90%": 0.9,
    "strong, equity from 70%": 0.7,
    "fair, equity from 50%": 0.5,
    "weak, equity from 20%": 0.2,
    "very weak, equity under 20%": 0.0,
}
_SPOT_NOTES = (
    "The opponent does not adapt, so ev_loss cannot see a player who never bluffs. "
    "The option whole_range measures that.",
)
_WHOLE_RANGE_NOTES = (
    "Exploitability is exact for the endgames that were played, one for each range. "
    "Its interval is for endgames at large, which differ widely: one tells little of "
    "the rest, and a ranking takes -n 20 or more.",
    "ev_loss is for one deal of an endgame, against an opponent who does not adapt.",
)


class Endgame(games.Game[EndgameOptions]):
    name = "endgame"
    options_type = EndgameOptions
    prompt_version = _prompt.VERSION
    unit = "% of the pot"
    _spots_per_endgame = 1

    def __init__(self, options: Any = None, system_prompt: str | None = None) -> None:
        super().__init__(options, system_prompt)
        self.sample_name = "range" if self.options.whole_range else "spot"
        self._is_styled = self.options.opponent == "styled"
        if self._is_styled:
            self.prompt_version = _reads_prompt.VERSION

    @cached_property
    def traits(self) -> games.Traits:
        options = self.options
        traits = games.Traits(
            default_bot="honest",
            default_episodes=1 if options.whole_range else 100,
            samples_per_episode=self._spots_per_endgame,
            bots_read_episode=False,
            conditions=options.model_dump(
                include={"whole_range", "opponent", "board"}, exclude_defaults=True
            ),
            notes=_WHOLE_RANGE_NOTES if options.whole_range else _SPOT_NOTES,
            title="River endgames",
            part_name="position",
            label_name="hand's strength",
            mistake_kinds=MISTAKE_KINDS,
        )
        if not self._is_styled:
            return traits
        return replace(
            traits,
            notes=(),
            title="Reads",
            part_name="skill",
            part_order=(READ, PLAY),
            headline_parts=(READ, PLAY),
            beliefs={"chances of styles": _reads_prompt.CHANCE_FIELDS},
        )

    @cached_property
    def exam_pool(self) -> games.ExamPool:
        if self.options.whole_range:
            raise InputError("an exam asks single spots, so it cannot be run with whole_range")
        if self._is_styled:
            return games.ExamPool(decisions=1800)
        dealer = _PooledEndgame(self.options, self.system_prompt)
        return games.ExamPool(decisions=3600, dealer=dealer)

    @property
    def large_mistake(self) -> float:
        """Folding a winner to a large bet, or misplaying a whole range as badly as a constant."""
        return 30.0 if self.options.whole_range else 200.0

    @property
    def reply_format(self) -> ReplyFormat:
        if self._is_styled:
            return _reads_prompt.REPLY_FORMAT
        return _prompt.MIXED_REPLY_FORMAT if self.options.whole_range else _prompt.REPLY_FORMAT

    @property
    def bots(self) -> Mapping[str, Bot]:
        bots = _bots.bots(self.options.whole_range)
        return _reads.bots(bots) if self._is_styled else bots

    def default_system_prompt(self) -> str:
        if self._is_styled:
            return _reads_prompt.SYSTEM_PROMPT
        return _prompt.WHOLE_RANGE_PROMPT if self.options.whole_range else _prompt.SYSTEM_PROMPT

    def deal(self, seed: int, index: int) -> Episode:
        if river := self.options.river():
            story: list[str] = []
        else:
            river, story = (_river.deal if self._is_styled else _dealt)(seed, index)
        if self._is_styled:
            return _reads.StyledSpot(seed, index, river, story, self.system_prompt)
        if self.options.whole_range:
            return WholeRange(index, river, story, self.system_prompt)
        return Spots(seed, index, river, story, self._spots_per_endgame, self.system_prompt)

    def solve(self, progress: Progress | None = None) -> games.Solution:
        """The user's endgame, or else the first that is dealt."""
        if self._is_styled:
            raise InputError("a styled opponent plays no equilibrium: solve without that option")
        stated = self.options.stated() or _river.deal(0, 0)[0].observation()
        stated |= {"raises": self.options.raises}
        target = DEFAULT_TARGET if self.options.target is None else self.options.target
        return printout(stated, solve(**stated, target=target))

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        history, river = observation["history"], _river.River.seen_in(observation)
        told = _prompt.betting(river, history, len(history) % 2) or "first to act"
        hole, equity = observation["hole_cards"], _river.equity_of(observation)
        return games.Situation(
            f"{in_words(hole, river.board)}, pot {_river.number(river.pot)}, {told}",
            label=next(name for name, least in _STRENGTHS.items() if equity >= least),
            cards={"Hand": hole, "Board": river.board},
            # One endgame's decisions give each other's answers away, so they stay together.
            spot_class=" ".join([*river.board, river.first_range, river.second_range]),
        )

    def analysis(self, questions: bool = False) -> games.Analysis:
        return ReadsAnalysis() if self._is_styled else EndgameAnalysis()


class _PooledEndgame(Endgame):
    # An endgame takes far longer to solve than a spot to draw, so an exam takes many from each.
    _spots_per_endgame = 12


def _dealt(seed: int, index: int) -> tuple[_river.River, list[str]]:
    """An episode's endgame. One in thousands has nothing to ask, and a spare takes its place."""
    read_ahead(lambda at: _river.deal(seed, at)[0], index)
    while True:
        river, story = _river.deal(seed, index)
        if key_of(river).has_questions:
            return river, story
        index += MAX_EPISODES
