"""Reads CSV, JSON Lines and Parquet as chunks of rows."""

from __future__ import annotations

import codecs
import csv
import io
import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cache
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.extras import require
from showdown._cli.spot_file.columns import is_header
from showdown._engine.card_arrays import from_arrow

MAX_TITLE_LINES = 100
MAX_LINE_CHARS = 1 << 20
_SEPARATORS = ",;\t|"
_CHUNK_BYTES = 1 << 20
_CHUNK_ROWS = 1 << 16


class Chunk(ABC):
    """Some rows of a table. A column keeps its place from one chunk to the next."""

    unit = "line"
    """What `lines` counts."""

    def __init__(self, names: list[str], lines: Sequence[int] | NDArray[np.uintp]) -> None:
        self.names, self.lines = names, lines

    @abstractmethod
    def texts(self, place: int) -> _core.Texts:
        """A column as CSV shows it."""

    @abstractmethod
    def values(self, place: int) -> list[Any]:
        """A column as Python objects."""

    def cards(self, place: int) -> _core.Texts | list[Any]:
        """A column as the extension reads cards. A null holds none."""
        return self.texts(place)

    def sample(self, place: int, count: int) -> Sequence[object]:
        """The first cells of a column that are not empty."""
        cells = self.cards(place)
        if isinstance(cells, _core.Texts):
            return cells.sample(count)
        return list(islice((cell for cell in cells if cell not in ("", [])), count))

    def arrow(self, place: int) -> Any:
        """A column as an Arrow array."""
        return to_arrow(self.texts(place))

    def json_members(self) -> _core.Texts | None:
        """Each row as the inside of a JSON object, unless all its cells are text."""
        return None


class CsvChunk(Chunk):
    def __init__(
        self, names: list[str], columns: list[_core.Texts], lines: NDArray[np.uintp]
    ) -> None:
        super().__init__(names, lines)
        self._columns = columns

    def texts(self, place: int) -> _core.Texts:
        return self._columns[place]

    def values(self, place: int) -> list[Any]:
        return self._columns[place].to_list()


class JsonChunk(Chunk):
    def __init__(
        self, names: list[str], lines: Sequence[int], texts: list[str], rows: list[dict[str, Any]]
    ) -> None:
        super().__init__(names, lines)
        self._texts, self._rows = texts, rows

    def texts(self, place: int) -> _core.Texts:
        return _as_texts(self.values(place))

    def values(self, place: int) -> list[Any]:
        return list(map(dict.get, self._rows, repeat(self.names[place])))

    def cards(self, place: int) -> list[Any]:
        return _without_nulls(self.values(place))

    def arrow(self, place: int) -> Any:
        return _pyarrow().array(self.values(place))

    def json_members(self) -> _core.Texts:
        # The user's own text, so that no number is rounded on its way through.
        return _core.Texts([text[1:-1] for text in self._texts])


class ParquetChunk(Chunk):
    unit = "row"

    def __init__(self, batch: Any, first_row: int) -> None:
        super().__init__(batch.schema.names, range(first_row, first_row + batch.num_rows))
        self._batch = batch

    def texts(self, place: int) -> _core.Texts:
        try:
            return from_arrow(self.arrow(place))
        except _pyarrow().ArrowException:  # lists, structs and bytes
            return _as_texts(self.values(place))

    def values(self, place: int) -> list[Any]:
        return cast(list[Any], self.arrow(place).to_pylist())

    def cards(self, place: int) -> _core.Texts | list[Any]:
        pa, kind = _pyarrow(), self.arrow(place).type
        if pa.types.is_nested(kind) or pa.types.is_integer(kind):
            return _without_nulls(self.values(place))
        return self.texts(place)

    def sample(self, place: int, count: int) -> Sequence[object]:
        cells = self.arrow(place).drop_null()
        if _pyarrow().types.is_primitive(cells.type):
            return [0] * min(len(cells), count)  # numbers and dates
        return super().sample(place, count)

    def arrow(self, place: int) -> Any:
        return self._batch.column(place)

    def json_members(self) -> _core.Texts:
        return _core.Texts([json.dumps(row, default=str)[1:-1] for row in self._batch.to_pylist()])


def read_chunks(path: Path, encoding: str) -> Iterator[Chunk]:
    """At least one chunk, which has no rows if the table has none. The content tells the format."""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        "".encode(encoding)  # refuses codecs such as base64
        opened = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except LookupError:
        raise InputError(f"unknown --encoding {encoding!r}") from None
    with opened as file:
        # read1 gives what a pipe has, without waiting for more.
        blocks = iter(lambda: cast(io.BufferedIOBase, file).read1(_CHUNK_BYTES), b"")
        first = next(blocks, b"")
        if first.startswith(b"PAR1"):
            yield from _read_parquet(path)
            return
        try:
            pieces = (decoder.decode(block, not block) for block in chain([first], blocks, [b""]))
            start = next((piece for piece in pieces if piece), "")
            is_json = start.lstrip().startswith("{") or path.suffix in (".jsonl", ".ndjson")
            yield from (_read_json_lines if is_json else _read_csv)(chain([start], pieces))
        except UnicodeError:
            raise InputError(
                f"it is not {encoding.removesuffix('-sig')} text: save it as CSV UTF-8, or give "
                "--encoding, such as cp1252 or utf-16"
            ) from None


