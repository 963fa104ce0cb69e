"""Batches of every type and layout give the right rows, or say which row is wrong."""

import sys

import numpy as np
import pytest

from showdown import InputError, evaluate, evaluate_batch, holdem

# More rows than one chunk of work.
CARDS = holdem.deal_batch(3, 9001)[:, :7].copy()
SAMPLE = [0, 1, 63, 64, 2047, 2048, 4096, 9000]
TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "q", "Q", ">i2", ">u8"]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def record_field(array):
    records = np.zeros(array.shape, [("card", array.dtype), ("other", "u1")])
    records["card"] = array
    return records["card"]


LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    read_only,
    unaligned,
    record_field,
    lambda array: array.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
]


def answers(cards, layout=np.asarray):
    holes, flops, rivers = (layout(part) for part in (cards[:, :2], cards[:, 2:5], cards[:, 2:]))
    values = [holdem.ev_batch(holes, boards) for boards in (None, flops, rivers)]
    return np.column_stack([evaluate_batch(layout(cards)), *values])


@pytest.fixture(scope="module")
def expected():
    return answers(CARDS)


def test_a_batch_equals_its_single_queries(expected):
    for row in SAMPLE:
        hole, board = CARDS[row, :2], CARDS[row, 2:]
        values = [value for size in (0, 3, 5) for value in holdem.ev(hole, board[:size]).values()]
        assert expected[row].tolist() == [evaluate(CARDS[row]), *values]


@pytest.mark.parametrize("dtype", TYPES)
def test_every_integer_type_and_layout(expected, dtype):
    for layout in LAYOUTS:
        assert np.array_equal(answers(CARDS.astype(dtype), layout), expected), layout


def test_lists_broadcast_rows_and_a_board_of_no_columns(expected):
    assert np.array_equal(answers(CARDS, np.ndarray.tolist), expected)
    assert np.array_equal(answers(np.broadcast_to(CARDS[5], (70, 7))), expected[[5] * 70])
    assert np.array_equal(holdem.ev_batch(CARDS[:, :2], CARDS[:, :0]), expected[:, 1:4])


def test_no_rows():
    assert answers(CARDS[:0].astype(np.int64)).shape == (0, 8)
    assert holdem.grade_batch(CARDS[:0, :2], CARDS[:0, 2:]).loss.shape == (0, 2)
    assert holdem.outcomes_batch(CARDS[:0, :2]).wins.shape == (0,)


QUERIES = {
    "hands": evaluate_batch,
    "preflop": lambda cards: holdem.ev_batch(cards[:, :2]),
    "flops": lambda cards: holdem.ev_batch(cards[:, :2], cards[:, 2:5]),
    "rivers": lambda cards: holdem.ev_batch(cards[:, :2], cards[:, 2:]),
    "boards": lambda cards: holdem.chip_sums_batch(cards[:, 5:], cards[:, :5]),
    "outcomes": lambda cards: holdem.outcomes_batch(cards[:, :2], cards[:, 2:]),
}


@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
@pytest.mark.parametrize(
    ("dtype", "card"),
    [("u1", 52), ("u1", 255), ("i1", -1), ("i2", 256), ("i8", -256), ("i8", 2**32), ("u8", 2**63)],
)
def test_an_unknown_card_is_named_with_the_first_row_that_has_one(query, dtype, card):
    cards = CARDS.astype(dtype)
    cards[[4099, 4100, 8999], 1] = card
    with pytest.raises(ValueError, match=f"row 4099: unknown card {card}:"):
        query(cards)


@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
@pytest.mark.parametrize("row", [[51, 51, 0, 1, 2, 3, 4], [51] * 7])
def test_a_repeated_card_is_named_with_its_row(query, row):
    cards = CARDS.copy()
    cards[9000] = row
    with pytest.raises(ValueError, match="row 9000: the card As appears twice"):
        query(cards)


@pytest.mark.parametrize(
    ("holes", "boards", "named"),
    [
        ([[0, 1]], [[1, 2, 3]], "row 0: the card 2d appears twice"),
        ([[0, 1]], [[2, 3, 4, 5, 0]], "row 0: the card 2c appears twice"),
        ([[0, 1]], [[2, 3, 4, 5]], "0, 3 or 5 cards, not 4"),
        ([[0, 1, 2]], [[3, 4, 5]], "2 hole cards, not 3"),
        ([[0, 1]] * 2, [[2, 3, 4]], "holes has 2 rows, but boards has 1"),
        ([0, 1], [[2, 3, 4]], r"holes must have the shape \(rows, cards\), not \(2,\)"),
        ([[0, 1], [2]], None, "holes must have the same number of cards in every row"),
        ([[0, 1]], [[2.0, 3.0, 4.0]], "boards must hold card numbers .* not float64"),
        ([[True, False]], None, "not bool"),
        (["AhKd", "Ah"], None, "holes, row 1: 1 cards, but 2 in row 0"),
        (np.ma.array([[0, 1]], mask=[[0, 1]]), None, "holes has masked values"),
    ],
)
def test_a_batch_of_the_wrong_form_is_refused(holes, boards, named):
    with pytest.raises(InputError, match=named):
        holdem.ev_batch(holes, boards)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_input_is_read_in_place(run_python):
    code = """
        import numpy as np
        from showdown import holdem

        def peak():
            return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

        cards, before = np.broadcast_to(np.arange(7), (10_000_000, 7)), peak()
        values = holdem.ev_batch(cards[:, :2], cards[:, 2:])
        print(peak() - before - values.nbytes)
    """
    # A copy, even as bytes, would take 70 MB.
    assert 0 < int(run_python(code)) < 50e6
