"""One endgame as plain data: dealt from a seed, stated by the user, or read from an observation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from showdown import _core
from showdown._engine.equity import equity

ACTIONS = ("check", "bet", "bet_small", "bet_large", "fold", "call", "raise")
PASSIVE = ("check", "fold", "call")
_RAISES = {1: "raised", 2: "three-bet", 3: "four-bet"}


@dataclass(frozen=True, slots=True)
class River:
    """All that decides the equilibrium. The names are those of `solve`'s arguments."""

    board: tuple[str, ...]
    first_range: str
    second_range: str
    """Both are stored text, as in logs and rows. `solve` reads `ranges` to the same hands."""
    pot: float
    stack: float
    bets: tuple[float, ...]
    """One or two, ascending, and none above the stack."""

    @classmethod
    def seen_in(cls, observation: Mapping[str, Any]) -> River:
        stated = {field.name: observation[field.name] for field in fields(cls)}
        stated |= {name: tuple(stated[name]) for name in ("board", "bets")}
        return cls(**stated)

    def observation(self) -> dict[str, Any]:
        return {
            "board": list(self.board),
            "first_range": self.first_range,
            "second_range": self.second_range,
            "pot": self.pot,
            "stack": self.stack,
            "bets": list(self.bets),
        }

    @property
    def ranges(self) -> list[str]:
        return _core.plain_ranges((self.first_range, self.second_range), stored=True)

    def checked(self) -> _core.Endgame:
        return _core.Endgame(self.board, self.ranges, self.pot, self.stack, self.bets, ())

    @property
    def sizes(self) -> dict[str, float]:
        """The chips of each bet, by the name that a reply gives it."""
        names = ("bet",) if len(self.bets) == 1 else ("bet_small", "bet_large")
        return dict(zip(names, self.bets, strict=True))

    def named(self, actions: Sequence[str]) -> tuple[str, ...]:
        """The solver's actions, such as `bet_75`, under the names that a reply gives them."""
        names = {number(chips): name for name, chips in self.sizes.items()}
        return tuple(names[number(float(a[4:]))] if a.startswith("bet_") else a for a in actions)

    def paid_after(self, history: Sequence[str]) -> list[float]:
        """What each player has put in on the river."""
        paid = [0.0, 0.0]
        for place, action in enumerate(history):
            totals = self.sizes | {"call": max(paid), "raise": self.stack}
            paid[place % 2] = totals.get(action, paid[place % 2])
        return paid

    def percent(self, chips: float) -> float:
        return 100 * chips / self.pot


def number(chips: float) -> str:
    """To 12 digits, as in the solver: amounts that agree so far are the same."""
    return f"{chips:.12g}"


def deal(seed: int, index: int) -> tuple[River, list[str]]:
    """A seed's endgame, and sentences that tell how the hand came to it."""
    dealt = _core.deal_endgame(seed, index)
    seats, (raises, raiser) = dealt["seats"], dealt["preflop"]
    story = [
        f"The {seats[0]} acts first, and the {seats[1]} second.",
        f"Preflop, the {seats[raiser]} {_RAISES[raises]} and the {seats[1 - raiser]} called.",
    ]
    for street, bet in zip(("flop", "turn"), dealt["streets"], strict=True):
        told = f"the {seats[bet[0]]} bet {bet[1]:g} and was called" if bet else "both checked"
        story.append(f"On the {street}, {told}.")
    first, second = dealt["ranges"]
    chips = dealt["pot"], dealt["stack"], tuple(dealt["bets"])
    return River(tuple(dealt["board"]), first, second, *chips), story


def stage_of(history: Sequence[str]) -> str:
    if not history:
        return "first to act"
    return {"check": "checked to", "raise": "facing a raise"}.get(history[-1], "facing a bet")


def equity_of(observation: Mapping[str, Any]) -> float:
    """The hand's share of a showdown against the whole range that the opponent is dealt."""
    river, opponent = River.seen_in(observation), 1 - len(observation["history"]) % 2
    return equity([observation["hole_cards"], river.ranges[opponent]], river.board).equities[0]
