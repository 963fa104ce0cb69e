"""A record as one line of the log, and back.

A long run has millions of lines, and msgspec reads and writes them in half of pydantic's time.
"""

from __future__ import annotations

from typing import TypedDict, get_type_hints

import msgspec

from showdown._frozen import quick_constructor
from showdown.games import Record, Usage

_NAMES = set(Record.model_fields)
_TYPES = {name: hint for name, hint in get_type_hints(Record).items() if name in _NAMES}
_DECODER = msgspec.json.Decoder(
    TypedDict("Line", _TYPES),  # type: ignore[operator]
    dec_hook=lambda _, usage: Usage.model_validate(usage),
)
_ENCODER = msgspec.json.Encoder(enc_hook=Usage.model_dump)
# These four are all the state of a pydantic model, and unpickling sets them in the same way.
_from_checked_fields = quick_constructor(
    Record,
    "__dict__",
    __pydantic_fields_set__=_NAMES,
    __pydantic_extra__=None,
    __pydantic_private__=None,
)


def to_line(record: Record) -> bytes:
    """ASCII only, so that no reader takes U+2028 in a reply for the end of a line."""
    line = _ENCODER.encode(vars(record))
    return line if line.isascii() else record.model_dump_json(ensure_ascii=True).encode()


def from_line(line: bytes) -> Record:
    """Raises a `ValueError` that names what is wrong."""
    return _from_checked_fields(_DECODER.decode(line))
