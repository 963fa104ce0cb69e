"""The state machine of single-decision poker: one graded decision, then the rest of its hand."""

from collections.abc import Mapping
from statistics import fmean

from showdown import _core
from showdown._engine.cards import category_in_words
from showdown._engine.spot_names import with_symbols
from showdown.games import AnswerKey, Decision, Episode, Game, Outcome, Record
from showdown.nolimit import _prompt
from showdown.nolimit._hand import ACTIONS, Hand, positions
from showdown.nolimit._options import PokerOptions


class PokerOutcome(Outcome):
    chips: int
    """The chip change of the model under test."""
    _graded: Hand | None

    def __init__(
        self, realized: Mapping[str | None, float], chips: int, graded: Hand | None
    ) -> None:
        vars(self).update(realized=realized, chips=chips, _graded=graded)  # an Outcome is frozen

    @property
    def best_value(self) -> float | None:
        """Worked out on request, since the key is slow and a replay has it in the log."""
        return max(self._graded.key.values.values()) if self._graded else None


class Spot(Episode):
    def __init__(
        self, game: Game[PokerOptions], table: _core.NoLimitTable, seed: int, index: int
    ) -> None:
        super().__init__(index, game.reply_format)
        self._seed = seed
        self._options = options = game.options
        self._hero, cards, actions = table.spot(options.street_codes, seed, index)
        self.hand = Hand(options, table, cards, actions)
        seats = options.num_opponents + 1
        self._models = {
            (self._hero + step) % seats: name for step, name in enumerate(options.seated_models, 1)
        }
        self._graded = None if self._models else self.hand  # there is no key against models
        self._offer_turn(self._hero, game.system_prompt)

    def compute_key(self, decision: Decision) -> AnswerKey | None:
        return self._graded.key if self._graded else None

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        # The hand has to go on without a readable action, and that must put no chips in.
        self.hand = self.hand.after(action or "fold")
        if not self._models:
            self.hand = self.hand.played_out(self._hero, self._seed, self.index)
        while (seat := self.hand.state["actor"]) == self._hero:
            self.hand = self.hand.after("call")
        if seat is None:
            self._settle_hand()
        else:
            self._offer_turn(seat, _prompt.SYSTEM_PROMPT)

    def narrate(self, decision: Decision) -> str:
        seen = decision.observation
        chances = "fold {:.0%}, call {:.0%} and raise {:.0%}".format(*self._options.opp_probs)
        opponents = "are models" if self._models else f"{chances} at random"
        to_raise = f", {seen['to_raise']:,} to raise" if seen["to_raise"] else ""
        lines = [
            *_prompt.betting_lines(seen["betting"]),
            f"Pot     {seen['pot']:,}, {seen['to_call']:,} to call{to_raise}",
            f"Opponents {opponents}. After this move you check and call to the end.",
        ]
        return "\n".join(lines)

    def narrate_result(self, record: Record) -> str:
        if not isinstance(outcome := self.outcomes.get(0), PokerOutcome):
            return ""
        hand, board = self.hand, self.hand.cards[-5:]
        lines = [*_prompt.betting_lines(hand.betting()[len(record.observation["betting"]) :])]
        if len(hand.state["live"]) > 1:
            lines.append(f"Board   {with_symbols(board)}")
            for seat in hand.state["live"]:
                hole, name = hand.hole_cards(seat), positions(len(hand.state["paid"]))[seat]
                held = category_in_words([*hole, *board])
                lines.append(f"- {name} shows {with_symbols(hole)}, {held}")
        lines.append(f"Result  {outcome.chips:+,} chips, {outcome.realized[None]:+g} big blinds")
        return "\n".join(lines)

    def _offer_turn(self, seat: int, system_prompt: str) -> None:
        observation = self.hand.observation(seat)
        is_hero = seat == self._hero
        self.offer(
            Decision(
                id="spot" if is_hero else f"move/{len(self.hand.actions)}",
                stage=observation["street"],
                observation=observation,
                system_prompt=system_prompt,
                prompt=_prompt.render(
                    observation, self._options, self.hand.table.raise_size, is_hero=is_hero
                ),
                legal_actions=ACTIONS,
                fallback=None,
                # Seats count from the model under test, whose position is in the observation.
                seat=(seat - self._hero) % len(observation["seats"]),
                player=self._models.get(seat),
            )
        )

    def _settle_hand(self) -> None:
        chips = self.hand.winnings()
        players: dict[int, str | None] = {self._hero: None, **self._models}
        realized = {
            player: fmean(chips[seat] for seat in players if players[seat] == player)
            / self._options.big_blind
            for player in players.values()
        }
        self.settle(PokerOutcome(realized, chips[self._hero], self._graded))
