"""The state machine of the Count: one shoe, dealt to its end."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from showdown.count import _narration
from showdown.count._options import CountOptions, Seating
from showdown.count._rules import State, bet_chance
from showdown.count._solver import best_reply
from showdown.count._stakes import Stakes
from showdown.count._streams import seat_draw, shuffled_shoe
from showdown.games import AnswerKey, Decision, Episode, Game, Outcome, Record

ACTIONS = ("bet", "pass")


@dataclass(frozen=True, slots=True)
class PlayedRound:
    """One finished round. Its tuples go by seat."""

    before: State
    bets: tuple[bool, ...]
    winner: bool
    payoffs: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class ShoeOutcome(Outcome):
    seating: Seating
    rounds: tuple[PlayedRound, ...]


def decision_id(round_number: int, seat: int) -> str:
    """Rounds count from 1."""
    return f"{round_number}/{seat}"


def answer_key(
    stakes: Stakes, passing: float, betting: float, p_win: float, other_bettors: float
) -> AnswerKey:
    beliefs = {"p_win": p_win, "expected_other_bettors": other_bettors}
    if abs(betting - passing) <= stakes.tie_tolerance:
        # Bots play the first best action, and a pass has the same value with less luck.
        values = dict.fromkeys(ACTIONS, max(passing, betting))
        return AnswerKey(values, ("pass", "bet"), beliefs=beliefs)
    best = "bet" if betting > passing else "pass"
    return AnswerKey({"bet": betting, "pass": passing}, (best,), beliefs=beliefs)


class Shoe(Episode):
    def __init__(self, game: Game[CountOptions], seed: int, index: int) -> None:
        super().__init__(index, game.reply_format)
        options = game.options
        self.seating = options.seating(index)
        self.rounds: list[PlayedRound] = []
        self.now = State(options.winners, options.cards)
        self._position = options.position(index) if options.exact else None
        self._seed = seed
        self._options = options
        self._stakes = options.stakes
        self._system_prompt = game.system_prompt
        self._cards = shuffled_shoe(seed, index, options.winners, options.losers)
        self._committed: dict[int, bool] = {}
        self._notes = dict.fromkeys(self.seating.models, "")
        self._offer_round()

    def winnings(self) -> Mapping[int, float]:
        models = self.seating.models
        return {seat: self._take(seat) for seat in models if models[seat] is None}

    def compute_key(self, decision: Decision) -> AnswerKey | None:
        if self._position is None:
            return None
        passing, betting = best_reply(self._position).values(*self.now)
        bettors = sum(self._position.bet_chances(self.now))
        return answer_key(self._stakes, passing, betting, self.now.p, bettors)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        self._committed[decision.seat] = action == "bet"
        if "note" in fields:
            self._notes[decision.seat] = str(fields["note"])[: self._options.max_note_chars]
        if len(self._committed) == len(self.seating.models):
            self._turn_card()
            if self.now.cards:
                self._offer_round()
            else:
                self._settle_shoe()

    def narrate(self, decision: Decision) -> str:
        return _narration.round_to_play(self._options, decision.observation)

    def narrate_result(self, record: Record) -> str:
        if len(self.rounds) < record.observation["round"]:
            return "The card turns when the other seats have chosen."
        played, own = self.rounds[record.observation["round"] - 1], record.seat
        bettors = ["you" if s == own else f"seat {s}" for s, bet in enumerate(played.bets) if bet]
        return (
            f"The card is a {'winner' if played.winner else 'loser'}. "
            f"Bets: {', '.join(bettors) or 'none'}.\n"
            f"You get {played.payoffs[own]:+z.2f}, "
            f"and stand at {self._take(own):+z.2f} for this shoe."
        )

    def _take(self, seat: int) -> float:
        return math.fsum(past.payoffs[seat] for past in self.rounds)

    def _rule_bets(self, rule: str, seat: int) -> bool:
        draw = seat_draw(self._seed, self.index, seat, len(self.rounds) + 1)
        return draw < bet_chance(rule, self._stakes, seat, self.now)

    def _turn_card(self) -> None:
        by_rule = {seat: self._rule_bets(rule, seat) for seat, rule in self.seating.rules.items()}
        bets = tuple(bet for _, bet in sorted((by_rule | self._committed).items()))
        winner, bettors = self._cards[len(self.rounds)], sum(bets)
        payoff = self._stakes.pot / max(bettors, 1) if winner else -self._stakes.loss
        payoffs = tuple(payoff if bet else 0.0 for bet in bets)
        self.rounds.append(PlayedRound(self.now, bets, winner, payoffs))
        self._committed.clear()
        self.now = self.now.after(winner, bettors)

    def _offer_round(self) -> None:
        for seat, player in self.seating.models.items():
            observation = self._observation(seat)
            self.offer(
                Decision(
                    id=decision_id(len(self.rounds) + 1, seat),
                    stage="round",
                    seat=seat,
                    player=player,
                    observation=observation,
                    system_prompt=self._system_prompt,
                    prompt=json.dumps(observation, ensure_ascii=False),
                    legal_actions=ACTIONS,
                    fallback="pass",
                )
            )

    def _observation(self, seat: int) -> dict[str, Any]:
        """Made of finished rounds and the seat's own note, and of nothing else."""
        number = len(self.rounds) + 1
        if self._options.memory == "history":
            return {"round": number, "history": [_as_seen(past, seat) for past in self.rounds]}
        last_round = _as_seen(self.rounds[-1], seat) if self.rounds else None
        return {"round": number, "last_round": last_round, "your_note": self._notes[seat]}

    def _settle_shoe(self) -> None:
        by_player: dict[str | None, list[float]] = {}
        for seat, player in self.seating.models.items():
            by_player.setdefault(player, []).append(self._take(seat))
        self.settle(
            ShoeOutcome(
                realized={player: sum(won) / len(won) for player, won in by_player.items()},
                best_value=best_reply(self._position).take if self._position else None,
                stratum=self.seating.name,
                seating=self.seating,
                rounds=tuple(self.rounds),
            )
        )


def _as_seen(past: PlayedRound, seat: int) -> dict[str, Any]:
    return {
        "card": "winner" if past.winner else "loser",
        "bettors": sum(past.bets),
        "your_move": "bet" if past.bets[seat] else "pass",
    }
