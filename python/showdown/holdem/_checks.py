"""Checks of single values, with errors that name them."""

from __future__ import annotations

import reprlib
from numbers import Integral

from showdown._errors import InputError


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
