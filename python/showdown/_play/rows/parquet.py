"""Rows as Parquet. PyArrow is slow to import, so that waits until it is needed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import itemgetter
from typing import Any, BinaryIO

import msgspec

from showdown._base.errors import InputError
from showdown._play.rows.row import Row, RowMessage

ROWS_PER_GROUP = 5000
_ROWS_PER_CHUNK = 50

# Their fields differ by game and by stage, which a Parquet schema cannot. They are plain strings,
# because Hugging Face `datasets` 3 refuses a file that uses Parquet's own JSON type.
JSON_COLUMNS = ("observation", "options")


def write(file: BinaryIO, rows: Iterable[Row], actions: Sequence[str]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    text, number = pa.string(), pa.float64()
    shared_text = pa.dictionary(pa.int32(), text)
    schema = pa.schema(
        {
            "game": text,
            "id": text,
            "stage": text,
            "messages": pa.list_(pa.struct({"role": text, "content": shared_text})),
            "observation": text,
            "legal_actions": pa.list_(text),
            "fallback": text,
            "values": pa.struct(dict.fromkeys(actions, number)),
            "best_actions": pa.list_(text),
            "margin": number,
            "standard_error": number,
            "options": text,
        }
    )
    stream: Iterator[Any] = iter(rows)
    first = list(islice(stream, 1))
    if first and "weight" in first[0]:
        schema = schema.append(pa.field("weight", number))
    if first and "beliefs" in first[0]:
        beliefs = pa.struct(dict.fromkeys(first[0]["beliefs"], number))
        schema = schema.append(pa.field("beliefs", beliefs))
    stream = chain(first, stream)
    with parquet.ParquetWriter(
        file,
        schema,
        compression="zstd",
        # Room for all of a group's messages, so that the system prompt is stored once in it.
        dictionary_pagesize_limit=2**26,
        # The writer holds statistics until it closes, and the messages' would be whole prompts.
        write_statistics=["stage", "margin"],
        store_schema=False,  # so that readers get `shared_text` as plain text
    ) as writer:
        while group := _row_group(pa, islice(stream, ROWS_PER_GROUP), schema):
            writer.write_table(group)


def _row_group(pa: Any, rows: Iterator[Any], schema: Any) -> Any:
    columns: dict[str, list[Any]] = {name: [] for name in schema.names if name != "messages"}
    messages = _Messages()
    # A few rows at a time, so that each is taken apart and freed while it is in the CPU's cache.
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        messages.extend([row["messages"] for row in chunk])
        for name, column in columns.items():
            cells = map(itemgetter(name), chunk)
            column += map(msgspec.json.encode, cells) if name in JSON_COLUMNS else cells
    return pa.table(columns | {"messages": messages.column(pa)}, schema)


class _Messages:
    """Holds each text once. The system prompt is most of a row, and is the same in nearly all."""

    def __init__(self) -> None:
        self._counts: list[int] = []
        self._roles: list[str] = []
        self._contents: list[int] = []
        self._numbers: dict[str, int] = {}

    def extend(self, conversations: list[list[RowMessage]]) -> None:
        messages, numbers = list(chain.from_iterable(conversations)), self._numbers
        self._counts += map(len, conversations)
        self._roles += [message["role"] for message in messages]
        self._contents += [numbers.setdefault(each["content"], len(numbers)) for each in messages]

    def column(self, pa: Any) -> Any:
        texts = pa.array(list(self._numbers), pa.string())
        contents = pa.DictionaryArray.from_arrays(pa.array(self._contents, pa.int32()), texts)
        roles = pa.array(self._roles, pa.string())
        return pa.ListArray.from_arrays(
            pa.array(accumulate(self._counts, initial=0), pa.int32()),
            pa.StructArray.from_arrays([roles, contents], ["role", "content"]),
        )


def row_count(file: BinaryIO) -> int:
    from pyarrow import parquet

    return int(parquet.read_metadata(file).num_rows)


def read(file: BinaryIO) -> Iterator[tuple[str, Any]]:
    """Each row, with its place for error messages."""
    import pyarrow as pa
    from pyarrow import parquet

    def decoded(value: Any, kind: Any) -> Any:
        # Hugging Face saves any object whose fields vary as JSON, at whatever depth it finds one.
        if isinstance(value, str) and isinstance(kind, pa.JsonType):
            return json.loads(value)
        if isinstance(value, dict):
            return {name: decoded(item, kind.field(name).type) for name, item in value.items()}
        return value

    try:
        batches = parquet.ParquetFile(file, pre_buffer=False).iter_batches(batch_size=1000)
        rows = (decoded(row, batch.schema) for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"row {number}", row
    except pa.ArrowException as error:
        raise InputError(f"not a whole Parquet file ({error})") from None