def _read_csv(pieces: Iterator[str]) -> Iterator[Chunk]:
    number, separator, names, rest = _find_header(pieces)
    reader = _core.CsvReader(separator, names, number + 1)
    for piece in chain([rest], pieces):
        yield CsvChunk(names, *reader.feed(piece, False))
    yield CsvChunk(names, *reader.feed("", True))


def _find_header(pieces: Iterator[str]) -> tuple[int, str, list[str], str]:
    """The header's line, its separator, its names, and the text read past it.

    The header is the first line with a hole column. Failing that, names such as `hand` will do.
    """
    text = ""
    for piece in chain(pieces, [None]):
        text += piece or ""
        lines = list(islice(io.StringIO(text, newline=""), MAX_TITLE_LINES + 1))
        is_all = piece is None or len(lines) > MAX_TITLE_LINES or len(text) > MAX_LINE_CHARS
        # The last line may go on in the next piece.
        whole = lines[:MAX_TITLE_LINES] if is_all or text.endswith("\n") else lines[:-1]
        for surely in (True, False)[: 1 + is_all]:
            for number, line in enumerate(whole, start=1):
                for separator in _SEPARATORS:
                    clipped = [line[: csv.field_size_limit()]]
                    cells = next(
                        csv.reader(clipped, delimiter=separator, skipinitialspace=True), []
                    )
                    if is_header(cells, surely=surely):
                        names = [cell.strip() for cell in cells]
                        while not names[-1]:
                            names.pop()
                        return number, separator, names, text[sum(map(len, lines[:number])) :]
        if is_all:
            break
    raise InputError(
        f"no header in the first {MAX_TITLE_LINES} lines: the table needs a column named hole, "
        "and one named board for flops and rivers. It may be CSV, JSON Lines or Parquet"
    )


def _read_json_lines(pieces: Iterator[str]) -> Iterator[Chunk]:
    names: dict[str, None] = {}
    pending, first_line = "", 1
    for piece in chain(pieces, ["\n"]):
        *lines, pending = (pending + piece).split("\n")
        texts = list(map(str.strip, lines))
        numbers: Sequence[int] = range(first_line, first_line + len(lines))
        first_line += len(lines)
        if not all(texts):
            numbers = [number for number, text in zip(numbers, texts, strict=True) if text]
            texts = list(filter(None, texts))
        if rows := _parse_objects(texts, numbers):
            if set().union(*rows) - names.keys():
                names.update(dict.fromkeys(chain.from_iterable(rows)))
            yield JsonChunk(list(names), numbers, texts, rows)
        if len(pending) > MAX_LINE_CHARS:
            raise InputError(f"line {first_line} is over {MAX_LINE_CHARS:,} characters long")
    if not names:
        raise InputError("it has no rows")


def _parse_objects(texts: list[str], numbers: Sequence[int]) -> list[dict[str, Any]]:
    with suppress(ValueError, RecursionError):
        return list(map(msgspec.json.Decoder(dict).decode, texts))
    # Slower, but it names the bad line, and it reads the NaN that Python's json writes.
    rows = []
    for text, number in zip(texts, numbers, strict=True):
        try:
            rows.append(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"line {number} is not JSON ({getattr(error, 'msg', error)}): JSON Lines has one "
                "whole object on each line"
            ) from None
        if not isinstance(rows[-1], dict):
            raise InputError(f"line {number} must be one JSON object: JSON Lines has one on each")
    return rows


def _read_parquet(path: Path) -> Iterator[Chunk]:
    if str(path) == "-":
        raise InputError("Parquet cannot be read from a pipe: give the file's name")
    pa, parquet = _pyarrow(), require("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path) as file:
            first_row = 1
            for batch in file.iter_batches(_CHUNK_ROWS):
                yield ParquetChunk(batch, first_row)
                first_row += batch.num_rows
            if first_row == 1:
                yield ParquetChunk(pa.RecordBatch.from_pylist([], file.schema_arrow), 1)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read it as Parquet: {error}") from None


def to_arrow(texts: _core.Texts) -> Any:
    pa = _pyarrow()
    array = pa.LargeStringArray.from_buffers(len(texts), *map(pa.py_buffer, texts.to_arrow()))
    return array.cast(pa.string())


@cache
def _pyarrow() -> Any:
    return require("pyarrow", "parquet")


def _without_nulls(cells: list[Any]) -> list[Any]:
    return ["" if cell is None else cell for cell in cells]


def _as_texts(cells: list[Any]) -> _core.Texts:
    return _core.Texts(
        [
            cell if isinstance(cell, str) else json.dumps(cell, default=str, ensure_ascii=False)
            for cell in _without_nulls(cells)
        ]
    )
