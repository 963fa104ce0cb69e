"""Fixed spots: single Hold'em decisions that a user chose, in place of dealt hands."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from showdown._cards import card_names
from showdown._errors import InputError
from showdown._limits import MAX_SPOTS
from showdown.holdem._queries import STREET_BY_BOARD


def spot_texts(spots: Any) -> tuple[str, ...] | None:
    """Each spot as its cards, hole cards first. A spot is given as that, or as an observation."""
    if spots is None:
        return None
    if not isinstance(spots, list | tuple):
        raise InputError('give a list such as ["AhKd", "7h2c Ks9d2h"], or a file with --spots')
    if not 1 <= len(spots) <= MAX_SPOTS:
        raise InputError(f"a run takes from 1 to {MAX_SPOTS:,} spots")
    return tuple(_spot_text(number, spot) for number, spot in enumerate(spots, start=1))


def split_spot(text: str) -> tuple[list[str], list[str]]:
    """The hole cards and the board."""
    cards = text.split()
    return cards[:2], cards[2:]


def _spot_text(number: int, spot: Any) -> str:
    if isinstance(spot, Mapping):
        match spot:
            case {"hole_cards": [first, second], "community_cards": [*board]}:
                spot = [first, second, *board]
            case _:
                raise InputError(f"spot {number} needs two hole_cards, and community_cards")
    try:
        cards = card_names(spot)
    except (InputError, TypeError) as error:
        raise InputError(f"spot {number}: {error}") from None
    if len(cards) - 2 not in STREET_BY_BOARD:
        raise InputError(f"spot {number} has {len(cards)} cards, not 2, 5 or 7")
    return " ".join(cards)
