"""Seeded randomness that never changes between releases. docs/count.md specifies it.

Each number is the SHA-256 of a text that names its use, such as "count/7/0/shoe/3". No draw depends
on an earlier one, so changing a seat changes no card and no other seat's draws.
"""

from hashlib import sha256


def shuffled_shoe(seed: int, index: int, winners: int, losers: int) -> tuple[bool, ...]:
    """The cards in dealing order, True for a winner, by Fisher-Yates."""
    cards = [True] * winners + [False] * losers
    for place in range(len(cards)):
        # A 256-bit number leaves the remainder a bias under 2^-246.
        chosen = place + _hash(f"count/{seed}/{index}/shoe/{place}") % (len(cards) - place)
        cards[place], cards[chosen] = cards[chosen], cards[place]
    return tuple(cards)


def seat_draw(seed: int, index: int, seat: int, round_number: int) -> float:
    """A uniform number in [0, 1) for one seat in one round: the hash's top 53 bits."""
    return (_hash(f"count/{seed}/{index}/seat/{seat}/{round_number}") >> 203) / 2**53


def _hash(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest())
