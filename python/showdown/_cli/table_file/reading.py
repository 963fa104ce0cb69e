"""Reads CSV, JSON Lines, a JSON array, Parquet or a workbook."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.csv
from pydantic_core import from_json
from python_calamine import CalamineError, CalamineWorkbook

from showdown import _core
from showdown._base.errors import InputError
from showdown._cli.table_file.rows import Rows, from_dicts, text_array

FindHeader = Callable[[list[list[str]]], int | None]
"""Given the first rows of a sheet or a CSV file, says which of them names the columns."""

_TITLE_ROWS = 100
_BLOCK_SIZE = 1 << 20
_REMARK = re.compile(r"^(```|#|//).*", re.MULTILINE)  # no line of JSON starts so


def read_table(
    path: Path, find_header: FindHeader, encoding: str | None, sheet: str | None
) -> Iterator[Rows]:
    """The content tells the format. A file in which no header is found gives nothing."""
    try:
        source: Any = sys.stdin.buffer if str(path) == "-" else path.open("rb")
        with io.BufferedReader(source, _BLOCK_SIZE) as file:
            if file.peek().startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                yield from _read_workbook(file.read(), find_header, sheet)
            elif file.peek().startswith(b"PAR1"):
                yield from _read_parquet(file)
            else:
                encoding = encoding or _core.text_encoding(file.peek())
                yield from _read_text(io.TextIOWrapper(file, encoding, newline=""), find_header)
    except (LookupError, UnicodeError):
        raise InputError(
            f"it is not {encoding} text: give its --encoding, such as cp1252 or utf-16-le"
        ) from None
    except (OSError, CalamineError, pa.ArrowException, csv.Error) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None


def _read_text(file: TextIO, find_header: FindHeader) -> Iterator[Rows]:
    blocks = iter(lambda: file.read(_BLOCK_SIZE) + file.readline(), "")
    start = io.StringIO(next(blocks, "").removeprefix("\ufeff"), newline="")
    if "\0" in start.getvalue():  # as in UTF-16 without its mark, which is valid UTF-8
        raise UnicodeError
    bare = (_REMARK.sub("", block) for block in chain([start.getvalue()], blocks))
    if re.match(r"\s*\[\s*[{\]]", top := next(bare)):
        yield _read_json_array(top + "".join(bare))
    elif re.match(r"\s*{", top):
        yield from _read_json_lines(chain([top], bare))
    elif header := _csv_header(list(islice(start, _TITLE_ROWS)), find_header):
        names, line, separator = header
        start.seek(0)
        for block in chain(["".join(islice(start, line, None))], blocks):
            rows, line = _csv_rows(block, file, names, line, separator)
            yield rows


def _csv_header(top: list[str], find_header: FindHeader) -> tuple[list[str], int, str] | None:
    """The names, the line on which they end, and the separator that gives the most of them."""
    found = []
    for separator in ",;\t|":
        reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
        rows = [(row, reader.line_num) for row in reader]
        if (header := find_header([row for row, _ in rows])) is not None:
            found.append((_names([row for row, _ in rows[header:]]), rows[header][1], separator))
    return max(found, key=lambda each: len(each[0]), default=None)


def _csv_rows(
    block: str, rest: TextIO, names: list[str], line: int, separator: str
) -> tuple[Rows, int]:
    """The rows that start in a block which follows `line`, and the line on which they end."""
    places, data, quotes = list(map(str, range(len(names)))), block.encode(), block.count('"')
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=places, use_threads=False, block_size=1 << 30),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string())),
        )
        if not quotes or (quotes % 2 == 0 and len(table) == len(data.splitlines())):
            columns, end = [column.combine_chunks() for column in table.columns], line + len(table)
            return Rows(names, columns, range(line + 1, end + 1)), end
    # PyArrow takes no short row, and cannot say on which line a row of several lines starts.
    lines, rows, starts = list(io.StringIO(block, newline="")), [], [line + 1]
    csv.field_size_limit(_BLOCK_SIZE)
    reader = csv.reader(chain(lines, rest), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        while reader.line_num < len(lines):
            rows.append(next(reader))
            starts.append(line + reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"line {starts[-1]}: {error}; check its quotation marks") from None
    return _text_rows(names, rows, starts[:-1], "line"), line + reader.line_num


def _names(rows: list[list[str]]) -> list[str]:
    """The first row's cells, without the empty columns that a spreadsheet leaves at the right."""
    width = max(place for row in rows for place, cell in enumerate(row, 1) if cell.strip())
    return [name.strip() for name in rows[0][:width]]


def _text_rows(names: list[str], rows: list[list[str]], lines: list[int], unit: str) -> Rows:
    width = len(names)
    for line, row in zip(lines, rows, strict=True):
        if "".join(row[width:]).strip():
            raise InputError(f"{unit} {line} has {len(row)} cells under {width} column names")
        row += [""] * (width - len(row))
    return Rows(names, [text_array([row[i] for row in rows]) for i in range(width)], lines, unit)


def _read_workbook(data: bytes, find_header: FindHeader, name: str | None) -> list[Rows]:
    workbook, tables = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for sheet in [name] if name else workbook.sheet_names:
        cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        # A workbook stores 12 as 12.0.
        rows = [[c if type(c) is str else str(c).removesuffix(".0") for c in row] for row in cells]
        if (header := find_header(rows[:_TITLE_ROWS])) is not None:
            lines = list(range(header + 2, len(rows) + 1))
            tables[sheet] = _text_rows(_names(rows[header:]), rows[header + 1 :], lines, "row")
    if len(tables) > 1:
        raise InputError(f"the sheets {list(tables)} each hold a table: choose one with --sheet")
    return list(tables.values())


def _read_json_array(text: str) -> Rows:
    try:
        items = from_json(text)
    except ValueError as error:
        raise InputError(f"it is not JSON: {error}") from None
    return _json_rows(dict(enumerate(items, 1)), [], "item")


def _read_json_lines(blocks: Iterable[str]) -> Iterator[Rows]:
    rows, line = Rows([], []), 0
    for block in blocks:
        items = {}
        for text in io.StringIO(block, newline=""):
            line += 1
            try:
                if text := text.strip("\ufeff \t\r\n"):
                    items[line] = from_json(text, cache_strings="keys")
            except ValueError as error:
                raise InputError(f"line {line} is not JSON: {error}") from None
        if items:
            yield (rows := _json_rows(items, rows.names, "line"))


def _json_rows(items: dict[int, Any], names: list[str], unit: str) -> Rows:
    for place, item in items.items():
        if not isinstance(item, dict):
            raise InputError(f"{unit} {place} must be one JSON object")
    rows = from_dicts(objects := list(items.values()), names)
    return rows._replace(lines=list(items), unit=unit, objects=objects, first_added=len(rows.names))


def _read_parquet(file: Any) -> Iterator[Rows]:
    from pyarrow import parquet

    if not file.seekable():
        raise InputError("Parquet cannot be read from a pipe: give the file's name")
    table, first = parquet.ParquetFile(file, pre_buffer=False), 1
    for batch in table.iter_batches(use_threads=False):
        yield Rows(batch.schema.names, batch.columns, range(first, first + len(batch)), "row")
        first += len(batch)
    if first == 1:
        yield Rows(table.schema_arrow.names, [pa.nulls(0, t) for t in table.schema_arrow.types])
