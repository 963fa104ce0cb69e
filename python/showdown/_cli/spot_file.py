"""Reads a table of spots as people save it, and writes cells that a spreadsheet leaves alone."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from showdown._errors import InputError

MAX_TITLE_LINES = 100
_SEPARATORS = ",;\t|"
_HOLE_NAMES = {"hole", "holes", "holecards"}
_BOARD_NAMES = {"board", "boards", "boardcards", "community", "communitycards"}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*\d[\d.,]*([eE][+-]?\d+)?%?\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]
    hole: str
    board: str


class SpotFile:
    """The header is the first line with a hole column, and it tells the separator too."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._header_line, self._separator, header = self._find_header()
        self.columns = _without_empty_tail([name.strip() for name in header])
        self._hole = self._place(_HOLE_NAMES, "hole")
        self._board = self._place(_BOARD_NAMES, "board")

    @property
    def has_board(self) -> bool:
        return self._board is not None

    def __iter__(self) -> Iterator[Row]:
        reader = csv.reader(
            self._lines, delimiter=self._separator, skipinitialspace=True, strict=True
        )
        line = self._header_line + 1
        try:
            for cells in reader:
                if row := self._row(line, _without_empty_tail(cells)):
                    yield row
                line = self._header_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"line {line}: {error}; check its quotation marks") from None

    def _row(self, line: int, cells: list[str]) -> Row | None:
        if not cells or [cell.strip() for cell in cells] == self.columns:
            return None  # an empty row, or the header again where two files were joined
        if len(cells) > len(self.columns):
            raise InputError(
                f"line {line} has {len(cells)} cells under {len(self.columns)} column names; "
                f"name every column, and quote a cell that holds {self._separator!r}"
            )
        cells += [""] * (len(self.columns) - len(cells))
        hole, board = ("" if place is None else cells[place] for place in (self._hole, self._board))
        return Row(line, cells, hole, board)

    def _find_header(self) -> tuple[int, str, list[str]]:
        for number, line in enumerate(islice(self._lines, MAX_TITLE_LINES), start=1):
            for separator in _SEPARATORS:
                clipped = line[: csv.field_size_limit()]
                cells = next(csv.reader([clipped], delimiter=separator, skipinitialspace=True), [])
                if any(_bare(cell) in _HOLE_NAMES for cell in cells):
                    return number, separator, cells
        raise InputError(
            f"no header in the first {MAX_TITLE_LINES} lines: the table needs a column named hole, "
            "and one named board for flops and rivers"
        )

    def _place(self, names: set[str], what: str) -> int | None:
        places = [place for place, name in enumerate(self.columns) if _bare(name) in names]
        if len(places) > 1:
            raise InputError(f"line {self._header_line} has more than one {what} column")
        return places[0] if places else None


def as_text(cell: str) -> str:
    """Mark a cell that a spreadsheet would run as a formula. Numbers stay numbers."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def distinct(names: Iterable[str]) -> list[str]:
    """Column names with a number after each repeat, so that no column hides another."""
    taken: dict[str, None] = {}
    for name in names:
        free, copy = name, 1
        while free in taken:
            free = f"{name}_{(copy := copy + 1)}"
        taken[free] = None
    return list(taken)


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _without_empty_tail(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells
