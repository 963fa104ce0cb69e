"""The game's options: how it is asked and, if the user states one, the endgame."""

from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import card_names
from showdown.endgame._setup import Setup, number
from showdown.endgame._stated import Size, amount_of
from showdown.games import Options

_RANGES = ("first_range", "second_range")
_STATED = ("board", *_RANGES, "pot", "stack", "bets")
_SOLVE_ONLY = {"raises", "target", "turn_bets", "max_memory_gb", "history", "saved"}


def _added(default: Any) -> Any:
    """Default run folders are named by their options, so a newer one counts only when it is set."""
    return Field(default=default, exclude_if=lambda value: value == default)


class EndgameOptions(Options):
    whole_range: bool = False
    opponent: Literal["equilibrium", "styled"] = _added("equilibrium")
    street: Literal["river", "turn", "both"] = _added("river")
    board: str | None = None
    first_range: str | None = None
    second_range: str | None = None
    pot: float | None = None
    stack: float | None = None
    bets: tuple[Size, ...] | None = None
    river_bets: tuple[Size, ...] | None = _added(None)
    range_syntax: Literal[1, 2] = _added(2)
    """1 in a stored run whose ranges would now be refused, or read in another way."""

    # Only `showdown solve endgame` takes these.
    raises: tuple[float, ...] = ()
    target: float | None = None
    turn_bets: tuple[Size, ...] | None = _added(None)
    max_memory_gb: float | None = _added(None)
    history: tuple[str, ...] = _added(())
    saved: str | None = _added(None)

    @field_validator("range_syntax")
    @classmethod
    def _only_where_it_matters(cls, syntax: int, info: ValidationInfo) -> int:
        ranges: list[Any] = [info.data.get(name) for name in _RANGES]
        return 2 if None in ranges or _core.plain_ranges(ranges, stored=True) == ranges else syntax

    @model_validator(mode="after")
    def _all_or_none(self) -> Self:
        missing = [name for name in _STATED if getattr(self, name) is None]
        if missing and (len(missing) < len(_STATED) or self.river_bets is not None):
            raise ValueError(f"an endgame of your own also needs {', '.join(missing)}")
        if self.street != "river" and self.board is not None and self.street != self._own_street:
            raise ValueError(f"street is {self.street!r}, which is not the street of this board")
        if self.whole_range and self.has_turns:
            raise ValueError("whole_range asks only about rivers")
        return self

    @model_validator(mode="after")
    def _fits_a_styled_opponent(self) -> Self:
        if self.opponent == "styled":
            if self.whole_range:
                raise ValueError("a styled opponent does not adapt, so whole_range has no use")
            if self.bets is not None and len(self.bets) != 1:
                raise ValueError(f"a styled opponent knows one bet size, not {len(self.bets)}")
            if self.has_turns:
                raise ValueError("a styled opponent is met on the river, so the board has 5 cards")
        return self

    @property
    def _own_street(self) -> str | None:
        return {4: "turn", 5: "river"}.get(len(card_names(self.board or "")))

    @property
    def has_turns(self) -> bool:
        return self.street != "river" or self._own_street == "turn"

    def stated(self) -> dict[str, Any] | None:
        """The user's endgame, as arguments of `solve`."""
        if self.board is None:
            return None
        stated = self.model_dump(include={*_STATED, "river_bets"})
        ranges = _core.plain_ranges([stated[n] for n in _RANGES], stored=self.range_syntax == 1)
        return stated | dict(zip(_RANGES, ranges, strict=True))

    def setup(self) -> Setup | None:
        """The user's endgame, if it is one that a model can be asked about."""
        if given := self.model_dump(include=_SOLVE_ONLY, exclude_defaults=True):
            raise InputError(f"only `showdown solve endgame` takes {' and '.join(given)}")
        if (stated := self.stated()) is None:
            return None
        if self._own_street is None:
            raise InputError("a model is asked about a turn or a river: give 4 or 5 board cards")
        if self.range_syntax == 1:  # the rest of the run is asked in the words that it began with
            stated |= self.model_dump(include=set(_RANGES))
        later = stated.get("river_bets", stated["bets"])
        amounts = map(amount_of, stated["bets"] if self.has_turns else later)
        chips = (
            min(size * (stated["pot"] if pots else 1), stated["stack"]) for size, pots in amounts
        )
        bets = sorted({number(size): size for size in chips}.values())
        for sizes in (bets, later) if self.has_turns else (bets,):
            if len(sizes) not in (1, 2):
                raise InputError(f"a model is asked about one or two bet sizes, not {len(sizes)}")
        stated |= {"bets": bets, "river_bets": later if self.has_turns else ()}
        return Setup.seen_in(stated | {"board": card_names(stated["board"])})
