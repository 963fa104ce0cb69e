"""Checks of single values, with errors that name them."""

from __future__ import annotations

import reprlib
from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

from showdown._base.errors import InputError


def describe(value: object) -> str:
    """A value as an error shows it: its repr, cut short."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this large"  # repr() refuses the very largest
    return reprlib.repr(value)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """The value as an int, if it is a whole number from low to high."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise InputError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {describe(value)}"
    )


def section(name: str, value: object, known: Collection[str]) -> Mapping[str, Any]:
    """The value, if it is a mapping with none but the known keys."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be an object of keys and values, not {describe(value)}")
    for key in value:
        if key not in known:
            from difflib import get_close_matches  # only errors need it

            close = get_close_matches(key[:100], known, n=1) if isinstance(key, str) else []
            advice = f"; did you mean {close[0]!r}?" if close else ""
            raise InputError(f"unknown key {describe(key)} in {name}{advice}")
    return value
