"""Fixed spots: single Hold'em decisions that a user chose, in place of dealt hands."""

from collections.abc import Iterable, Mapping
from typing import Any

from showdown._base.errors import InputError
from showdown._base.limits import MAX_SPOTS
from showdown._engine.cards import card_names
from showdown.holdem._queries import STREET_BY_BOARD


def spot_texts(spots: Any) -> tuple[str, ...] | None:
    """Each spot as its cards, given as that or as an observation.

    The hole cards come first, then the board, and last any card that the dealer shows.
    """
    if spots is None:
        return None
    if not isinstance(spots, list | tuple):
        raise InputError('give a list such as ["AhKd", "7h2c Ks9d2h"], or a file with --spots')
    if not 1 <= len(spots) <= MAX_SPOTS:
        raise InputError(f"a run takes from 1 to {MAX_SPOTS:,} spots")
    return tuple(_spot_text(number, spot) for number, spot in enumerate(spots, start=1))


def split_spot(text: str) -> tuple[list[str], list[str], list[str]]:
    """The hole cards, the board, and the dealer's card if one is shown."""
    cards = text.split()
    end = len(cards) if len(cards) - 2 in STREET_BY_BOARD else len(cards) - 1
    return cards[:2], cards[2:end], cards[end:]


def check_dealer_cards(spots: Iterable[str], face_up: int) -> None:
    """Refuse a spot that is not of the ruleset's game."""
    for number, spot in enumerate(spots, start=1):
        if len(split_spot(spot)[2]) != face_up:
            sizes = "3, 6 or 8, with the dealer's card last" if face_up else "2, 5 or 7"
            raise InputError(f"spot {number} has {len(spot.split())} cards, not {sizes}")


def _spot_text(number: int, spot: Any) -> str:
    if isinstance(spot, Mapping):
        match spot:
            case {"hole_cards": [first, second], "community_cards": [*board]}:
                if len(board) not in STREET_BY_BOARD:
                    raise InputError(f"spot {number} has a board of {len(board)}, not 0, 3 or 5")
                dealer = spot.get("dealer_cards", [])
                spot = [first, second, *board, *(dealer if isinstance(dealer, list) else [dealer])]
            case _:
                raise InputError(f"spot {number} needs two hole_cards, and community_cards")
    try:
        cards = card_names(spot)
    except (InputError, TypeError) as error:
        raise InputError(f"spot {number}: {error}") from None
    if not STREET_BY_BOARD.keys() & {len(cards) - 2, len(cards) - 3}:
        raise InputError(f"spot {number} has {len(cards)} cards, not 2, 5 or 7")
    return " ".join(cards)
