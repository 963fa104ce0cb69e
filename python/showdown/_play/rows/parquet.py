"""Rows as Parquet. PyArrow is slow to import, so that waits until it is needed."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec

from showdown._base.errors import InputError
from showdown._play.rows.row import Row

ROWS_PER_GROUP = 5000

# These are stored as JSON, because a Parquet schema is fixed and their fields vary. They are plain
# strings, because Hugging Face `datasets` 3 refuses a file that uses Parquet's own JSON type.
JSON_COLUMNS = ("observation", "options")


def write(file: BinaryIO, rows: Iterable[Row], actions: Sequence[str]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    text, number = pa.string(), pa.float64()
    schema = pa.schema(
        {
            "game": text,
            "id": text,
            "stage": text,
            "messages": pa.list_(pa.struct({"role": text, "content": text})),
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
    ) as writer:
        while group := [_as_columns(row) for row in islice(stream, ROWS_PER_GROUP)]:
            writer.write_table(pa.Table.from_pylist(group, schema))


def _as_columns(row: Any) -> Any:
    return row | {name: msgspec.json.encode(row[name]) for name in JSON_COLUMNS}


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
