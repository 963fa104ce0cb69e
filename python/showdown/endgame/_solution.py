"""A solved river: each hand's strategy and values at each turn, and best responses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import Cards, card_names, parse_cards

Floats = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True, eq=False)
class Turn:
    """A point where a player acts. Arrays have a row for each of `hands`."""

    player: int
    """0 for the first player, 1 for the second."""
    history: tuple[str, ...]
    actions: tuple[str, ...]
    """From the most passive to the most aggressive."""
    paid: tuple[float, ...] = field(repr=False)
    """What each player has put in on the river."""
    hands: tuple[str, ...] = field(repr=False)
    """The player's range, weakest first."""
    weights: Floats = field(repr=False)
    strategy: Floats = field(repr=False)
    """The chance of each action."""
    values: Floats = field(repr=False)
    """For each action, the chips taken out less those put in from here on, with best play after.

    A row is NaN if no hand of the opponent comes here to meet that hand.
    """
    frequency: Floats = field(repr=False)
    """The share of all deals in which the hand comes to this turn."""
    equity: Floats = field(repr=False)
    """The hand's share of a showdown against the hands with which the opponent comes here."""

    def strategy_of(self, hand: Cards) -> dict[str, float]:
        """The chance of each action for one hand, such as `AhKd`."""
        return dict(zip(self.actions, self.strategy[self._row(hand)].tolist(), strict=True))

    def values_of(self, hand: Cards) -> dict[str, float]:
        """The value of each action for one hand."""
        return dict(zip(self.actions, self.values[self._row(hand)].tolist(), strict=True))

    @property
    def action_shares(self) -> dict[str, float]:
        """How often the whole range takes each action here. Zeros if the turn is never reached."""
        shares = self.frequency @ self.strategy / (self.frequency.sum() or 1.0)
        return dict(zip(self.actions, shares.tolist(), strict=True))

    def _row(self, hand: Cards) -> int:
        name = "".join(card_names(sorted(parse_cards(hand), reverse=True)))
        if name not in self.hands:
            whose = ("first", "second")[self.player]
            raise InputError(f"{name} is not a hand that the {whose} player can be dealt")
        return self.hands.index(name)


@dataclass(frozen=True, kw_only=True)
class BestResponse:
    """What an opponent who knew a strategy would win from it, in chips."""

    value: float
    """What the best response expects to take out, less what it puts in."""
    gain: float
    """How much more that is than the opponent expects at the equilibrium."""
    gain_without_adapting: float
    """The part of `gain` that the opponent's equilibrium strategy collects as it is."""
    lines: dict[tuple[str, ...], float]
    """The rest of `gain`, largest first, by the betting up to an action taken more often."""


class Solution:
    """Both players' strategies in one river game. `solve` makes it."""

    def __init__(self, profile: _core.EndgameProfile) -> None:
        self._profile = profile
        self.board = tuple(profile.board)
        self.pot = profile.pot
        self.stack = profile.stack
        self.first_value = profile.first_value
        """The chips that the first player expects to take out, less those they put in."""
        self.exploitability = profile.exploitability
        """The mean of the chips that each player would gain by a best response."""
        self.iterations = profile.iterations

    def __repr__(self) -> str:
        return (
            f"<Solution of {''.join(self.board)}: first_value={self.first_value:.4f}, "
            f"exploitability={self.exploitability:.2g}>"
        )

    @property
    def first_equity(self) -> float:
        """The first player's share of the pot if neither could bet."""
        return float(self.turns[0].frequency @ np.nan_to_num(self.turns[0].equity))

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Every turn of both players, each before those that it leads to."""
        ranges = [self._profile.hands(second) for second in (False, True)]
        hands = [tuple(names) for names, _ in ranges]
        weights = [np.array(weights) for _, weights in ranges]
        return tuple(
            Turn(
                player=turn["player"],
                history=tuple(turn["history"]),
                actions=tuple(turn["actions"]),
                paid=tuple(turn["paid"]),
                hands=hands[turn["player"]],
                weights=weights[turn["player"]],
                strategy=turn["strategy"],
                values=turn["values"],
                frequency=turn["frequency"],
                equity=turn["equity"],
            )
            for turn in map(self._profile.turn, range(self._profile.turn_count))
        )

    def turn(self, *history: str) -> Turn:
        """The turn after these actions, as in `turn("check", "bet_50")`."""
        for turn in self.turns:
            if turn.history == history:
                return turn
        known = ", ".join(str(turn.history) for turn in self.turns[:8])
        raise InputError(f"no one acts after {history}: the turns begin {known}")

    def best_response(self, player: int, strategy: Callable[[Turn], ArrayLike]) -> BestResponse:
        """What the opponent can win if `player` plays `strategy` in place of the equilibrium.

        `strategy` is given each of that player's turns, and returns a table like `turn.strategy`,
        or one row for all hands.

        >>> from showdown.endgame import solve
        >>> solution = solve("2c2d2h7s8s", "AA,33", "KK", pot=100, stack=100, bets=[100])
        >>> never_calls = solution.best_response(1, lambda turn: [1, 0])
        >>> round(never_calls.gain), next(iter(never_calls.lines))
        (25, ('bet_100',))
        """
        if player not in (0, 1):
            raise InputError(f"player must be 0 for the first or 1 for the second, not {player!r}")
        tables = [_table(turn, strategy(turn)) for turn in self.turns if turn.player == player]
        played = Solution(self._profile.with_strategy(bool(player), tables))
        sign = 1 if player else -1
        at_equilibrium = self.first_value if player else self.pot - self.first_value
        value = played._profile.best_values[not player]
        return BestResponse(
            value=value,
            gain=value - at_equilibrium,
            gain_without_adapting=sign * (played.first_value - self.first_value),
            lines=_gains_by_line([turn for turn in played.turns if turn.player != player]),
        )


def _table(turn: Turn, given: ArrayLike) -> Floats:
    try:
        return np.broadcast_to(np.asarray(given, dtype=np.float64), turn.strategy.shape)
    except (TypeError, ValueError):
        raise InputError(
            f"the strategy after {turn.history} must give a chance for each of {turn.actions}, "
            f"in one row or in {len(turn.hands)}"
        ) from None


def _gains_by_line(turns: list[Turn]) -> dict[tuple[str, ...], float]:
    # The values assume best play afterwards, so these gains add up to the whole, with no overlap.
    gains = {}
    for turn in turns:
        values = np.nan_to_num(turn.values)
        by_hand = turn.frequency * (values.max(axis=1) - (values * turn.strategy).sum(axis=1))
        for column, action in enumerate(turn.actions):
            gains[*turn.history, action] = float(by_hand[values.argmax(axis=1) == column].sum())
    return {line: gains[line] for line in sorted(gains, key=lambda line: -gains[line])}
