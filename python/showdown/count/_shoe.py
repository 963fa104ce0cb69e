"""The state machine of the Count: one shoe, dealt to its end."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from showdown.count import _narration
from showdown.count._options import CountOptions, Seating
from showdown.count._rules import bet_chance
from showdown.count._solver import BestReply, best_reply
from showdown.count._stakes import Stakes
from showdown.count._streams import seat_draw, shuffled_shoe
from showdown.games import AnswerKey, Decision, Episode, Game, Outcome, Record

ACTIONS = ("bet", "pass")


@dataclass(frozen=True, slots=True)
class Round:
    """One finished round. Its tuples go by seat."""

    winners_left: int
    cards_left: int
    """Both counts include this round's card."""
    expected_rule_bettors: float
    """How many of the seats that follow a rule were expected to bet."""
    bets: tuple[bool, ...]
    winner: bool
    payoffs: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class ShoeOutcome(Outcome):
    seating: Seating
    rounds: tuple[Round, ...]


def decision_id(round_number: int, seat: int) -> str:
    """Rounds count from 1."""
    return f"{round_number}/{seat}"


def answer_key(
    stakes: Stakes, passing: float, betting: float, p_win: float, other_bettors: float
) -> AnswerKey:
    beliefs = {"p_win": p_win, "expected_other_bettors": other_bettors}
    if abs(betting - passing) <= stakes.tie:
        # The pass comes first, for those who take the first: the same value, with less luck.
        values = dict.fromkeys(ACTIONS, max(passing, betting))
        return AnswerKey(values, ("pass", "bet"), beliefs=beliefs)
    best = "bet" if betting > passing else "pass"
    return AnswerKey({"bet": betting, "pass": passing}, (best,), beliefs=beliefs)


class Shoe(Episode):
    def __init__(self, game: Game[CountOptions], seed: int, index: int) -> None:
        super().__init__(index, game.reply_format)
        options = game.options
        self.seating = options.seating(index)
        self.rounds: list[Round] = []
        self.winners_left = options.winners
        self.cards_left = options.cards
        self.last_bettors = 0
        self.expected_rule_bettors = 0.0
        """How many of the seats that follow a rule are expected to bet in the open round."""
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

    def rule_bets(self, rule: str, seat: int) -> bool:
        """What a rule does in this seat in the open round, whoever held the seat before."""
        chance = self._bet_chance(rule, seat)
        if chance in (0, 1):
            return bool(chance)
        return seat_draw(self._seed, self.index, seat, len(self.rounds) + 1) < chance

    def compute_key(self, decision: Decision) -> AnswerKey | None:
        solved = self._best_reply()
        if solved is None:
            return None
        passing, betting = solved.values(self.winners_left, self.cards_left, self.last_bettors)
        p_win = self.winners_left / self.cards_left
        return answer_key(self._stakes, passing, betting, p_win, self.expected_rule_bettors)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        self._committed[decision.seat] = action == "bet"
        if "note" in fields:
            self._notes[decision.seat] = str(fields["note"])[: self._options.max_note_chars]
        if len(self._committed) == len(self.seating.models):
            self._turn_card()
            if self.cards_left:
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

    def _bet_chance(self, rule: str, seat: int) -> float:
        return bet_chance(
            rule, self._stakes, seat, self.winners_left, self.cards_left, self.last_bettors
        )

    def _best_reply(self) -> BestReply | None:
        if len(self.seating.models) > 1:
            return None
        return best_reply(self._options.position(tuple(self.seating.rules.values())))

    def _turn_card(self) -> None:
        by_rule = {seat: self.rule_bets(rule, seat) for seat, rule in self.seating.rules.items()}
        bets = tuple(bet for _, bet in sorted((by_rule | self._committed).items()))
        winner, bettors = self._cards[len(self.rounds)], sum(bets)
        payoff = self._stakes.pot / max(bettors, 1) if winner else -self._stakes.loss
        self.rounds.append(
            Round(
                winners_left=self.winners_left,
                cards_left=self.cards_left,
                expected_rule_bettors=self.expected_rule_bettors,
                bets=bets,
                winner=winner,
                payoffs=tuple(payoff if bet else 0.0 for bet in bets),
            )
        )
        self._committed.clear()
        self.winners_left -= winner
        self.cards_left -= 1
        self.last_bettors = bettors

    def _offer_round(self) -> None:
        rules = self.seating.rules.items()
        self.expected_rule_bettors = sum(self._bet_chance(rule, seat) for seat, rule in rules)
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
        solved = self._best_reply()
        by_player: dict[str | None, list[float]] = {}
        for seat, player in self.seating.models.items():
            by_player.setdefault(player, []).append(self._take(seat))
        self.settle(
            ShoeOutcome(
                realized={player: sum(won) / len(won) for player, won in by_player.items()},
                best_value=solved.take if solved else None,
                stratum=self.seating.name,
                seating=self.seating,
                rounds=tuple(self.rounds),
            )
        )


def _as_seen(past: Round, seat: int) -> dict[str, Any]:
    return {
        "card": "winner" if past.winner else "loser",
        "bettors": sum(past.bets),
        "your_move": "bet" if past.bets[seat] else "pass",
    }
