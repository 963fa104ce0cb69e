"""Cards, and spots of hole cards and a board, as text. The poker games share these."""

from collections.abc import Iterable, Sequence

_RANKS = "AKQJT98765432"
_SUIT_SYMBOLS = str.maketrans("cdhs", "♣♦♥♠")


def with_symbols(cards: Iterable[str]) -> str:
    """Card names as people read them."""
    return " ".join(cards).translate(_SUIT_SYMBOLS)


def in_words(hole: Sequence[str], board: Sequence[str]) -> str:
    return f"{' '.join(hole)} on {' '.join(board)}" if board else f"{' '.join(hole)} preflop"


def starting_hand(hole: Sequence[str]) -> str:
    """The name of two cards without their suits, such as `AKs`."""
    high, low = sorted(_RANKS.index(card[0]) for card in hole)
    return _hand_at(high, low) if hole[0][1] == hole[1][1] else _hand_at(low, high)


def starting_hand_rows() -> dict[str, list[str]]:
    """The usual chart of starting hands, by rank, with suited hands above the diagonal."""
    places = range(len(_RANKS))
    return {_RANKS[row]: [_hand_at(row, column) for column in places] for row in places}


def _hand_at(row: int, column: int) -> str:
    high, low = (_RANKS[place] for place in sorted((row, column)))
    return high + low + ("" if row == column else "s" if row < column else "o")


def suit_class(hole: Sequence[str], board: Sequence[str], dealer: Sequence[str] = ()) -> str:
    """A name that is equal for spots that differ only in their suits' names or the cards' order.

    Datasets are split by its hash, so changing its text would move spots from test to train.
    """
    groups = (hole, board, dealer) if dealer else (hole, board)
    ranks = dict.fromkeys("cdhs", "")
    for cards in groups:
        for card in sorted(cards):
            ranks[card[1]] += card[0]
        ranks = {suit: f"{held}/" for suit, held in ranks.items()}
    return " ".join(sorted(held[:-1] for held in ranks.values()))
