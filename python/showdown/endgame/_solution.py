"""A solved endgame: each hand's strategy and values at each turn, and best responses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import Cards, card_names, parse_cards
from showdown.endgame import _saved
from showdown.endgame._histories import Histories, History, with_cards
from showdown.endgame._stated import MAX_MEMORY_GB, Limits, StatedGame

Floats = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True, eq=False)
class Turn:
    """A point where a player acts. Arrays have a row for each of `hands`."""

    player: int
    """0 for the first player, 1 for the second."""
    history: tuple[str, ...]
    """The actions that lead here, with each dealt card between those of two streets."""
    actions: tuple[str, ...]
    """From the most passive to the most aggressive."""
    paid: tuple[float, ...] = field(repr=False)
    """What each player has put in since the endgame began."""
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
    """Of the deals that this board allows, the share in which the hand comes to this turn."""
    reach: Floats = field(repr=False)
    """The chance that the hand takes the player's own actions that lead here."""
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
    """The rest of `gain`, largest first, by the betting up to an action taken more often.

    A `"*"` stands for any dealt card.
    """


class Solution:
    """Both players' strategies in one endgame. `solve` and `open_solution` make it."""

    def __init__(self, profile: _core.EndgameProfile, stated: StatedGame, limits: Limits) -> None:
        self._profile, self._stated, self._limits = profile, stated, limits
        self._latest: tuple[History, tuple[Turn, ...]] = ((), ())
        self.board, self.pot, self.stack = stated.board, stated.pot, stated.stack
        self.first_value = profile.first_value
        """The chips that the first player expects to take out, less those they put in."""
        self.exploitability = profile.exploitability
        """The mean of the chips that each player would gain by a best response."""
        self.value_bounds = stated.pot - profile.best_values[1], profile.best_values[0]
        """The game's true value to the first player lies between these."""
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

    @property
    def decision_nodes(self) -> int:
        """The turns of the whole tree, with each line of betting counted once for all cards."""
        return len(self._histories.places)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Both players' turns on the first street, each before those that it leads to."""
        return turns_of(self._profile.game, (), self._profile.street((), None))

    def turns_after(self, cards: Cards) -> tuple[Turn, ...]:
        """The same on the street where these are the cards dealt so far, after any betting."""
        dealt, (known, turns) = tuple(card_names(cards)), self._latest
        if dealt and dealt != known:
            turns = turns_of(self._profile.game, dealt, self._profile.street(dealt, None))
            self._latest = dealt, turns
        return turns if dealt else self.turns

    def turn(self, *history: str) -> Turn:
        """The turn after these actions and cards, as in `turn("check", "check", "Qd")`."""
        line, dealt = self._histories.find(history)
        turns = self.turns_after(dealt)
        return next(turn for turn in turns if turn.history == with_cards(line, dealt))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game and both strategies to a file, for `open_solution`."""
        _saved.write(Path(path), self._stated, self._profile)

    def best_response(
        self, player: int, strategy: Callable[[Turn], ArrayLike] | Mapping[History, ArrayLike]
    ) -> BestResponse:
        """What the opponent can win if `player` plays `strategy` in place of the equilibrium.

        A function is given each of that player's turns, on every card. A mapping is from the
        histories of some, and leaves the rest at the equilibrium. Both give a table like
        `turn.strategy`, or one row for all hands.

        >>> from showdown.endgame import solve
        >>> solution = solve("2c2d2h7s8s", "AA,33", "KK", pot=100, stack=100, bets=[100])
        >>> never_calls = solution.best_response(1, lambda turn: [1, 0])
        >>> round(never_calls.gain), next(iter(never_calls.lines))
        (25, ('bet_100',))
        """
        if player not in (0, 1):
            raise InputError(f"player must be 0 for the first or 1 for the second, not {player!r}")
        self._limits.check_memory(self._profile.memory_to_change())
        played = self._profile.changed(self._changes(player, strategy), None)
        sign = 1 if player else -1
        at_equilibrium = self.first_value if player else self.pot - self.first_value
        lines = {
            (*node["history"], action): gain
            for node, gains in zip(played.game.nodes(), played.gains(not player, None), strict=True)
            for action, gain in zip(node["actions"], gains, strict=True)
            if node["player"] != player
        }
        return BestResponse(
            value=played.best_values[not player],
            gain=played.best_values[not player] - at_equilibrium,
            gain_without_adapting=sign * (played.first_value - self.first_value),
            lines=dict(sorted(lines.items(), key=lambda line: -line[1])),
        )

    @cached_property
    def _histories(self) -> Histories:
        return Histories(self._profile.game)

    def _changes(self, player: int, strategy: Any) -> Iterator[tuple[int, History, Floats]]:
        if isinstance(strategy, Mapping) and all(isinstance(key, tuple) for key in strategy):
            given = ((self.turn(*history), table) for history, table in strategy.items())
        elif not callable(strategy):
            raise InputError(
                'a strategy is a function of a turn, or a dict with keys such as ("check",)'
            )
        else:
            unseen = [card for card in card_names(range(52)) if card not in self.board]
            deals = (d for size in range(6 - len(self.board)) for d in permutations(unseen, size))
            turns = (turn for dealt in deals for turn in self.turns_after(dealt))
            given = ((turn, strategy(turn)) for turn in turns if turn.player == player)
        for turn, table in given:
            if turn.player != player:
                raise InputError(f"it is the other player who acts after {turn.history}")
            line, dealt = self._histories.find(turn.history)
            yield self._histories.places[line], dealt, _table(turn, table)


def open_solution(path: str | PathLike[str], *, max_memory_gb: float = MAX_MEMORY_GB) -> Solution:
    """Read what `Solution.save` wrote. Its value and exploitability are measured anew."""
    limits = Limits.of(max_memory_gb=max_memory_gb)
    return Solution(*_saved.read(Path(path), limits), limits)


def turns_of(
    game: _core.Endgame, dealt: History, tables: Iterable[Mapping[str, Floats]]
) -> tuple[Turn, ...]:
    """The turns of one street, given the arrays of each."""
    ranges = [(tuple(names), np.array(weights)) for names, weights in game.hands(dealt)]
    return tuple(
        Turn(
            player=node["player"],
            history=with_cards(node["history"], dealt),
            actions=tuple(node["actions"]),
            paid=tuple(node["paid"]),
            hands=ranges[node["player"]][0],
            weights=ranges[node["player"]][1],
            **arrays,
        )
        for node, arrays in zip(game.nodes(len(dealt)), tables, strict=True)
    )


def _table(turn: Turn, given: ArrayLike) -> Floats:
    try:
        return np.broadcast_to(np.asarray(given, dtype=np.float64), turn.strategy.shape)
    except (TypeError, ValueError):
        raise InputError(
            f"the strategy after {turn.history} must give a chance for each of {turn.actions}, "
            f"in one row or in {len(turn.hands)}"
        ) from None
