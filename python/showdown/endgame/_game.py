"""Turns and rivers as a `Game`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from showdown import games
from showdown._base.errors import InputError
from showdown._engine.spot_names import in_words
from showdown.endgame import _bots, _dealing, _prompt, _reads, _reads_prompt
from showdown.endgame._analysis import MISTAKE_KINDS, EndgameAnalysis
from showdown.endgame._hands import hand_in
from showdown.endgame._histories import Histories
from showdown.endgame._key import KEY_VERSION, key_of, read_ahead
from showdown.endgame._options import EndgameOptions
from showdown.endgame._printout import printout
from showdown.endgame._reads_analysis import PLAY, READ, ReadsAnalysis
from showdown.endgame._setup import Setup, deal, number
from showdown.endgame._solution import open_solution
from showdown.endgame._solver import solve
from showdown.endgame._spots import FirstKeySpot, Spots, cards_of, draw_spots
from showdown.endgame._stated import StatedGame
from showdown.endgame._whole_range import WholeRange
from showdown.games import Bot, Decision, Episode, Progress, Record, ReplyFormat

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
        elif self.options.has_turns:
            self.prompt_version = _prompt.TURN_VERSION

    @cached_property
    def traits(self) -> games.Traits:
        options = self.options
        traits = games.Traits(
            default_bot="honest",
            default_episodes=1 if options.whole_range else 100,
            samples_per_episode=self._spots_per_endgame,
            bots_read_episode=False,
            conditions=options.model_dump(
                include={"whole_range", "opponent", "street", "board"}, exclude_defaults=True
            ),
            notes=_WHOLE_RANGE_NOTES if options.whole_range else _SPOT_NOTES,
            title="Endgames" if options.has_turns else "River endgames",
            part_name="position",
            label_name="hand's strength",
            mistake_kinds=MISTAKE_KINDS,
        )
        if not self._is_styled:
            # A whole range is asked the same questions whatever the solver finds.
            oldest = 1 if options.whole_range else KEY_VERSION
            return replace(
                traits, restore=self._restore, key_version=KEY_VERSION, oldest_key_to_extend=oldest
            )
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
        if self.options.street == "both":
            streets = [{"street": street} for street in ("river", "turn")]
            parts = [Endgame(each, self.system_prompt) for each in streets]
            return games.ExamPool(parts=parts, variants=streets)
        dealer = _PooledEndgame(self.options, self.system_prompt)
        survey = partial(_dealing.survey, self.options.has_turns, dealer._spots_per_endgame)
        return games.ExamPool(
            decisions=1800,
            questions=300,
            variants=[] if self.options.has_turns else [{"opponent": "styled"}],
            dealer=dealer,
            survey=None if self.options.board else survey,
            first_block=(160, 12) if self.options.has_turns else None,
        )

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
        if self.options.whole_range:
            return _prompt.WHOLE_RANGE_PROMPT
        return _prompt.TURN_PROMPT if self.options.has_turns else _prompt.SYSTEM_PROMPT

    def deal(self, seed: int, index: int, samples: range | None = None) -> Episode:
        if self._is_styled:
            setup, story = self._own or deal(seed, index)
            return _reads.StyledSpot(seed, index, setup, list(story), self.system_prompt)
        if self.options.street == "river" and not self.options.board:
            read_ahead(lambda at: deal(seed, at, False)[0], index)
        setup, story = self._own or _dealing.dealt(seed, index, self._is_turn(index))
        if self.options.whole_range:
            return WholeRange(index, setup, list(story), self.system_prompt)
        drawn = draw_spots(key_of(setup), seed, index, self._spots_per_endgame)
        decisions = []
        for sample in samples or range(len(drawn)):
            turn, row = drawn[sample]
            spot = setup.named(turn.history), cards_of(turn.hands[row]), setup.named(turn.actions)
            decisions.append(self._spot(setup, story, *spot, sample))
        return Spots(seed, index, decisions)

    def solve(self, progress: Progress | None = None) -> games.Solution:
        """A saved solution, or the user's endgame, or else the first that is dealt."""
        if self._is_styled:
            raise InputError("a styled opponent plays no equilibrium: solve without that option")
        options = self.options
        given = options.model_dump(exclude_defaults=True, exclude={"history"})
        if (path := given.pop("saved", None)) is not None:
            if others := given.keys() - {"max_memory_gb"}:
                raise InputError(f"a saved solution has its own game: drop {', '.join(others)}")
            return printout(open_solution(path, **given), options.history)
        stated = options.stated() or deal(0, 0, options.street == "turn")[0].observation()
        stated |= {name: given[name] for name in given.keys() & {"raises", "turn_bets"}}
        limits = {name: given[name] for name in given.keys() & {"target", "max_memory_gb"}}
        if options.history:  # a mistake in it must not cost a long solve
            Histories(StatedGame.of(stated).built()).find_reachable(options.history)
        return printout(solve(**stated, **limits), options.history)

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        history, setup = observation["history"], Setup.seen_in(observation)
        told = _prompt.betting(setup, history, len(history) % 2) or "first to act"
        hole = observation["hole_cards"]
        endgame = " ".join([*setup.board, setup.first_range, setup.second_range])
        return games.Situation(
            f"{in_words(hole, setup.board)}, pot {number(setup.pot)}, {told}",
            label=hand_in(observation).label,
            cards={"Hand": hole, "Board": setup.board},
            # One endgame's decisions give each other's answers away, so they stay together.
            spot_class=endgame,
            # A score on the user's endgame is for that one alone, so its spots are independent.
            group="" if self.options.board or self._is_styled else endgame,
        )

    def analysis(self, questions: bool = False) -> games.Analysis:
        return ReadsAnalysis() if self._is_styled else EndgameAnalysis()

    @cached_property
    def _own(self) -> _dealing.Dealt | None:
        setup = self.options.setup()
        return (setup, ()) if setup else None

    def _is_turn(self, index: int) -> bool:
        return index % 2 == 1 if self.options.street == "both" else self.options.has_turns

    def _restore(self, seed: int, record: Record) -> Episode:
        index, seen = record.episode, record.observation
        setup, story = self._own or _dealing.logged(seed, index, self._is_turn(index), seen)
        if self.options.whole_range:
            return WholeRange(index, setup, list(story), self.system_prompt)
        try:
            spot = seen["history"], seen["hole_cards"], record.legal_actions
            decision = self._spot(setup, story, *spot, record.sample)
        except (LookupError, TypeError, ValueError):
            raise InputError(f"decision {record.id!r} is not one of this endgame") from None
        if record.worked_out:
            return Spots(seed, index, [decision])
        return FirstKeySpot(seed, record, decision)

    def _spot(
        self,
        setup: Setup,
        story: Iterable[str],
        history: Iterable[str],
        hole: Iterable[str],
        actions: tuple[str, ...],
        sample: int,
    ) -> Decision:
        seen = {"story": list(story), "history": list(history), "hole_cards": list(hole)}
        # An exam of both streets needs other ids for its turns.
        name = "turn" if setup.is_turn else "spot"
        name += f"/{sample}" if self._spots_per_endgame > 1 else ""
        return _prompt.decision(
            name, setup.observation() | seen, actions, self.system_prompt, sample
        )


class _PooledEndgame(Endgame):
    """An endgame takes far longer to solve than a spot to draw, so an exam takes many from each."""

    def __init__(self, options: Any = None, system_prompt: str | None = None) -> None:
        super().__init__(options, system_prompt)
        self._spots_per_endgame = 40 if self.options.has_turns else 18

    def episode(
        self, seed: int | None = None, index: int = 0, samples: range | None = None
    ) -> Episode:
        return self.deal(seed or 0, index, samples)
