"""The largest inputs that every game and command accepts."""

from typing import Any

from showdown._base.errors import InputError

MAX_SEED = 2**64 - 1
MAX_EPISODES = 10**9
MAX_SPOTS = 100_000
MAX_REPLY_CHARS = 1_000_000


def check_range(name: str, number: Any, least: int, most: int) -> int:
    """`number` as an int, if it is a whole number within these limits."""
    if not (hasattr(number, "__index__") and least <= number <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {number!r}")
    return int(number)
