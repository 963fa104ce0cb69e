"""Some rows of a table, as Arrow's columns and as Python's values."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class Rows(NamedTuple):
    names: list[str]
    columns: list[pa.Array]
    lines: Sequence[int] = ()  # where each row is in its file
    unit: str = "line"  # what `lines` counts
    objects: Sequence[dict[str, Any]] = ()  # JSON's own rows, whose types a column may lose
    first_added: int = 0  # the columns from here on are not in `objects`

    def with_columns(self, added: dict[str, pa.Array]) -> "Rows":
        """A name that is taken gets a number, so that no column hides another."""
        names: list[str] = []
        for name in [*self.names, *added]:
            choices = (f"{name}_{copy}" if copy > 1 else name for copy in range(1, len(names) + 2))
            names.append(next(choice for choice in choices if choice not in names))
        return self._replace(names=names, columns=[*self.columns, *added.values()])

    def as_dicts(self) -> Sequence[dict[str, Any]]:
        cells = zip(*map(as_values, self.columns), strict=True)
        return [dict(zip(self.names, row, strict=True)) for row in cells]


def from_dicts(objects: Sequence[dict[str, Any]], earlier_names: Sequence[str] = ()) -> Rows:
    def column(values: list[Any]) -> pa.Array:
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError, UnicodeError):  # no one type holds them all
            return text_array(values)

    names = list(dict.fromkeys(chain(earlier_names, *objects)))
    return Rows(names, [column([row.get(name) for row in objects]) for name in names])


# `pyarrow.array` would do for these two, but it imports pandas wherever that is installed, which
# takes as long as copying a million rows.
def number_array(numbers: NDArray[Any]) -> pa.Array:
    """NaN becomes null."""
    buffers = map(pa.py_buffer, (np.packbits(~np.isnan(numbers), bitorder="little"), numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), list(buffers))


def text_array(values: Sequence[Any]) -> pa.Array:
    """None becomes empty text, and any other value that is not text becomes JSON."""
    encode = json.JSONEncoder(default=str, ensure_ascii=False).encode
    texts = (v if isinstance(v, str) else "" if v is None else encode(v) for v in values)
    cells = [text.encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, cells)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(cells), *map(pa.py_buffer, (offsets, b"".join(cells))))


def as_values(column: pa.Array) -> list[Any]:
    """Times become text, because Python's own cannot hold nanoseconds."""

    def timeless(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_struct(kind):
            return pa.struct([field.with_type(timeless(field.type)) for field in kind])
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            return pa.large_list(timeless(kind.value_type))
        return pa.string() if pa.types.is_temporal(kind) else kind

    if isinstance(column, pa.DictionaryArray):  # equal cells share one value, which saves making it
        values = as_values(column.dictionary)
        return [None if index is None else values[index] for index in column.indices.to_pylist()]
    return list(column.cast(timeless(column.type)).to_pylist())
