"""Exact takes against a table of rules, by dynamic programming from the last card back.

A state is the cards left, the winners among them, and the last round's bettors. All states with
one number of cards form a layer, which is solved at once from the layer before it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from showdown.count._rules import CHANCE_RULES, RULES, bet_chance, cutoff
from showdown.count._stakes import Stakes

BEST_REPLY = "best_reply"

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Position:
    """Seat 0 at a table of rules, before the first card."""

    stakes: Stakes
    winners: int
    losers: int
    others: tuple[str, ...]
    """The rules of seats 1 and up."""


@dataclass(frozen=True, slots=True)
class BestReply:
    """The value of each move in each state, with best play from there on."""

    take: float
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
    """Each layer's values by (player, move, winners, k), and by (player, winners, k)."""
    stakes = position.stakes
    ahead = np.zeros((len(players), position.winners + 1, stakes.seats + 1))
    for cards in range(1, position.winners + position.losers + 1):
        winners = np.arange(max(0, cards - position.losers), min(position.winners, cards) + 1)
        p = (winners / cards)[:, None]
        # Where a card cannot come, its state is out of range but is weighted by zero.
        after = p * ahead[:, winners - 1] + (1 - p) * ahead[:, winners]
        payoff = p * stakes.pot / np.arange(1, stakes.seats + 1) - (1 - p) * stakes.loss
        by_other_bettors = np.stack([after[..., :-1], after[..., 1:] + payoff], axis=1)
        moves = _against_table(by_other_bettors, position, winners, cards)
        for row, (player, (passing, betting)) in enumerate(zip(players, moves, strict=True)):
            if player == BEST_REPLY:
                ahead[row, winners] = np.maximum(passing, betting)
            else:
                chance = _bet_chances(player, stakes, 0, winners, cards)
                ahead[row, winners] = chance * betting + (1 - chance) * passing
        yield moves, ahead[:, winners]


def _against_table(
    values: Floats, position: Position, winners: NDArray[np.int_], cards: int
) -> Floats:
    """Turn values by the number of other bettors into values by k, on the last axis."""
    sure_bettors = np.zeros((len(winners), position.stakes.seats + 1), dtype=np.intp)
    for seat, rule in enumerate(position.others, start=1):
        chance = _bet_chances(rule, position.stakes, seat, winners, cards)
        if rule in CHANCE_RULES:  # average this seat out, which leaves one bettor fewer to count
            values = (1 - chance) * values[..., :-1] + chance * values[..., 1:]
        else:
            sure_bettors += chance > 0
    return np.take_along_axis(values, sure_bettors[None, None], axis=-1)


def _bet_chances(
    rule: str, stakes: Stakes, seat: int, winners: NDArray[np.int_], cards: int
) -> Floats:
    """`bet_chance` by (winners, k). A chance rule ignores k, and has one column."""
    if rule in CHANCE_RULES:
        rates = [bet_chance(rule, stakes, seat, count, cards, 0) for count in winners.tolist()]
        return np.array(rates)[:, None]
    cutoffs = (cutoff(rule, stakes, seat, k) for k in range(stakes.seats + 1))
    most_to_pass = [cards * p.numerator // p.denominator for p in cutoffs]
    return (winners[:, None] > np.array(most_to_pass)).astype(np.float64)
