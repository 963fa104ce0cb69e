"""Tells which row of a table is its header, and which columns hold which cards."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli.table_file.rows import Rows, as_values
from showdown._engine.card_arrays import CardColumn, CellKind, from_arrow

# These match a name in lower case, without its spaces and marks.
_HOLE = r"holes?|holecards"
_ONE_HOLE_CARD = r"(hole|pocket)(card)?\d|h[0-2]"
# A `hand` or `player` column may hold numbers or names, so it is used only if none above is.
_PERHAPS_HOLE = r"(hero|player|starting)?(hand|holding|hole|pocket|player|hero)(cards?)?\d?"
_NUMBERED_CARD = r"c(ard)?\d"
_BOARD = r"boards?|boardcards|community|communitycards"
_STREET = r"(board)?(flop|turn|river)(cards?)?\d?|(board|community)(card)?\d|[bf]\d"
_DEALER = r"dealer(s|shows|shown|up)?(cards?)?\d?|upcard"
_OPPONENT = r"(opponent|villain)\d?(hand|cards|range)?\d?|(player|hand|range)[2-9]|range"
_DEAD = r"dead(cards?)?\d*"
_ANY_HOLE = re.compile("|".join([_HOLE, _ONE_HOLE_CARD, _PERHAPS_HOLE, _NUMBERED_CARD]))

_TOTAL = re.compile(r"\W*((grand|sub)\W?)?(totals?|totale|sum|summe|gesamt|average|mean)\b", re.I)
# A ruled line, the fence around a table from a chat, a comment, or the mark that ends a DOS file.
_FILLER = re.compile(r"[-=_]*|```\w*|# .*|\x1a")
_SAMPLE_ROWS = 200


class Roles(NamedTuple):
    """The places of the columns of each kind of card."""

    hole: list[int]
    board: list[int]
    dealer: list[int]
    dead: list[int]
    opponents: list[int]
    """Each is one more player, with a hand or a range."""
    has_whole_board: bool
    """Whether the first of `board` is named as all of it, so that the others may repeat it."""


def find_header(rows: list[list[str]]) -> int | None:
    """The last row above the cards that names hole cards. An earlier one is a title."""
    header = None
    for number, row in enumerate(rows):
        # `h2` is a card as well as a name.
        cells = [cell for cell in row if not re.fullmatch(r"[a-z]\d", _bare(cell))]
        if header is not None and _is_hand(_core.cell_kinds(cells)).any():
            break
        if any(_ANY_HOLE.fullmatch(_bare(cell)) for cell in (row if header is None else cells)):
            header = number
    return header


def find_roles(
    rows: Rows, ignored: Sequence[str], warn: Callable[[str], None], has_opponents: bool
) -> Roles:
    """Goes by the columns' names, and checks them against their cells."""
    bare = list(map(_bare, rows.names))
    if unknown := [name for name in ignored if _bare(name) not in bare]:
        raise InputError(f"there is no column {unknown[0]!r} to ignore")
    names = {place: name for place, name in enumerate(bare) if name not in map(_bare, ignored)}
    samples = {place: _filled_kinds(rows.columns[place][:_SAMPLE_ROWS]) for place in names}

    def named(pattern: str) -> list[int]:
        return [place for place, name in names.items() if re.fullmatch(pattern, name)]

    def with_hands(pattern: str) -> list[int]:
        return [place for place in named(pattern) if not _mostly(~_is_hand(samples[place]))]

    def is_for_cards(place: int) -> bool:
        """A `turn` may count turns, and a `dealer` may be a name."""
        if CellKind.CARDS in samples[place] or CellKind.CARD_NUMBERS in samples[hole[0]]:
            return True
        kinds = _filled_kinds(rows.columns[place])
        if CellKind.CARDS in kinds or not _mostly(
            np.isin(kinds, [CellKind.CARD_NUMBERS, CellKind.OTHER])
        ):
            return True
        warn(f"the column {rows.names[place]!r} does not hold cards, so it is not used")
        return False

    for what, pattern in (("hole", _HOLE), ("board", _BOARD)):
        if len(named(pattern)) > 1:
            raise InputError(f"there is more than one {what} column")
    opponents = named(_OPPONENT) if has_opponents else []
    names = {place: name for place, name in names.items() if place not in opponents}
    hole = named(_HOLE) or named(_ONE_HOLE_CARD) or with_hands(_PERHAPS_HOLE)
    numbered = sorted(with_hands(_NUMBERED_CARD), key=lambda place: names[place][-1])
    if not hole:
        hole, numbered = numbered[:2], numbered[2:]
    if not hole:
        raise InputError("the table needs a column named hole, or hole1 and hole2")
    streets, dealer, dead = (
        list(filter(is_for_cards, named(p))) for p in (_STREET, _DEALER, _DEAD)
    )
    streets.sort(key=lambda place: ("river" in names[place], "turn" in names[place]))
    board = named(_BOARD) + streets or numbered

    for place in sorted(names.keys() - {*hole, *board, *dealer, *dead}):
        if _mostly(samples[place] == CellKind.CARDS):
            raise InputError(
                f"the column {rows.names[place]!r} holds cards, but its name does not say whose: "
                f"name it hole, {'opponent, ' * has_opponents}board, flop, turn, river, dealer or "
                f"dead, or give --ignore {rows.names[place]!r}"
            )
    if not board:
        warn("there is no board column, so every row is preflop")
    return Roles(hole, board, dealer, dead, opponents, bool(named(_BOARD)))


def without_filler(rows: Rows, column: int) -> Rows:
    """Drops blank rows, repeated headers and totals. A row with cards in `column` always stays."""
    if rows.objects or any(each.type != pa.string() for each in rows.columns):
        return rows
    keep = _is_hand(_core.cell_kinds(card_cells(rows.columns[column])))
    if keep.all():
        return rows
    suspects = np.flatnonzero(~keep)
    for row, *cells in zip(suspects, *(each.take(suspects) for each in rows.columns), strict=True):
        texts = [(cell.as_py() or "").strip("\ufeff \t\xa0") for cell in cells]
        is_blank = all(map(_FILLER.fullmatch, texts))
        keep[row] = not (is_blank or texts == rows.names or any(map(_TOTAL.match, texts)))
    columns = [each.filter(keep) for each in rows.columns]
    return rows._replace(columns=columns, lines=np.array(rows.lines)[keep].tolist())


def read_cards(rows: Rows, places: list[int], **options: bool) -> tuple[Any, Any, Any]:
    """The cards of some columns together, their number in each row, and the rows without suits."""
    if not places:
        return np.zeros((len(rows.lines), 0), np.uint8), np.zeros(len(rows.lines), np.uint8), ()
    cells = [card_cells(rows.columns[place]) for place in places]
    return _core.read_card_columns(cells, missing_is_empty=True, **options)


def card_cells(column: pa.Array) -> CardColumn:
    return from_arrow(column) if is_text(column) else as_values(column)


def is_text(column: pa.Array) -> bool:
    return column.type in (pa.string(), pa.large_string(), pa.string_view())


def _filled_kinds(column: pa.Array) -> NDArray[np.uint8]:
    kinds = _core.cell_kinds(card_cells(column))
    return kinds[np.flatnonzero(kinds != CellKind.EMPTY)]


def _is_hand(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.isin(kinds, [CellKind.CARDS, CellKind.STARTING_HAND])


def _mostly(cells: NDArray[np.bool_]) -> bool:
    return bool(2 * cells.sum() > len(cells))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
