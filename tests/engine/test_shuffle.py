"""The shuffle never changes, and the manual says enough to write it again."""

import itertools
import struct

import numpy as np
import pytest

from showdown import InputError, card_names, holdem

GOLDEN = {
    (0, 0): "Ts 9d Kh 4h Jh 4d Qh Qd 2d",
    (0, 1): "Qs As Jh 8s 5d Jc 2c 5s 2h",
    (1, 0): "8d 9h 6c 9c Qh 7c 2d Qc Qs",
    (42, 29): "Jd 2h Js Ac 5s 6h 3s 3d 2s",
    (2**64 - 1, 2**64 - 1): "3s Kh 9h 4d Qc Qs 8s Kc 3h",
}
# A hand of seed 0 in which a draw is thrown away.
REJECTING_HAND = 15_265_301


def chacha20_block(key, counter, nonce):
    start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<QQ", counter, nonce))
    x = list(start)
    columns = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
    diagonals = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
    for a, b, c, d in (columns + diagonals) * 10:
        for p, q, r, shift in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            x[p] = (x[p] + x[q]) % 2**32
            mixed = x[r] ^ x[p]
            x[r] = (mixed << shift | mixed >> 32 - shift) % 2**32
    return [(word + first) % 2**32 for word, first in zip(x, start, strict=True)]


def deal_by_the_manual(seed, hand):
    """The cards, and the number of draws that were thrown away."""
    key = struct.pack("<Q", seed) + bytes(24)
    words = (word for block in itertools.count() for word in chacha20_block(key, block, hand))
    deck, rejected = list(range(52)), 0
    for position in range(9):
        bound = 52 - position
        while (product := next(words) * bound) % 2**32 < 2**32 % bound:
            rejected += 1
        chosen = position + product // 2**32
        deck[position], deck[chosen] = deck[chosen], deck[position]
    return deck[:9], rejected


def test_the_cipher_here_is_chacha20():
    # RFC 8439, appendix A.1, test vector 1.
    stream = struct.pack("<16I", *chacha20_block(bytes(32), 0, 0))
    assert stream.hex().startswith("76b8e0ada0f13d90405d6ae55386bd28")


@pytest.mark.parametrize(("seed", "hand"), GOLDEN)
def test_golden_deals(seed, hand):
    assert " ".join(card_names(holdem.deal_batch(seed, 1, start=hand)[0])) == GOLDEN[seed, hand]


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**64 - 1])
@pytest.mark.parametrize("start", [0, 2**32 - 20, 2**64 - 40])
def test_the_manual_gives_the_same_deals(seed, start):
    expected = [deal_by_the_manual(seed, start + hand)[0] for hand in range(40)]
    assert holdem.deal_batch(seed, 40, start=start).tolist() == expected


def test_a_biased_draw_is_thrown_away():
    cards, rejected = deal_by_the_manual(0, REJECTING_HAND)
    assert rejected == 1
    assert holdem.deal_batch(0, 1, start=REJECTING_HAND).tolist() == [cards]


def test_a_hand_does_not_depend_on_the_batch_that_it_is_in():
    many = holdem.deal_batch(7, 300_000)
    assert np.array_equal(many[299_990:], holdem.deal_batch(7, 10, start=299_990))


def test_every_card_is_as_likely_in_every_position():
    deals = holdem.deal_batch(11, 520_000)
    counts = np.array([np.bincount(column, minlength=52) for column in deals.T])
    # Chi-squared with 459 degrees of freedom: a standard deviation of 30.
    assert 340 < ((counts - 10_000) ** 2 / 10_000).sum() < 580
    assert (np.diff(np.sort(deals, axis=1), axis=1) > 0).all()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"seed": -1, "hands": 1}, "seed"),
        ({"seed": 2**64, "hands": 1}, "seed"),
        ({"seed": 0, "hands": 1.5}, "hands"),
        ({"seed": 0, "hands": 10**12}, "hands"),
        ({"seed": 0, "hands": 2, "start": 2**64 - 1}, "hands"),
    ],
)
def test_bad_arguments_are_named(arguments, named):
    with pytest.raises(InputError, match=f"{named} must be a whole number"):
        holdem.deal_batch(**arguments)
