"""Single decisions drawn from one endgame, each followed by the rest of its hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from random import Random
from typing import Any

import numpy as np

from showdown._engine.cards import card_names, category_in_words, evaluate
from showdown._engine.spot_names import with_symbols
from showdown.endgame import _prompt
from showdown.endgame._key import Key, key_of, solution_of
from showdown.endgame._narration import NarratedEpisode
from showdown.endgame._setup import Setup
from showdown.endgame._solution import Floats, Turn
from showdown.games import AnswerKey, Decision, Outcome, Record


@dataclass(frozen=True, kw_only=True)
class SpotOutcome(Outcome):
    dropped: float


class Spots(NarratedEpisode):
    """A run has one spot in each, so that its spots are independent. An exam's pool has more."""

    def __init__(self, seed: int, index: int, decisions: Sequence[Decision]) -> None:
        super().__init__(index, _prompt.REPLY_FORMAT)
        self._name = f"endgame/{seed}/{index}"
        for decision in decisions:
            self.offer(decision)

    def compute_key(self, decision: Decision) -> AnswerKey:
        seen = decision.observation
        key = key_of(Setup.seen_in(seen))
        turn = key.turn(seen["history"])
        return key.of_hand(turn, turn.hands.index("".join(seen["hole_cards"])))

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        assert action is not None, "every decision has a fallback"
        if decision.id not in self.worked_out:
            key = key_of(Setup.seen_in(decision.observation))
            random = Random(f"{self._name}/{decision.sample}")
            self.worked_out[decision.id] = _play_out(key, decision.observation, action, random) | {
                "best_value": max(self.compute_key(decision).values.values()),
                "dropped": key.dropped,
            }
        rest = self.worked_out[decision.id]
        self.settle(
            SpotOutcome(
                realized={None: rest["won"]},
                best_value=rest["best_value"],
                sample=decision.sample,
                dropped=rest["dropped"],
            )
        )

    def narrate_result(self, record: Record) -> str:
        rest = record.worked_out
        cards = rest["opponent_cards"]
        made = category_in_words([*cards, *rest["board"]])
        return (
            f"{super().narrate_result(record)}\n"
            f"Then    {rest['then']}\n"
            f"Opponent had {with_symbols(cards)}, {made}\n"
            f"Result  {rest['won']:+.0f}% of the pot, from this decision on"
        )


class FirstKeySpot(Spots):
    """One in a log of key version 1. That says nothing of the rest of the hand, or what it won."""

    def __init__(self, seed: int, record: Record, decision: Decision) -> None:
        super().__init__(seed, record.episode, [decision])
        self._best_value = max((record.values or {}).values(), default=None)

    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        # Its own stratum keeps it from being paired with the other spot that is now dealt here.
        self.settle(Outcome(realized={None: nan}, best_value=self._best_value, stratum="key 1"))


def draw_spots(key: Key, seed: int, index: int, spots: int) -> list[tuple[Turn, int]]:
    """The turns that an episode asks about, each with the row of its hand."""
    # Of `Random`'s methods, only `random` is promised to stay the same between Pythons.
    return key.draw((Random(f"endgame/{seed}/{index}").random() + np.arange(spots)) / spots)


def cards_of(hand: str) -> tuple[str, str]:
    return hand[:2], hand[2:]


def _pick(weights: Floats, random: Random) -> int:
    ends = np.cumsum(weights)
    return int(np.searchsorted(ends, random.random() * ends[-1], side="right"))


def _opponents_hand(key: Key, seen: Mapping[str, Any], random: Random) -> str:
    """Drawn from those that the betting and our cards leave."""
    history, (first, second) = seen["history"], seen["hole_cards"]
    opponent = 1 - len(history) % 2
    dealt = key.turn(["check"] * opponent)
    weights: Floats = dealt.weights * [first not in h and second not in h for h in dealt.hands]
    for place in range(opponent, len(history), 2):
        turn = key.turn(history[:place])
        weights = weights * turn.strategy[:, key.setup.named(turn.actions).index(history[place])]
    return dealt.hands[_pick(weights, random)]


def _play_out(key: Key, seen: Mapping[str, Any], action: str, random: Random) -> dict[str, Any]:
    """The rest of the hand, and the chips taken out less those put in from this decision on.

    The opponent plays the equilibrium, and the player's later moves are the best, as in the key.
    """
    setup, start = key.setup, key.turn(seen["history"])
    own, other = "".join(seen["hole_cards"]), _opponents_hand(key, seen, random)
    turn, move = start, start.actions[setup.named(start.actions).index(action)]
    board, turns, told = list(setup.board), {each.history: each for each in key.turns}, []
    while True:
        is_ours, line = turn.player == start.player, (*turn.history, move)
        told.append(f"{'you' if is_ours else 'opponent'} {_prompt.move_in_words(move)}")
        if line not in turns and move != "fold" and len(board) == 4:
            held = {*board, *cards_of(own), *cards_of(other)}
            unseen = [card for card in card_names(range(52)) if card not in held]
            board.append(card := unseen[int(random.random() * len(unseen))])
            told.append(f"the river was {card}")
            line = (*line, card)
            turns = {each.history: each for each in solution_of(setup).turns_after([card])}
        if line not in turns:
            break
        turn = turns[line]
        if turn.player == start.player:
            move = turn.actions[np.argmax(turn.values[turn.hands.index(own)])]
        else:
            move = turn.actions[_pick(turn.strategy[turn.hands.index(other)], random)]
    if move == "fold":
        share, matched = float(not is_ours), min(turn.paid)
    else:
        ours, theirs = (evaluate("".join(board) + hand) for hand in (own, other))
        share, matched = (ours > theirs) + (ours == theirs) / 2, max(turn.paid)
    won = share * (setup.pot + 2 * matched) - matched + start.paid[start.player]
    cards = {"board": board, "opponent_cards": list(cards_of(other))}
    return {"then": ", ".join(told), **cards, "won": setup.percent(won)}
