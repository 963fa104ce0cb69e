"""Showdown Hold'em as a `Game`."""

import json
from collections.abc import Mapping
from functools import cached_property, partial
from hashlib import sha256
from typing import Any

from showdown import _core, games
from showdown._base.errors import InputError
from showdown._engine.spot_names import in_words, suit_class
from showdown.games import NumberField, Progress, Question, ReplyFormat, Table, TextField
from showdown.holdem import _decisions, _house_rules, _prompt
from showdown.holdem._analysis import MISTAKE_KINDS, StartingHandsAnalysis
from showdown.holdem._bots import bots
from showdown.holdem._options import HoldemOptions
from showdown.holdem._recitation import RecitationAnalysis
from showdown.holdem._ruleset import STREETS, Ruleset
from showdown.holdem._session import Session
from showdown.holdem._solver import preflop_chips, solve
from showdown.holdem._spots import split_spot
from showdown.holdem._starting_hands import best_preflop_actions, solution_charts
from showdown.holdem._survey import survey

# In a much smaller pool, one straight flush would outweigh all the other questions.
_POOL_DECISIONS = 300_000
# Under house rules, that many decisions then come from 120 tables.
_POOL_HANDS_AT_A_TABLE = 1250


class Holdem(games.Game[HoldemOptions]):
    name = "holdem"
    options_type = HoldemOptions
    prompt_version = _prompt.VERSION
    unit = "antes"

    def __init__(self, options: Any = None, system_prompt: str | None = None) -> None:
        super().__init__(options, system_prompt)
        self._spots = self.options.spots or ()
        self._ruleset = self.options.ruleset
        self._has_house_rules = self.options.house_rules
        self.sample_name = "spot" if self._spots else "hand"
        if self._has_house_rules:
            self.prompt_version = _prompt.HOUSE_VERSION

    @cached_property
    def traits(self) -> games.Traits:
        # A user's prompt may hint at anything.
        own_prompt = self.system_prompt == self.default_system_prompt()
        conditions = {
            **({"hints": self._hint is not None} if own_prompt else {}),
            "chat": self.options.chat,
            "show_bankroll": self.options.show_bankroll,
            "ruleset": "default" if self._ruleset == Ruleset() else "custom",
            **({"house_rules": True} if self._has_house_rules else {}),
        }
        return games.Traits(
            default_bot="simple",
            default_episodes=len(self._spots) or 10,
            deadline=self._ruleset.decision_deadline_ms / 1000,
            samples_per_episode=1 if self._spots else self._ruleset.hands_per_session,
            fixed_spots=bool(self._spots),
            bots_read_episode=False,
            rewords_spots=not self._has_house_rules,
            conditions=conditions,
            beliefs={"p_win": ["p_win"]} if self._has_house_rules else {},
            part_order=STREETS,
            title="Showdown Hold'em" + ", house rules" * self._has_house_rules,
            part_name="street",
            label_name="holding",
            mistake_kinds=MISTAKE_KINDS,
            chips_per_unit=self._ruleset.ante,
        )

    @cached_property
    def exam_pool(self) -> games.ExamPool:
        if not self._has_house_rules:
            return games.ExamPool(_POOL_DECISIONS, survey=partial(survey, self.options))
        longer = self._ruleset._with(hands_per_session=_POOL_HANDS_AT_A_TABLE)
        dealer = Holdem(self.options.model_copy(update={"ruleset": longer}), self.system_prompt)
        return games.ExamPool(
            _POOL_DECISIONS,
            dealer=dealer,
            survey=partial(survey, dealer.options),
            first_block=(_POOL_DECISIONS // 12, 24),
        )

    @cached_property
    def large_mistake(self) -> float:
        if self._has_house_rules:
            return 1.0 + _house_rules.LARGEST_RAISE
        largest_stake = 1.0 + max(max(self._ruleset.raises(street)) for street in STREETS)
        # Close spots cannot cost that much, and their interval should not allow for it.
        costs = (self._question(spot).stake for spot in self._spots)
        return min(largest_stake, max(costs, default=largest_stake)) or largest_stake

    @cached_property
    def reply_format(self) -> ReplyFormat:
        actions = {action: None for street in STREETS for action in self._ruleset.actions(street)}
        message_chars = self._ruleset.chat.max_chars if self.options.chat else 0
        fields = (TextField("table_message", message_chars), TextField("rationale"))
        if not self._has_house_rules:
            return ReplyFormat("action_type", tuple(actions), fields)
        raises = (f"raise_{size}x" for size in range(_house_rules.LARGEST_RAISE, 0, -1))
        stated = (*fields, NumberField("p_win", 0, 1))
        return ReplyFormat("action_type", (*raises, "check", "fold"), stated, action_last=True)

    @property
    def bots(self) -> Mapping[str, games.Bot]:
        return bots(self._ruleset)

    def deal(self, seed: int, index: int) -> games.Episode:
        if not self._spots:
            return self._session(seed, index, range(self._ruleset.hands_per_session))
        if index >= len(self._spots):
            raise InputError(f"there are {len(self._spots):,} spots, not {index + 1:,}")
        return games.QuestionEpisode(self, index, self._question(self._spots[index]))

    def episode(
        self, seed: int | None = None, index: int = 0, samples: range | None = None
    ) -> games.Episode:
        if seed is None or samples is None or self._spots:
            return super().episode(seed, index)
        return self._session(seed, index, samples)

    def default_system_prompt(self) -> str:
        return _prompt.system_prompt(self.options, self.reply_format, self._hint)

    def prepare(self, progress: Progress | None = None) -> None:
        if not self._has_house_rules:
            preflop_chips(self._ruleset, progress=progress)

    def solve(self, progress: Progress | None = None) -> games.Solution:
        if self._has_house_rules:
            raise InputError("house_rules draws many tables: give one of them as the ruleset")
        solution = solve(self._ruleset, progress=progress)
        value = Table("Best play", ["antes a hand"], [[solution.ev]], digits=12)
        return games.Solution(
            {"ev": solution.ev, "hands": dict(solution.hands)},
            [*solution_charts(self._ruleset), value],
        )

    def rules(self) -> dict[str, Any]:
        stated = self._ruleset.to_dict()
        rules = {key: stated[key] for key in _house_rules.KEYS_THAT_FIX_VALUES if key in stated}
        if self._spots:
            rules["spots"] = sha256(",".join(self._spots).encode()).hexdigest()[:16]
        return rules | ({"house_rules": True} if self._has_house_rules else {})

    def situation(self, observation: Mapping[str, Any]) -> games.Situation:
        hole, board = observation["hole_cards"], observation["community_cards"]
        dealer = observation.get("dealer_cards", ())
        table = _house_rules.table_of(observation, self._ruleset)
        text = in_words(hole, board) + (f", dealer shows {' '.join(dealer)}" if dealer else "")
        spot_class, group = suit_class(hole, board, dealer), ""
        if self._has_house_rules:
            text += f"; {_house_rules.in_words(table)}"
            spot_class += f" without {''.join(table.removed_ranks)}"
            group = json.dumps(observation["ruleset"])
        return games.Situation(
            text,
            label=_core.holding(hole, board, table._deck),
            cards={"Hand": hole, "Dealer": dealer, "Board": board},
            spot_class=spot_class,
            group=group,
        )

    def analysis(self, questions: bool = False) -> games.Analysis:
        played_out = not (questions or self._spots)
        if self._has_house_rules:
            return RecitationAnalysis(self._ruleset, played_out, self.large_mistake)
        return StartingHandsAnalysis(self._ruleset, played_out)

    @cached_property
    def _hint(self) -> str | None:
        """The default range, where it is wanted and is also the best one under this ruleset."""
        standard = best_preflop_actions(Ruleset())
        if self.options.hints and best_preflop_actions(self._ruleset) == standard:
            return str(Ruleset().to_dict()["reference"]["preflop"])
        return None

    def _session(self, seed: int, index: int, hands: range) -> Session:
        rules = self.options.table(seed, index)
        first = index * rules.hands_per_session
        deals = {hand: _core.Deal.shuffled(seed, first + hand, rules._deck) for hand in hands}
        return Session(self, index, rules, deals)

    def _question(self, spot: str) -> Question:
        seen = _decisions.observe(*split_spot(spot), self._ruleset)
        return Question(
            _decisions.decision(0, seen, ""), _decisions.answer_key(seen, self._ruleset)
        )
