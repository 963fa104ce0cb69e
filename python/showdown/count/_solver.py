"""Exact takes against a table of rules, by dynamic programming from the last card back.

A take is the chips won over a shoe. A state is the cards left, the winners among them, and k, the
last round's number of bettors. All states with one number of cards form a layer, which is solved
as one array from the layer with a card fewer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from showdown.count._rules import RANDOMISED_RULES, RULES, State, bet_chance, cutoff
from showdown.count._stakes import Floats, Stakes

BEST_REPLY = "best_reply"


@dataclass(frozen=True, slots=True)
class Position:
    """Seat 0 at a table of rules, before the first card."""

    stakes: Stakes
    winners: int
    losers: int
    others: tuple[str, ...]
    """The rules of seats 1 and up."""

    def bet_chances(self, state: State) -> list[float]:
        """Of each other seat. Their sum is the number of other bettors to expect."""
        seats = enumerate(self.others, start=1)
        return [bet_chance(rule, self.stakes, seat, state) for seat, rule in seats]


@dataclass(frozen=True, slots=True)
class BestReply:
    """The value of each move in each state, with best play from there on."""

    take: float
    """The mean take of a whole shoe."""
    _losers: int
    _layers: Sequence[Floats]

    def values(self, winners: int, cards: int, last_bettors: int) -> tuple[float, float]:
        """The values of a pass and of a bet."""
        row = winners - max(0, cards - self._losers)
        passing, betting = self._layers[cards - 1][:, row, last_bettors].tolist()
        return passing, betting


@lru_cache(maxsize=2 * len(RULES))
def best_reply(position: Position) -> BestReply:
    layers = [moves[0] for moves, _ in _solve_layers(position, [BEST_REPLY])]
    return BestReply(float(layers[-1][:, 0, 0].max()), position.losers, layers)


def takes(position: Position) -> dict[str, float]:
    """The mean take per shoe of each rule, and of the best reply."""
    players = [*RULES, BEST_REPLY]
    for _, values in _solve_layers(position, players):
        opening = values[:, 0, 0]
    return dict(zip(players, opening.tolist(), strict=True))


def _solve_layers(position: Position, players: Sequence[str]) -> Iterator[tuple[Floats, Floats]]:
    """For each layer, from one card left to the whole shoe, two arrays of seat 0's values.

    The first is of passing and of betting, by (player, move, winners, k). The second is of the move
    that the player makes, by (player, winners, k). A player is a rule or `BEST_REPLY`.
    """
    stakes = position.stakes
    state_values = np.zeros((len(players), position.winners + 1, stakes.seats + 1))
    for cards in range(1, position.winners + position.losers + 1):
        winners = np.arange(max(0, cards - position.losers), min(position.winners, cards) + 1)
        p = (winners / cards)[:, None]
        # With no winner or no loser left, one term reads a stale state, and its weight is zero.
        later = p * state_values[:, winners - 1] + (1 - p) * state_values[:, winners]
        payoff = p * stakes.pot / np.arange(1, stakes.seats + 1) - (1 - p) * stakes.loss
        by_other_bettors = np.stack([later[..., :-1], later[..., 1:] + payoff], axis=1)
        moves = _against_table(by_other_bettors, position, winners, cards)
        for row, (player, (passing, betting)) in enumerate(zip(players, moves, strict=True)):
            if player == BEST_REPLY:
                state_values[row, winners] = np.maximum(passing, betting)
            else:
                chance = _bet_chances(player, stakes, 0, winners, cards)
                state_values[row, winners] = chance * betting + (1 - chance) * passing
        yield moves, state_values[:, winners]


def _against_table(
    values: Floats, position: Position, winners: NDArray[np.int_], cards: int
) -> Floats:
    """Takes values by how many others bet now, and gives the values to expect after each k."""
    certain_bettors = np.zeros((len(winners), position.stakes.seats + 1), dtype=np.intp)
    for seat, rule in enumerate(position.others, start=1):
        chance = _bet_chances(rule, position.stakes, seat, winners, cards)
        if rule in RANDOMISED_RULES:
            # Average over this seat's move, which leaves one bettor fewer to count.
            values = (1 - chance) * values[..., :-1] + chance * values[..., 1:]
        else:
            certain_bettors += chance > 0
    return np.take_along_axis(values, certain_bettors[None, None], axis=-1)


def _bet_chances(
    rule: str, stakes: Stakes, seat: int, winners: NDArray[np.int_], cards: int
) -> Floats:
    """`bet_chance` by (winners, k). A randomised rule ignores k, and has one column."""
    if rule in RANDOMISED_RULES:
        rates = [bet_chance(rule, stakes, seat, State(left, cards)) for left in winners.tolist()]
        return np.array(rates)[:, None]
    cutoffs = (cutoff(rule, stakes, seat, k) for k in range(stakes.seats + 1))
    most_winners_to_pass = [cards * p.numerator // p.denominator for p in cutoffs]
    return (winners[:, None] > np.array(most_winners_to_pass)).astype(np.float64)
