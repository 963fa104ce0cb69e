"""Writes CSV, JSON Lines, a JSON array or Parquet. A file is written whole or not at all."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from showdown._base.errors import InputError
from showdown._base.files import atomic_write, refuse_run_file
from showdown._cli import terminal
from showdown._cli.table_file.rows import Rows, as_values, from_dicts, text_array

_JSON = msgspec.json.Encoder(enc_hook=str)
_FORMULA = r"^([\t\r]|[\s\p{Z}]*[-=+@])"
_NUMBER_OR_DASH = r"^ *([-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?%?|-) *$"


def write_table(out: Path, rows: Iterable[dict[str, Any]]) -> None:
    """The name of `out` picks the format. In CSV, no text is left that a spreadsheet would run."""
    write_batches(out, out.suffix.lower(), [from_dicts(list(rows))])


def check_table_name(out: Path) -> None:
    if out.suffix.lower() not in _WRITERS:
        raise InputError(f"cannot write {out}: its name must end in one of {', '.join(_WRITERS)}")


def write_batches(out: Path | None, suffix: str, batches: Iterable[Rows]) -> None:
    """Without `out`, standard output gets each batch as it comes."""
    if out:
        check_table_name(out)
        refuse_run_file(out)
    with atomic_write(out) if out else nullcontext(_StandardOutput()) as file:
        _WRITERS[suffix](file, batches)


class _StandardOutput:
    def write(self, data: bytes) -> None:
        shown = terminal.printable(str(data, "utf-8")).encode() if sys.stdout.isatty() else data
        sys.stdout.buffer.write(shown)
        sys.stdout.buffer.flush()


def _write_json_lines(file: Any, batches: Iterable[Rows]) -> None:
    for rows in batches:
        file.write(b"\n".join([*_json_objects(rows), b""]))


def _write_json(file: Any, batches: Iterable[Rows]) -> None:
    lead = b"[\n"
    for objects in filter(None, map(_json_objects, batches)):
        file.write(lead + b",\n".join(objects))
        lead = b",\n"
    file.write(b"[]\n" if lead == b"[\n" else b"\n]\n")


def _json_objects(rows: Rows) -> list[bytes]:
    """Encodes a column at a time, which is several times as fast as making a dict for each row."""
    members, columns = [], []
    if rows.objects:
        members.append(b"%b")
        columns.append([text[1:-1] for text in _JSON.encode_lines(rows.objects).splitlines()])
    for name, column in [*zip(rows.names, rows.columns, strict=True)][rows.first_added :]:
        members.append(_JSON.encode(name).replace(b"%", b"%%") + b":%b")
        columns.append(_JSON.encode_lines(as_values(column)).splitlines())
    template = b"{" + b",".join(members) + b"}"
    return [template % row for row in zip(*columns, strict=True)]


def _write_csv(file: Any, batches: Iterable[Rows], separator: str = ",") -> None:
    def write(columns: list[pa.Array], quoting: str = "none") -> None:
        table = pa.table(list(map(_csv_cells, columns)), [""] * len(columns))
        options = {"include_header": False, "delimiter": separator, "quoting_style": quoting}
        text = pa.BufferOutputStream()
        try:
            pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(**options, batch_size=4096))
        except pa.ArrowInvalid:  # a cell needs quotes, and PyArrow quotes all text or none
            write(columns, "needed")
        else:
            file.write(text.getvalue())

    # Writing takes as long as all the rest, so a thread does it while the next batch is made.
    with ThreadPoolExecutor(1) as thread:
        last = None
        for rows in _with_fixed_columns(batches):
            (last or thread.submit(write, [text_array([name]) for name in rows.names])).result()
            last = thread.submit(write, rows.columns)
        if last:
            last.result()


def _csv_cells(column: pa.Array) -> pa.Array:
    if column.null_count == len(column):
        return pa.nulls(len(column))
    if isinstance(column, pa.DoubleArray):
        # Printing a number is slow, and many repeat. Arrow would print -2.0 as an integer.
        numbers = column.dictionary_encode()
        texts = pc.replace_substring_regex(numbers.dictionary.cast("string"), r"^-?\d+$", r"\0.0")
        return texts.take(numbers.indices)
    try:
        texts = column.cast("string")
    except pa.ArrowException:  # lists, structs and bytes
        texts = text_array(as_values(column))
    if not any(map(bytes(texts.buffers()[2] or b"").__contains__, b"-=+@\t\r")):
        return texts
    # An apostrophe keeps a spreadsheet from running the text as a formula.
    matches = (pc.match_substring_regex(texts, each) for each in (_FORMULA, _NUMBER_OR_DASH))
    return pc.if_else(pc.and_not(*matches), pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def _write_parquet(file: Any, batches: Iterable[Rows]) -> None:
    from pyarrow import parquet

    with ExitStack() as stack:
        writer = None
        for rows in _with_fixed_columns(batches):
            try:
                # JSON has no types but those of its values, so the first batch's serve for all.
                columns = [c.cast("string") if c.type == pa.null() else c for c in rows.columns]
                table = pa.table(columns, rows.names)
                writer = writer or stack.enter_context(parquet.ParquetWriter(file, table.schema))
                writer.write_table(table.cast(writer.schema))
            except pa.ArrowException as error:
                raise InputError(f"Parquet cannot hold a column ({error}): write JSON") from None


def _with_fixed_columns(batches: Iterable[Rows]) -> Iterator[Rows]:
    names: list[str] = []
    for rows in batches:
        names = names or rows.names
        for name in (name for name in rows.names if name not in names):
            raise InputError(f"the key {name!r} comes too late: put it in the first row too")
        yield rows


_WRITERS: dict[str, Any] = {
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, separator="\t"),
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".json": _write_json,
    ".parquet": _write_parquet,
}
