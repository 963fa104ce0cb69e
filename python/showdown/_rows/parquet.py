"""Rows as Parquet. PyArrow is an extra, so it is imported only here, and only when called."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import itemgetter
from typing import Any, BinaryIO

import msgspec

from showdown._errors import InputError
from showdown._extras import require
from showdown._rows.row import Row, RowMessage

ROWS_PER_GROUP = 5000
_ROWS_PER_CHUNK = 250

# Their fields differ by game and by stage, which a Parquet schema cannot. They are plain strings,
# because Hugging Face `datasets` 3 refuses a file that uses Parquet's own JSON type.
JSON_COLUMNS = ("observation", "options")


def write(file: BinaryIO, rows: Iterable[Row], actions: Sequence[str]) -> None:
    pa, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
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
        # A few rows at a time, because Arrow holds them in far less memory than Python does.
        chunks = iter(lambda: list(islice(stream, _ROWS_PER_CHUNK)), [])
        batches = (_as_batch(pa, chunk, schema) for chunk in chunks)
        while group := list(islice(batches, ROWS_PER_GROUP // _ROWS_PER_CHUNK)):
            writer.write_table(pa.Table.from_batches(group).unify_dictionaries())


def _as_batch(pa: Any, rows: Sequence[Any], schema: Any) -> Any:
    cells = zip(*map(itemgetter(*schema.names), rows), strict=True)
    columns: dict[str, Any] = dict(zip(schema.names, cells, strict=True))
    for name in JSON_COLUMNS:
        columns[name] = list(map(msgspec.json.encode, columns[name]))
    columns["messages"] = _messages_column(pa, columns["messages"])
    return pa.record_batch(columns, schema)


def _messages_column(pa: Any, conversations: Sequence[list[RowMessage]]) -> Any:
    """Holds each text once. The system prompt is most of a row, and is the same in nearly all."""
    messages = list(chain.from_iterable(conversations))
    places: dict[str, int] = {}
    indices = [places.setdefault(message["content"], len(places)) for message in messages]
    contents = pa.DictionaryArray.from_arrays(
        pa.array(indices, pa.int32()), pa.array(list(places), pa.string())
    )
    roles = pa.array([message["role"] for message in messages], pa.string())
    return pa.ListArray.from_arrays(
        pa.array(accumulate(map(len, conversations), initial=0), pa.int32()),
        pa.StructArray.from_arrays([roles, contents], ["role", "content"]),
    )


def read(file: BinaryIO) -> Iterator[tuple[str, Any]]:
    """Each row, with its place for error messages."""
    pa, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")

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
