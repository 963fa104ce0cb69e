"""An endgame as the user states it, and the limit on its memory."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictFloat

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.validation import validated
from showdown._engine.cards import card_names
from showdown._engine.ranges import Range

MAX_MEMORY_GB = 8.0
# By the cards on the board. A flop takes thousands of times as long as a river for one iteration.
_DEFAULT_TARGETS = {3: 5e-3, 4: 1e-3, 5: 1e-5}


def _chips_or_share(size: float | str) -> float | str:
    if isinstance(size, str) and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?%", size):
        raise ValueError("a size is a number of chips, or a share of the pot such as '50%'")
    return size


Size = Annotated[StrictFloat | str, AfterValidator(_chips_or_share)]
# A bound makes pydantic read the text, and so refuse any that is not Unicode.
_RangeText = Annotated[
    str,
    Field(max_length=10**6),
    BeforeValidator(lambda hands: str(hands) if isinstance(hands, Range) else hands),
]


class StatedGame(BaseModel):
    """The types of `solve`'s arguments. Their bounds are the engine's to check."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    board: Annotated[tuple[str, ...], BeforeValidator(card_names)]
    first_range: _RangeText
    second_range: _RangeText
    pot: StrictFloat
    stack: StrictFloat
    bets: tuple[Size, ...]
    raises: tuple[StrictFloat, ...] = ()
    turn_bets: tuple[Size, ...] | None = None
    river_bets: tuple[Size, ...] | None = None

    @classmethod
    def of(cls, arguments: Any) -> StatedGame:
        return validated(cls, arguments, "the endgame")

    def built(self) -> _core.Endgame:
        sizes = [
            self.bets if own is None else own for own in (None, self.turn_bets, self.river_bets)
        ]
        ranges = self.first_range, self.second_range
        return built_game(self.board, ranges, self.pot, self.stack, sizes, self.raises)


class Limits(BaseModel):
    target: StrictFloat | None = None
    max_memory_gb: Annotated[StrictFloat, Field(gt=0)] = MAX_MEMORY_GB

    @classmethod
    def of(cls, **arguments: Any) -> Limits:
        return validated(cls, arguments, "the solve")

    def target_for(self, game: StatedGame) -> float:
        return _DEFAULT_TARGETS[len(game.board)] if self.target is None else self.target

    def check_memory(self, needed_bytes: int) -> None:
        if needed_bytes > 1e9 * self.max_memory_gb:
            raise InputError(
                f"this needs {needed_bytes / 1e9:.3g} GB of memory, and the limit is "
                f"{self.max_memory_gb:g} GB: give fewer sizes or hands, or raise max_memory_gb"
            )


def built_game(
    board: Sequence[str],
    ranges: Sequence[str],
    pot: float,
    stack: float,
    bets: Sequence[Sequence[float | str]],
    raises: Sequence[float] = (),
) -> _core.Endgame:
    """`bets` are those of the flop, the turn and the river."""
    amounts = [[amount_of(size) for size in street] for street in bets]
    return _core.Endgame(board, ranges, pot, stack, amounts, raises)


def amount_of(size: float | str) -> tuple[float, bool]:
    """A size's number, and whether that counts pots and not chips."""
    return (float(size[:-1]) / 100, True) if isinstance(size, str) else (size, False)
