"""The game's options: how it is asked and, if the user states one, the endgame."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from showdown import _core
from showdown._base.errors import InputError
from showdown._engine.cards import card_names
from showdown.endgame._river import River, number
from showdown.games import Options

_RANGES = ("first_range", "second_range")
_STATED = ("board", *_RANGES, "pot", "stack", "bets")


class EndgameOptions(Options):
    whole_range: bool = False
    opponent: Literal["equilibrium", "styled"] = Field(
        default="equilibrium", exclude_if=lambda opponent: opponent == "equilibrium"
    )
    board: str | None = None
    first_range: str | None = None
    second_range: str | None = None
    pot: float | None = None
    stack: float | None = None
    bets: tuple[float, ...] | None = None
    raises: tuple[float, ...] = ()
    target: float | None = None
    range_syntax: Literal[1, 2] = Field(default=2, exclude_if=lambda syntax: syntax == 2)
    """1 in a stored run whose ranges would now be refused, or read in another way."""

    @field_validator("range_syntax")
    @classmethod
    def _only_where_it_matters(cls, syntax: int, info: ValidationInfo) -> int:
        ranges: list[Any] = [info.data.get(name) for name in _RANGES]
        return 2 if None in ranges or _core.plain_ranges(ranges, stored=True) == ranges else syntax

    @model_validator(mode="after")
    def _all_or_none(self) -> Self:
        missing = [name for name in _STATED if getattr(self, name) is None]
        if 0 < len(missing) < len(_STATED):
            raise ValueError(f"an endgame of your own also needs {', '.join(missing)}")
        return self

    @model_validator(mode="after")
    def _fits_a_styled_opponent(self) -> Self:
        if self.opponent == "styled":
            if self.whole_range:
                raise ValueError("a styled opponent does not adapt, so whole_range has no use")
            if self.bets is not None and len(self.bets) != 1:
                raise ValueError(f"a styled opponent knows one bet size, not {len(self.bets)}")
            if self.board is not None and len(card_names(self.board)) != 5:
                raise ValueError("a styled opponent is met on the river, so the board has 5 cards")
        return self

    def stated(self) -> dict[str, Any] | None:
        """The user's endgame, as arguments of `solve`."""
        if self.board is None:
            return None
        stated = {name: getattr(self, name) for name in _STATED}
        ranges = _core.plain_ranges([stated[n] for n in _RANGES], stored=self.range_syntax == 1)
        return stated | dict(zip(_RANGES, ranges, strict=True))

    def river(self) -> River | None:
        """The user's endgame, if it is one that a model can be asked about."""
        if self.raises or self.target is not None:
            raise InputError("raises and target are options of `showdown solve endgame` alone")
        if (stated := self.stated()) is None:
            return None
        if self.range_syntax == 1:  # the rest of the run is asked in the words that it began with
            stated |= self.model_dump(include=set(_RANGES))
        sizes = (min(bet, stated["stack"]) for bet in stated["bets"])
        bets = tuple(sorted({number(size): size for size in sizes}.values()))
        if len(bets) not in (1, 2):
            raise InputError(f"a model is asked about one or two bet sizes, not {len(bets)}")
        return River.seen_in(stated | {"board": card_names(stated["board"]), "bets": bets})
