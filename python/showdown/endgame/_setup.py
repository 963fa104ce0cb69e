"""One endgame as plain data: dealt from a seed, stated by the user, or read from an observation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from showdown import _core
from showdown.endgame._stated import built_game

ACTIONS = ("check", "bet", "bet_small", "bet_large", "fold", "call", "raise")
PASSIVE = ("check", "fold", "call")
_RAISES = {1: "raised", 2: "three-bet", 3: "four-bet"}


@dataclass(frozen=True, slots=True)
class Setup:
    """All that decides the equilibrium of a turn or a river, under the names of `solve`."""

    board: tuple[str, ...]
    first_range: str
    second_range: str
    """Both are stored text, as in logs and rows. `solve` reads `ranges` to the same hands."""
    pot: float
    stack: float
    bets: tuple[float, ...]
    """One or two, ascending, and none above the stack."""
    river_bets: tuple[float | str, ...] = ()
    """Only a turn has these."""

    @classmethod
    def seen_in(cls, seen: Mapping[str, Any]) -> Setup:
        ranges = seen["first_range"], seen["second_range"]
        sizes = tuple(seen["bets"]), tuple(seen.get("river_bets", ()))
        return cls(tuple(seen["board"]), *ranges, seen["pot"], seen["stack"], *sizes)

    def observation(self) -> dict[str, Any]:
        return {
            "board": list(self.board),
            "first_range": self.first_range,
            "second_range": self.second_range,
            "pot": self.pot,
            "stack": self.stack,
            "bets": list(self.bets),
            **({"river_bets": list(self.river_bets)} if self.is_turn else {}),
        }

    @property
    def is_turn(self) -> bool:
        return len(self.board) == 4

    @property
    def ranges(self) -> list[str]:
        return _core.plain_ranges((self.first_range, self.second_range), stored=True)

    def built(self) -> _core.Endgame:
        bets = (), self.bets, self.river_bets if self.is_turn else self.bets
        return built_game(self.board, self.ranges, self.pot, self.stack, bets)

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
        """What each player has put in on the first street."""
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


@lru_cache(maxsize=256)
def deal(seed: int, index: int, is_turn: bool = False) -> tuple[Setup, tuple[str, ...]]:
    """A seed's endgame, and sentences that tell how the hand came to it."""
    dealt = _core.deal_endgame(seed, index, is_turn)
    seats, (raises, raiser) = dealt["seats"], dealt["preflop"]
    story = [
        f"The {seats[0]} acts first, and the {seats[1]} second.",
        f"Preflop, the {seats[raiser]} {_RAISES[raises]} and the {seats[1 - raiser]} called.",
    ]
    for street, bet in zip(("flop", "turn"), dealt["streets"], strict=False):
        told = f"the {seats[bet[0]]} bet {bet[1]:g} and was called" if bet else "both checked"
        story.append(f"On the {street}, {told}.")
    (first, second), (bets, *later) = dealt["ranges"], dealt["bets"]
    river_bets = tuple(f"{pots:.0%}" for sizes in later for pots in sizes)
    chips = dealt["pot"], dealt["stack"], tuple(bets), river_bets
    return Setup(tuple(dealt["board"]), first, second, *chips), tuple(story)


def stage_of(history: Sequence[str]) -> str:
    if not history:
        return "first to act"
    return {"check": "checked to", "raise": "facing a raise"}.get(history[-1], "facing a bet")
