"""Cards as text and as numbers, and the hand evaluator."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from showdown import _core
from showdown._engine.card_arrays import card_array, categories_of, names_of

CardTable: TypeAlias = np.ndarray[tuple[int, int], np.dtype[np.integer[Any]]]
Cards: TypeAlias = str | Iterable[str | SupportsIndex]
"""Text such as "AhKd", or a list of names or of numbers (4 * rank + suit)."""


def parse_cards(cards: Cards) -> list[int]:
    """The numbers of distinct cards: 4 * rank + suit, with ranks 2 to A and suits c, d, h, s.

    >>> parse_cards("2c As"), parse_cards("[H7 C2]"), parse_cards("ace of spades")
    ([0, 51], [22, 0], [51])
    """
    return _core.parse_cards(cards)


@overload
def card_names(cards: CardTable) -> NDArray[np.str_]: ...  # type: ignore[overload-overlap]
@overload
def card_names(cards: Cards) -> list[str]: ...
def card_names(cards: Any) -> list[str] | NDArray[np.str_]:
    """The names of distinct cards. An array with a hand in each row gives an array of names.

    >>> card_names([0, 51])
    ['2c', 'As']
    """
    if len(getattr(cards, "shape", ())) < 2:
        return _core.card_names(cards)
    return names_of(cards)


def evaluate(cards: Cards) -> int:
    """The strength of the best five of 5 to 7 cards, from 1 to 7,462. Higher is better.

    >>> evaluate("AhKhQhJhTh2c3d")
    7462
    """
    return _core.evaluate(cards)


def evaluate_batch(cards: ArrayLike, threads: int | None = None) -> NDArray[np.int16]:
    """The strength of each row of an (n, 5..7) array of card numbers, or of a column of text.

    >>> evaluate_batch(["7c5d4h3s2c", "AhKhQhJhTh"]).tolist()
    [1, 7462]
    """
    return _core.evaluate_batch(card_array("cards", cards), threads).reshape(-1)


@overload
def hand_category(strength: NDArray[Any] | list[int]) -> NDArray[np.str_]: ...  # type: ignore[overload-overlap]
@overload
def hand_category(strength: SupportsIndex) -> str: ...
def hand_category(strength: Any) -> str | NDArray[np.str_]:
    """The kind of hand with this strength, from "high_card" to "royal_flush", or an array of them.

    >>> hand_category(7462), hand_category([1, 2000]).tolist()
    ('royal_flush', ['high_card', 'pair'])
    """
    if type(strength) is str or not hasattr(strength, "__len__"):
        return _core.hand_category(strength)
    return categories_of(strength)


def category_in_words(cards: Cards) -> str:
    """Such as "two pair"."""
    return hand_category(evaluate(cards)).replace("_", " ")
