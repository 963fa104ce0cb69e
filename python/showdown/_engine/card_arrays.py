"""Turns columns of cards, as NumPy, pandas, Polars and Arrow hold them, into arrays of numbers."""

import contextlib
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, SupportsInt, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._base.errors import InputError

CardArray: TypeAlias = NDArray[np.integer[Any]]
CardColumn: TypeAlias = tuple[NDArray[np.int64], bytes] | list[Any]
"""A column as the extension reads it: Arrow's offsets and text, or Python objects."""


class CellKind(IntEnum):
    """What `_core.cell_kinds` finds in a cell."""

    EMPTY = 0
    CARDS = 1
    STARTING_HAND = 2
    CARD_NUMBERS = 3
    MISTYPED = 4
    """A card, and then something else."""
    OTHER = 5


def card_array(name: str, cards: ArrayLike, *, starting_hands: bool = False) -> CardArray:
    """An argument as the extension reads it. An ordinary integer array is not copied.

    With `starting_hands`, text such as "AKs" gives two cards that make that hand.
    """
    if (texts := _column_of_text(name, cards)) is not None:
        return _read(name, [texts], starting_hands)
    array = _as_array(name, cards)
    if array.size == 0:
        array = np.empty(array.shape, np.uint8)  # NumPy makes floats of empty lists
    if array.dtype.kind in "OUTS" and array.ndim in (1, 2):
        cells = array.astype(str) if array.dtype.kind == "S" else array
        columns = cells.reshape(len(cells), -1).T
        return _read(name, [column.tolist() for column in columns], starting_hands)
    if array.dtype.kind not in "iu":
        raise InputError(
            f"{name} must hold card numbers (integers from 0 to 51) or text, not {array.dtype.name}"
        )
    if array.ndim != 2:
        raise InputError(f"{name} must have the shape (rows, cards), not {array.shape}")
    return np.require(array, array.dtype.newbyteorder("="), ["ALIGNED"])


def names_of(cards: ArrayLike) -> NDArray[np.str_]:
    """The name of each card of a table."""
    numbers = card_array("cards", cards)
    _check_each(numbers, 0, 51, lambda number: _core.card_names([number]))
    names: NDArray[np.str_] = np.array(_core.card_names(range(52)))[numbers]
    return names


def categories_of(strengths: ArrayLike) -> NDArray[np.str_] | str:
    """The category of each strength."""
    array = _as_array("strengths", strengths)
    if array.ndim == 0:
        return _core.hand_category(array.item())
    if array.dtype.kind not in "iu" and array.size:
        raise InputError(f"strengths must be numbers from evaluate_batch(), not {array.dtype.name}")
    _check_each(array, _core.WEAKEST[0], _core.WEAKEST[-1], _core.hand_category)
    return np.array(_core.CATEGORIES)[np.searchsorted(_core.WEAKEST, array, "right") - 1]


def row_error(row: SupportsInt, message: object) -> InputError:
    """An error about one row, in the form that the extension gives it."""
    error = InputError(f"row {row}: {message}")
    vars(error)["row"] = int(row)
    return error


def from_arrow(column: Any) -> CardColumn:
    """An Arrow column of anything that casts to text. A null is an empty cell."""
    import pyarrow as pa

    array = column.cast(pa.large_string())
    array = array.fill_null("") if array.null_count else array
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    if not len(array):
        return []
    _, offset_bytes, text = array.buffers()
    offsets = np.frombuffer(offset_bytes, np.int64)[array.offset :][: len(array) + 1]
    return offsets, bytes(memoryview(text or b"")[offsets[0] : offsets[-1]])


def _column_of_text(name: str, cards: Any) -> CardColumn | None:
    """A column that the extension can read without NumPy's making an object of each cell."""
    if isinstance(cards, list) and cards and isinstance(cards[0], str):
        return cards
    pa = sys.modules.get("pyarrow")
    if pa is None or not (hasattr(cards, "__arrow_c_stream__") or isinstance(cards, pa.Array)):
        return None
    if len(getattr(cards, "shape", ())) > 1:
        return None
    try:
        column = cards if isinstance(cards, pa.Array) else pa.chunked_array(cards)
    except (pa.ArrowException, TypeError):  # pandas lets a column hold anything
        return None
    if column.type not in (pa.string(), pa.large_string(), pa.string_view()):
        return None
    if column.null_count:
        with _naming(name):
            raise row_error(np.asarray(column.is_null()).argmax(), "a value is missing")
    return from_arrow(column)


def _as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    # The first test spares ordinary arrays the time that importing np.ma takes.
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise InputError(f"{name} has masked values: drop those rows first")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must have the same number of cards in every row") from error
    # A column of integers comes as floats if a value is missing from it.
    if array.dtype.kind == "f" and array.ndim and np.isnan(array).any():
        with _naming(name):
            raise row_error(np.argwhere(np.isnan(array))[0, 0], "a value is missing")
    return array


def _read(name: str, columns: list[Any], starting_hands: bool) -> CardArray:
    with _naming(name):
        numbers, counts, _ = _core.read_card_columns(columns, starting_hands=starting_hands)
        if len(counts) and counts.min() != counts.max():
            row = (counts != counts[0]).argmax()
            raise row_error(
                row,
                f"{counts[row]} cards, but {counts[0]} in row 0: a batch needs the same number in "
                "every row, so ask about each street apart",
            )
    return numbers


def _check_each(numbers: NDArray[Any], low: int, high: int, refuse: Any) -> None:
    """Have `refuse` word the error for the first number that is out of range."""
    if numbers.size and not low <= int(numbers.min()) <= int(numbers.max()) <= high:
        place = tuple(np.argwhere((numbers < low) | (numbers > high))[0])
        try:
            refuse(numbers[place].item())
        except InputError as error:
            raise row_error(place[0], error) from None


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{name}, {error}",)
        raise
