"""Single decisions drawn from one endgame, each followed by the rest of its hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from showdown._engine.cards import category_in_words, evaluate
from showdown._engine.spot_names import with_symbols
from showdown.endgame import _prompt
from showdown.endgame._key import Key, key_of
from showdown.endgame._narration import NarratedEpisode
from showdown.endgame._river import River
from showdown.endgame._solution import Floats
from showdown.games import AnswerKey, Decision, Outcome, Record


@dataclass(frozen=True, kw_only=True)
class SpotOutcome(Outcome):
    dropped: float
    history: tuple[str, ...]
    """The river's betting, to the end."""
    opponent_cards: tuple[str, str]


class Spots(NarratedEpisode):
    """A run has one spot in each, so that its spots are independent. An exam's pool has more."""

    def __init__(
        self, seed: int, index: int, river: River, story: list[str], spots: int, system_prompt: str
    ) -> None:
        super().__init__(index, _prompt.REPLY_FORMAT)
        self._river, self._name = river, f"endgame/{seed}/{index}"
        self._answers: list[AnswerKey] = []
        key = key_of(river)
        # Of `Random`'s methods, only `random` is promised to stay the same between Pythons.
        points = (Random(self._name).random() + np.arange(spots)) / spots
        for sample, (turn, row) in enumerate(key.draw(points)):
            self._answers.append(key.of_hand(turn, row))
            seen = river.observation() | {
                "story": story,
                "history": list(river.named(turn.history)),
                "hole_cards": list(cards_of(turn.hands[row])),
            }
            name = "spot" if spots == 1 else f"spot/{sample}"
            self.offer(
                _prompt.decision(name, seen, river.named(turn.actions), system_prompt, sample)
            )

    def compute_key(self, decision: Decision) -> AnswerKey:
        return self._answers[decision.sample]

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        assert action is not None, "every decision has a fallback"
        key, seen = key_of(self._river), decision.observation
        random = Random(f"{self._name}/{decision.sample}")
        opponent = _pick(_opponents_hands(key, seen), random)
        history, won = _play_out(key, seen, action, opponent, random)
        opponents_turn = key.first_turn(1 - len(seen["history"]) % 2)
        self.settle(
            SpotOutcome(
                realized={None: self._river.percent(won)},
                best_value=max(self._answers[decision.sample].values.values()),
                sample=decision.sample,
                dropped=key.dropped,
                history=tuple(history),
                opponent_cards=cards_of(opponents_turn.hands[opponent]),
            )
        )

    def narrate_result(self, record: Record) -> str:
        outcome, start = self.outcomes[record.sample], len(record.observation["history"])
        assert isinstance(outcome, SpotOutcome)
        river, cards = self._river, outcome.opponent_cards
        return (
            f"{super().narrate_result(record)}\n"
            f"Then    {_prompt.betting(river, outcome.history, start % 2, start=start)}\n"
            f"Opponent had {with_symbols(cards)}, {category_in_words([*cards, *river.board])}\n"
            f"Result  {outcome.realized[None]:+.0f}% of the pot, from this decision on"
        )


def cards_of(hand: str) -> tuple[str, str]:
    return hand[:2], hand[2:]


def _pick(weights: Floats, random: Random) -> int:
    ends = np.cumsum(weights)
    return int(np.searchsorted(ends, random.random() * ends[-1], side="right"))


def _opponents_hands(key: Key, seen: Mapping[str, Any]) -> Floats:
    """The weight of each hand that the opponent may hold, given the betting and our cards."""
    history, (first, second) = seen["history"], seen["hole_cards"]
    opponent = 1 - len(history) % 2
    dealt = key.first_turn(opponent)
    weights: Floats = dealt.weights * [first not in h and second not in h for h in dealt.hands]
    for place in range(opponent, len(history), 2):
        turn = key.turn(history[:place])
        weights = weights * turn.strategy[:, key.river.named(turn.actions).index(history[place])]
    return weights


def _play_out(
    key: Key, seen: Mapping[str, Any], action: str, opponent: int, random: Random
) -> tuple[Sequence[str], float]:
    """The betting to its end, and the chips taken out less those put in from this decision on.

    The opponent plays the equilibrium, and the player's later moves are the best, as in the key.
    """
    river, hand, player = key.river, "".join(seen["hole_cards"]), len(seen["history"]) % 2
    history = [*seen["history"], action]
    while history[-1] not in ("fold", "call") and history != ["check", "check"]:
        turn = key.turn(history)
        if turn.player == player:
            choice = int(np.argmax(turn.values[turn.hands.index(hand)]))
        else:
            choice = _pick(turn.strategy[opponent], random)
        history.append(river.named(turn.actions)[choice])
    if history[-1] == "fold":
        share = float(len(history) % 2 == player)
    else:
        hands = hand, key.first_turn(1 - player).hands[opponent]
        own, other = (evaluate("".join(river.board) + cards) for cards in hands)
        share = (own > other) + (own == other) / 2
    before, paid = river.paid_after(seen["history"]), river.paid_after(history)
    return history, share * (river.pot + sum(paid)) - (paid[player] - before[player])
