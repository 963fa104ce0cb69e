"""Tells which columns of a table hold which cards."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from showdown import _core
from showdown._base.errors import InputError

if TYPE_CHECKING:
    from showdown._cli.spot_file.readers import Chunk

# These match a name in lower case, without its spaces and marks.
_HOLE = re.compile(r"holes?|holecards")
_BOARD = re.compile(r"boards?|boardcards|community|communitycards")
_ONE_HOLE_CARD = re.compile(r"(hole|pocket)(card)?\d|h[0-2]")
# A `hand` or a `player` is as often a number or a name, so these serve only if nothing above does.
_PERHAPS_HOLE = re.compile(r"(hand|pocket|player|hero|startinghand)(cards?)?\d?")
_NUMBERED_CARD = re.compile(r"c(ard)?\d")
_OTHERS = {
    "board": re.compile(r"(flop|turn|river)(cards?)?\d?|(board|community)(card)?\d|[bf]\d"),
    "dealer": re.compile(r"dealer(s|shows|shown|up)?(cards?)?\d?|upcard"),
    "dead": re.compile(r"dead(cards?)?\d*"),
}
_SAMPLE_CELLS = 20
# A number or a word, as a column named `turn` or `dealer` may hold, and not cards with a slip.
_OTHER_TEXT = re.compile(r"[\d\W]+|(?!([2-9TJQKA].\W*)+$).*[^\W\d]{3}.*", re.IGNORECASE | re.DOTALL)


class Roles(NamedTuple):
    """The places of the columns of each kind of card."""

    hole: list[int]
    board: list[int]
    dealer: list[int]
    dead: list[int]
    has_whole_board: bool
    """Whether the first of `board` is named as all of it, so that the others may repeat it."""


def is_header(cells: Sequence[str], *, surely: bool) -> bool:
    """Whether a row names a column of hole cards."""
    patterns = (_HOLE, _ONE_HOLE_CARD) if surely else (_PERHAPS_HOLE, _NUMBERED_CARD)
    return any(pattern.fullmatch(_bare(cell)) for cell in cells for pattern in patterns)


def distinct(names: Iterable[str]) -> list[str]:
    """Column names with a number after each repeat, so that no column hides another."""
    taken: dict[str, None] = {}
    for name in names:
        free, copy = name, 1
        while free in taken:
            free = f"{name}_{(copy := copy + 1)}"
        taken[free] = None
    return list(taken)


class CardColumns:
    """Goes by names, checks them against the first cells, and says when the two disagree."""

    def __init__(self, ignored: Sequence[str], warn: Callable[[str], None]) -> None:
        self._ignored = {_bare(name): name for name in ignored}
        self._warn = warn
        self._warned: set[str] = set()
        # By place, once a column has shown a cell. A column that is neither has mistyped cards.
        self._holds_cards: dict[int, bool] = {}
        self._holds_other: dict[int, bool] = {}

    def find(self, chunk: Chunk) -> Roles:
        bare = list(map(_bare, chunk.names))
        if unknown := [name for key, name in self._ignored.items() if key not in bare]:
            raise InputError(f"there is no column {unknown[0]!r} to ignore")
        names = {place: name for place, name in enumerate(bare) if name not in self._ignored}
        for place in names.keys() - self._holds_cards.keys():
            if cells := chunk.sample(place, _SAMPLE_CELLS):
                self._holds_cards[place] = 2 * sum(map(_is_cards, cells)) > len(cells)
                self._holds_other[place] = 2 * sum(map(_is_other, cells)) > len(cells)

        def named(pattern: re.Pattern[str]) -> list[int]:
            return [place for place, name in names.items() if pattern.fullmatch(name)]

        def with_cards(pattern: re.Pattern[str]) -> list[int]:
            return [place for place in named(pattern) if self._holds_cards.get(place, True)]

        def without_other(pattern: re.Pattern[str]) -> list[int]:
            return [place for place in named(pattern) if not self._holds_other.get(place)]

        for what, pattern in (("hole", _HOLE), ("board", _BOARD)):
            if len(named(pattern)) > 1:
                raise InputError(f"there is more than one {what} column")
        hole, whole_board = named(_HOLE) or named(_ONE_HOLE_CARD), named(_BOARD)
        board, dealer, dead = map(without_other, _OTHERS.values())
        hole = hole or with_cards(_PERHAPS_HOLE)
        numbered = sorted(with_cards(_NUMBERED_CARD), key=lambda place: names[place][-1])
        if not hole:
            hole, numbered = numbered[:2], numbered[2:]
        if not hole:
            raise InputError("the table needs a column named hole, or hole1 and hole2")
        board = whole_board + board or numbered

        used = {*hole, *board, *dealer, *dead}
        for place in sorted(names.keys() - used):
            name = chunk.names[place]
            if self._holds_cards.get(place):
                self._warn_once(
                    f"the column {name!r} looks like cards, but is not used: name it hole, board, "
                    f"flop, turn, river, dealer or dead, or give --ignore {name!r}"
                )
            elif any(pattern.fullmatch(names[place]) for pattern in _OTHERS.values()):
                self._warn_once(f"the column {name!r} does not hold cards, so it is not used")
        if not board:
            self._warn_once("there is no board column, so every row is preflop")
        return Roles(hole, board, dealer, dead, bool(whole_board))

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)


def _is_cards(cell: object) -> bool:
    if not isinstance(cell, str | list):
        return False
    # A list of numbers may be anything.
    names = cell if isinstance(cell, str) else " ".join(map(str, cell))
    try:
        return bool(_core.read_card_columns([[names]], starting_hands=True)[0].size)
    except InputError:
        return False


def _is_other(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_OTHER_TEXT.fullmatch(cell[:100])) and not _is_cards(cell)
    return not isinstance(cell, list)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
