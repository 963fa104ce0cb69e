"""Writes valued chunks as CSV, JSON Lines, Parquet or one JSON array, after the user's columns."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.extras import require
from showdown._base.files import atomic_write
from showdown._cli import terminal
from showdown._cli.spot_file.columns import distinct
from showdown._cli.spot_file.readers import Chunk, JsonChunk, to_arrow
from showdown._cli.spot_file.values import Valued


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._names: list[str] | None = None

    def write(self, chunk: Chunk, valued: Valued) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Called after the last chunk, unless there was an error."""

    def close(self) -> None:
        """Called in any case."""

    def _is_first(self, chunk: Chunk) -> bool:
        """For the formats whose columns are fixed by their start."""
        first, self._names = self._names is None, self._names or chunk.names
        if new := chunk.names[len(self._names) :]:
            raise InputError(
                f"the key {new[0]!r} first comes after line {chunk.lines[0] - 1}, when the columns "
                "have been written: put it in the first row too, or write JSON Lines"
            )
        return first


class CsvWriter(Writer):
    separator = ","

    def write(self, chunk: Chunk, valued: Valued) -> None:
        if self._is_first(chunk):
            self._write_rows([_core.Texts([name]) for name in _all_names(chunk, valued)], 1)
        given = [chunk.texts(place) for place in range(len(chunk.names))]
        self._write_rows([*given, *_added_columns(valued, " ".join)], len(chunk.lines))

    def _write_rows(self, columns: list[_core.Texts | NDArray[np.float64]], rows: int) -> None:
        if self._file.isatty():
            columns = [
                _core.Texts(list(map(terminal.printable, column.to_list())))
                if isinstance(column, _core.Texts)
                else column
                for column in columns
            ]
        self._file.write(_core.csv_rows(columns, rows, ord(self.separator)))


class TsvWriter(CsvWriter):
    separator = "\t"


class JsonLinesWriter(Writer):
    def write(self, chunk: Chunk, valued: Valued) -> None:
        keys = [f", {json.dumps(name)}: " for name in _all_names(chunk, valued)]
        given = len(chunk.names)
        if (members := chunk.json_members()) is None:
            columns, keys[0] = list(map(chunk.texts, range(given))), "{" + keys[0][2:]
        else:
            columns, keys[:given] = [members], ["{"]
        is_json = [members is not None, *[False] * (len(keys) - 2), True]
        added = _added_columns(valued, json.dumps)
        text = _core.json_rows([*columns, *added], len(chunk.lines), keys, is_json)
        if self._file.isatty():
            text = "\n".join(map(terminal.printable, text.decode().split("\n"))).encode()
        self._file.write(text)


class ParquetWriter(Writer):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self._pa = require("pyarrow", "parquet")
        self._writer: Any = None

    def write(self, chunk: Chunk, valued: Valued) -> None:
        pa, is_first = self._pa, self._is_first(chunk)
        added = [
            to_arrow(column) if isinstance(column, _core.Texts) else self._numbers(column)
            for column in _added_columns(valued, " ".join)
        ]
        given = [self._column(chunk, place) for place in range(len(chunk.names))]
        table = pa.table([*given, *added], _all_names(chunk, valued))
        if is_first:
            parquet = require("pyarrow.parquet", "parquet")
            self._writer = parquet.ParquetWriter(self._file, table.schema)
        if len(table):
            self._writer.write_table(table)

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _numbers(self, column: NDArray[np.float64]) -> Any:
        # Not `pyarrow.array`, which imports pandas if it is installed.
        pa, valid = self._pa, np.packbits(~np.isnan(column), bitorder="little")
        buffers = [pa.py_buffer(valid), pa.py_buffer(column)]
        return pa.Array.from_buffers(pa.float64(), len(column), buffers)

    def _column(self, chunk: Chunk, place: int) -> Any:
        """JSON has no types but those of its values, so the first chunk's must serve for all."""
        try:
            column = chunk.arrow(place)
            if self._writer:
                return column.cast(self._writer.schema.field(place).type)
            return column.cast(self._pa.string()) if column.type == self._pa.null() else column
        except (self._pa.ArrowException, OverflowError, UnicodeError) as error:
            raise InputError(
                f"the column {chunk.names[place]!r} has no one type that Parquet can hold "
                f"({error}): write CSV or JSON Lines"
            ) from None


class JsonArrayWriter(Writer):
    """Each row as `showdown ev --json` gives a spot, with its line and its own columns."""

    _lead = "["

    def write(self, chunk: Chunk, valued: Valued) -> None:
        names, deck = distinct(chunk.names), _core.card_names(range(52))
        given = zip(*map(chunk.values, range(len(names))), strict=True)
        for row, cells in enumerate(given):
            hole, board, dealer, dead = (
                [deck[card] for card in kind.numbers[row, : kind.counts[row]].tolist()]
                for kind in valued.cards
            )
            street, best_actions = valued.verdicts[valued.verdict_of_row[row]]
            values = {action: float(column[row]) for action, column in valued.values.items()}
            # The check is shared by two streets, and comes last on both.
            legal = sorted(values, key="check".__eq__)
            spot = {
                "line": int(chunk.lines[row]),
                "hole": hole,
                "board": board,
                **{key: cards for key, cards in (("dealer", dealer), ("dead", dead)) if cards},
                "street": street,
                "values": {name: values[name] for name in legal if not np.isnan(values[name])},
                "best_actions": best_actions,
                "columns": dict(zip(names, cells, strict=True)),
            }
            self._file.write(f"{self._lead}\n{json.dumps(spot, default=str)}".encode())
            self._lead = ","

    def finish(self) -> None:
        self._file.write(b"[]\n" if self._lead == "[" else b"\n]\n")


_BY_SUFFIX: dict[str, type[Writer]] = {
    ".csv": CsvWriter,
    ".tsv": TsvWriter,
    ".jsonl": JsonLinesWriter,
    ".ndjson": JsonLinesWriter,
    ".parquet": ParquetWriter,
    ".json": JsonArrayWriter,
}


@contextmanager
def open_writer(out: Path | None, as_json: bool) -> Iterator[Callable[[Chunk, Valued], None]]:
    """A file is written whole or not at all. Standard output gets each chunk as it is valued."""
    kind: type[Writer] | None = JsonArrayWriter if as_json else None
    if out is not None and not as_json:
        kind = _BY_SUFFIX.get(out.suffix.lower())
        if kind is None:
            raise InputError(f"--out must end in one of {', '.join(_BY_SUFFIX)}, not {out.name!r}")
    with ExitStack() as stack:
        file = sys.stdout.buffer if out is None else stack.enter_context(atomic_write(out))
        writers: list[Writer] = []

        def write(chunk: Chunk, valued: Valued) -> None:
            if not writers:
                like_input = JsonLinesWriter if isinstance(chunk, JsonChunk) else CsvWriter
                writers.append((kind or like_input)(file))
                stack.callback(writers[0].close)
            writers[0].write(chunk, valued)
            file.flush()

        yield write
        writers[0].finish()
        file.flush()


def _all_names(chunk: Chunk, valued: Valued) -> list[str]:
    return distinct([*chunk.names, "street", *valued.values, "best_actions"])


def _added_columns(
    valued: Valued, show_actions: Callable[[list[str]], str]
) -> list[_core.Texts | NDArray[np.float64]]:
    streets = _core.Texts([street for street, _ in valued.verdicts])
    best = _core.Texts([show_actions(actions) for _, actions in valued.verdicts])
    rows = valued.verdict_of_row
    return [streets.take(rows), *valued.values.values(), best.take(rows)]
