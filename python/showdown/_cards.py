"""Cards as text and as numbers, and the hand evaluator."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._errors import InputError

Cards: TypeAlias = str | Iterable[str | SupportsIndex]
"""Text such as "AhKd", or a list of names or of numbers (4 * rank + suit)."""


def parse_cards(cards: Cards) -> list[int]:
    """The numbers of distinct cards: 4 * rank + suit, with ranks 2 to A and suits c, d, h, s."""
    return _core.parse_cards(cards)


def card_names(cards: Cards) -> list[str]:
    """The names of distinct cards, such as "Ah"."""
    return _core.card_names(cards)


def evaluate(cards: Cards) -> int:
    """The strength of the best five of 5 to 7 cards, from 1 to 7,462. Higher is better."""
    return _core.evaluate(cards)


def evaluate_batch(cards: ArrayLike, threads: int | None = None) -> NDArray[np.int16]:
    """The strength of each row of an (n, 5..7) array of card numbers."""
    return _core.evaluate_batch(card_array("cards", cards), threads).reshape(-1)


def hand_category(strength: SupportsIndex) -> str:
    """The kind of hand with this strength, from "high_card" to "royal_flush"."""
    return _core.hand_category(strength)


def card_array(name: str, cards: ArrayLike) -> NDArray[np.integer[Any]]:
    """An argument as the extension reads it. An ordinary integer array is not copied."""
    # The first test spares ordinary arrays the time that importing np.ma takes.
    if hasattr(cards, "mask") and np.ma.is_masked(cards):
        raise InputError(f"{name} has masked values: drop those rows first")
    try:
        array = np.asarray(cards)
    except ValueError as error:
        raise InputError(f"{name} must have the same number of cards in every row") from error
    if array.size == 0:
        array = np.empty(array.shape, np.uint8)  # NumPy makes floats of empty lists
    if array.dtype.kind not in "iu":
        raise InputError(
            f"{name} must hold card numbers (integers from 0 to 51), not {array.dtype.name}; "
            "parse_cards() turns names into numbers"
        )
    if array.ndim != 2:
        raise InputError(f"{name} must have the shape (rows, cards), not {array.shape}")
    return np.require(array, array.dtype.newbyteorder("="), ["ALIGNED"])
