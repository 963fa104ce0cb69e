"""The game's options: how it is asked and, if the user states one, the endgame."""

from __future__ import annotations

from typing import Any, Self

from pydantic import model_validator

from showdown._cards import card_names
from showdown._errors import InputError
from showdown.endgame._river import River
from showdown.games import Options

_STATED = ("board", "first_range", "second_range", "pot", "stack", "bets")


class EndgameOptions(Options):
    whole_range: bool = False
    board: str | None = None
    first_range: str | None = None
    second_range: str | None = None
    pot: float | None = None
    stack: float | None = None
    bets: tuple[float, ...] | None = None
    raises: tuple[float, ...] = ()
    target: float | None = None

    @model_validator(mode="after")
    def _all_or_none(self) -> Self:
        missing = [name for name in _STATED if getattr(self, name) is None]
        if 0 < len(missing) < len(_STATED):
            raise ValueError(f"an endgame of your own also needs {', '.join(missing)}")
        return self

    def stated(self) -> dict[str, Any] | None:
        """The user's endgame, as arguments of `solve`."""
        return None if self.board is None else {name: getattr(self, name) for name in _STATED}

    def river(self) -> River | None:
        """The user's endgame, if it is one that a model can be asked about."""
        if self.raises or self.target is not None:
            raise InputError("raises and target are options of `showdown solve endgame` alone")
        if (stated := self.stated()) is None:
            return None
        bets = tuple(sorted({min(bet, stated["stack"]) for bet in stated["bets"]}))
        if len(bets) not in (1, 2):
            raise InputError(f"a model is asked about one or two bet sizes, not {len(bets)}")
        return River.seen_in(stated | {"board": card_names(stated["board"]), "bets": bets})
