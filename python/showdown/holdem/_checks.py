"""Pieces for pydantic to check a ruleset and a policy with, whose errors say what is allowed."""

import reprlib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    WrapValidator,
    model_validator,
)


def describe(value: object) -> str:
    """A value as an error shows it: its repr, cut short."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this large"  # repr() refuses the very largest
    return reprlib.repr(value)


def must_be(allowed: str) -> WrapValidator:
    """One message in place of whatever the checks before this one find."""

    def check(value: object, earlier_checks: Callable[[object], object]) -> object:
        try:
            return earlier_checks(value)
        except ValueError:
            raise ValueError(f"must be {allowed}, not {describe(value)}") from None

    return WrapValidator(check)


def whole_number(low: int, high: int) -> GetPydanticSchema:
    """Takes NumPy's integers, and 20.0, but not True or "20"."""
    checked = Annotated[
        int,
        Field(ge=low, le=high),
        BeforeValidator(lambda value: None if isinstance(value, bool | str) else value),
        must_be(f"a whole number from {low:,} to {high:,}"),
    ]
    return GetPydanticSchema(lambda _, schema_of: schema_of(checked))


class Section(BaseModel, frozen=True):
    """An object that has none but the known keys."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, keys: object) -> object:
        if not isinstance(keys, Mapping):
            raise ValueError(f"must be an object of keys and values, not {describe(keys)}")
        for key in keys.keys() - cls.model_fields.keys():
            close = get_close_matches(describe(key).strip("'"), cls.model_fields, n=1)
            advice = f"; did you mean {close[0]!r}?" if close else ""
            raise ValueError(f"unknown key {describe(key)}{advice}")
        return keys
