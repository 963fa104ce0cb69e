"""Showdown Hold'em as a `Game`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

from showdown import _core, games
from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES, MAX_SEED, check_range
from showdown._engine.spot_names import in_words, starting_hand_rows, suit_class
from showdown.games import (
    ActionBot,
    Bot,
    Progress,
    ReplyFormat,
    Table,
    TextField,
    Turn,
)
from showdown.holdem import _prompt
from showdown.holdem._decisions import DecisionMaker, answer_key
from showdown.holdem._narrator import HoldemNarrator
from showdown.holdem._options import HoldemOptions
from showdown.holdem._panels import BestPlay, HoldemReporter, best_plays
from showdown.holdem._queries import simple_action
from showdown.holdem._ruleset import STREETS, Ruleset
from showdown.holdem._session import FixedSpot, Session
from showdown.holdem._solver import solve
from showdown.holdem._spots import split_spot

_simple_preflop_action = lru_cache(maxsize=4096)(simple_action)


class Holdem(games.Game[HoldemOptions]):
    name = "holdem"
    options_type = HoldemOptions
    prompt_version = _prompt.VERSION
    unit = "antes"
    sample_name = "hand"
    part_order = STREETS
    default_bot = "simple"
    bots_read_episode = False
    # In a much smaller pool, one straight flush would outweigh all the other questions.
    exam_pool = games.ExamPool(decisions=300_000, questions=600)

    def __init__(
        self, options: Mapping[str, Any] | None = None, system_prompt: str | None = None
    ) -> None:
        super().__init__(options, system_prompt)
        self._spots = self.options.spots or ()
        self.ruleset = self.options.ruleset
        self.deadline = self.ruleset.decision_deadline_ms / 1000
        if self._spots:
            self.sample_name, self.fixed_spots = "spot", True
            self.default_episodes = len(self._spots)
        else:
            self.samples_per_episode = self.ruleset.hands_per_session

    @cached_property
    def large_mistake(self) -> float:
        largest_stake = 1.0 + max(max(self.ruleset.raises(street)) for street in STREETS)
        # Close spots cannot cost that much, and their interval should not allow for it.
        costs = (
            answer_key(hole, board, self.ruleset, dealer).loss(None)
            for hole, board, dealer in map(split_spot, self._spots)
        )
        return min(largest_stake, max(costs, default=largest_stake)) or largest_stake

    @cached_property
    def reply_format(self) -> ReplyFormat:
        actions = {action: None for street in STREETS for action in self.ruleset.actions(street)}
        message_chars = self.ruleset.max_chat_chars if self.options.chat else 0
        fields = (TextField("table_message", message_chars), TextField("rationale"))
        return ReplyFormat("action_type", tuple(actions), fields)

    @property
    def bots(self) -> Mapping[str, Bot]:
        strategies: dict[str, Callable[[Turn], str]] = {
            "random": Turn.random_action,
            "aggressive": lambda turn: turn.decision.legal_actions[0],
            "passive": lambda turn: turn.decision.legal_actions[-1],
            "simple": self._simple_action,
            "standard": self._standard_action,
        }
        by_rule = {name: ActionBot(choose, _rule_reply) for name, choose in strategies.items()}
        return {"optimal": ActionBot(lambda turn: turn.key.best_actions[0], _best_reply), **by_rule}

    def deal(self, seed: int, index: int) -> Session | FixedSpot:
        if self._spots:
            return self._fixed_spot(index)
        return self.deal_samples(seed, index, range(self.samples_per_episode))

    def deal_samples(self, seed: int, index: int, samples: range) -> Session:
        seed = check_range("seed", seed, 0, MAX_SEED)
        first = check_range("index", index, 0, MAX_EPISODES - 1) * self.samples_per_episode
        return Session(
            index,
            {hand: _core.Deal.shuffled(seed, first + hand, self.ruleset._deck) for hand in samples},
            self._maker,
            self.reply_format,
            show_bankroll=self.options.show_bankroll,
            game_value=self._value,
        )

    def default_system_prompt(self) -> str:
        return _prompt.system_prompt(self.options, self.reply_format, self._hint)

    def prepare(self, progress: Progress | None = None) -> None:
        solve(self.ruleset, progress=progress)

    def solve(self, progress: Progress | None = None) -> games.Solution:
        solution = solve(self.ruleset, progress=progress)
        value = Table("Best play", ["antes a hand"], [[solution.ev]], digits=12)
        return games.Solution(
            {"ev": solution.ev, "hands": dict(solution.hands)},
            [*_starting_hand_charts(self.ruleset), value],
        )

    def survey(self, seed: int, first_episode: int) -> games.Survey:
        from showdown.holdem._survey import survey  # only an exam waits for NumPy

        hands = self.exam_pool.decisions // 2
        return survey(self.ruleset, seed, first_episode, hands)

    def rules(self) -> dict[str, Any]:
        stated = self.ruleset.to_dict()
        rules = {key: stated[key] for key in ("ante", "blind_paytable", "raise_multiples_of_ante")}
        if self.ruleset.dealer_cards_face_up:
            rules["dealer_cards_face_up"] = self.ruleset.dealer_cards_face_up
        if self.ruleset.removed_ranks:
            rules["removed_ranks"] = stated["removed_ranks"]
        if self._spots:
            rules["spots"] = sha256(",".join(self._spots).encode()).hexdigest()[:16]
        return rules

    def conditions(self) -> dict[str, Any]:
        conditions = super().conditions()
        if conditions["prompt"] == self.prompt_version:  # a user's prompt may hint at anything
            conditions["hints"] = self._hint is not None
        return conditions | {
            "chat": self.options.chat,
            "show_bankroll": self.options.show_bankroll,
            "ruleset": "default" if self.ruleset == Ruleset() else "custom",
        }

    def notes(self) -> Sequence[str]:
        if self._spots:
            return ["These spots were picked, not dealt, so the loss is not the game's ev."]
        return ()

    def describe(self, observation: Mapping[str, Any]) -> str:
        words = in_words(observation["hole_cards"], observation["community_cards"])
        dealer = observation.get("dealer_cards")
        return f"{words}, dealer shows {' '.join(dealer)}" if dealer else words

    def label(self, observation: Mapping[str, Any]) -> str:
        return _core.holding(observation["hole_cards"], observation["community_cards"])

    def spot_class(self, decision: games.Decision) -> str:
        seen = decision.observation
        return suit_class(seen["hole_cards"], seen["community_cards"], seen.get("dealer_cards", ()))

    def scorer(self) -> games.Scorer:
        return games.Scorer() if self._spots else _ChipScorer(self.ruleset.ante)

    def tables(self, details: Mapping[str, Any]) -> Sequence[Table]:
        if self._spots:
            return ()
        row = [details["chips_won"], details["chips_won"] / self.ruleset.ante]
        return [Table("Won at the table, luck included", ["chips", "antes"], [row], digits=1)]

    def reporter(self) -> games.Reporter:
        return HoldemReporter(self.ruleset)

    def question_reporter(self) -> games.Reporter:
        return self.reporter()

    def narrator(self) -> games.Narrator:
        return HoldemNarrator()

    @cached_property
    def _maker(self) -> DecisionMaker:
        return DecisionMaker(self.ruleset, self.system_prompt)

    @cached_property
    def _value(self) -> float:
        return solve(self.ruleset).ev

    @cached_property
    def _hint(self) -> str | None:
        """The default range, where it is wanted and is also the best one under this ruleset."""
        if self.options.hints and _best_preflop(self.ruleset) == _best_preflop(Ruleset()):
            return str(Ruleset().to_dict()["reference"]["preflop"])
        return None

    def _fixed_spot(self, index: int) -> FixedSpot:
        if index >= len(self._spots):
            raise InputError(f"there are {len(self._spots):,} spots, not {index + 1:,}")
        return FixedSpot(index, split_spot(self._spots[index]), self._maker, self.reply_format)

    def _simple_action(self, turn: Turn) -> str:
        seen = turn.decision.observation
        if board := seen["community_cards"]:
            return simple_action(seen["hole_cards"], board, self.ruleset)
        return _simple_preflop_action(tuple(seen["hole_cards"]), (), self.ruleset)

    def _standard_action(self, turn: Turn) -> str:
        """The best action from a full deck with no card shown: what a player might recite."""
        hole, board = (turn.decision.observation[key] for key in ("hole_cards", "community_cards"))
        return answer_key(hole, board, self.ruleset._standard).best_actions[0]


class _ChipScorer(games.Scorer):
    def __init__(self, ante: int) -> None:
        super().__init__()
        self._ante = ante

    def details(self, player: str | None) -> dict[str, Any]:
        return {"chips_won": sum(round(each.realized * self._ante) for each in self.scores(None))}


def _rule_reply(turn: Turn, action: str) -> dict[str, str]:
    return {"action_type": action, "table_message": "", "rationale": "By a fixed rule."}


def _best_reply(turn: Turn, action: str) -> dict[str, str]:
    values = ", ".join([f"{name} {value:+.2f}" for name, value in turn.key.values.items()])
    return _rule_reply(turn, action) | {"rationale": f"Expected antes: {values}."}


def _best_action(values: Mapping[str, float]) -> str:
    return max(values, key=values.__getitem__)


def _best_preflop(ruleset: Ruleset) -> dict[str, str]:
    return {hand: _best_action(values) for hand, values in solve(ruleset).hands.items()}


def _starting_hand_charts(ruleset: Ruleset) -> list[Table]:
    plays, chart_rows = best_plays(ruleset), starting_hand_rows()

    def chart(title: str, cell: Callable[[BestPlay], str | float]) -> Table:
        cells = {hand: cell(play) for hand, play in plays.items()}
        rows = [[rank, *(cells.get(hand, "") for hand in row)] for rank, row in chart_rows.items()]
        caption = "Suited hands are above the diagonal."
        return Table(title, ["", *chart_rows], rows, digits=1, coloured=True, caption=caption)

    actions = "Best preflop action (a dot is a check)"
    if ruleset.dealer_cards_face_up:
        actions = "Percentage of the dealer's cards against which a preflop raise is best"
    return [
        chart(actions, lambda play: play.mark.replace("·", ".")),
        chart("Value of each starting hand, in antes", lambda play: play.value),
    ]
