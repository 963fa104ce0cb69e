"""Cards as data frames hold them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from showdown import InputError, card_names, evaluate_batch, hand_category, holdem

CARDS = holdem.deal_batch(5, 300)[:, :7]
NAMES = card_names(CARDS)
HOLES, BOARDS = (["".join(row) for row in part] for part in (NAMES[:, :2], NAMES[:, 2:]))
EXPECTED = holdem.ev_batch(CARDS[:, :2], CARDS[:, 2:])

COLUMNS = {
    "list": list,
    "tuple": tuple,
    "numpy objects": lambda cells: np.array(cells, object),
    "pandas": pd.Series,
    "pandas objects": lambda cells: pd.Series(cells, dtype=object),
    "pandas strings": lambda cells: pd.Series(cells, dtype="string[python]"),
    "pandas categories": lambda cells: pd.Series(cells, dtype="category"),
    "pandas frame": lambda cells: pd.DataFrame({"cards": cells}),
    "polars": pl.Series,
    "polars categories": lambda cells: pl.Series(cells, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow slice": lambda cells: pa.array(["x", *cells], pa.large_string())[1:],
    "arrow chunks": lambda cells: pa.chunked_array([cells[:9], cells[9:]]),
    "arrow lists": lambda cells: pa.array([c and [c[:2], *card_names(c[2:])] for c in cells]),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_a_column_of_text_is_read_and_a_missing_value_is_named(column):
    assert np.array_equal(holdem.ev_batch(column(HOLES), column(BOARDS)), EXPECTED)
    with pytest.raises(InputError, match="boards, row 7: a value is missing"):
        holdem.ev_batch(column(HOLES), column([*BOARDS[:7], None, *BOARDS[8:]]))
    with pytest.raises(InputError, match=r"row 299: the card .. appears twice"):
        holdem.ev_batch(column(HOLES), column([*BOARDS[:-1], HOLES[-1] + BOARDS[-1][4:]]))


@pytest.mark.parametrize(
    "table",
    [
        lambda part: NAMES[:, part],
        lambda part: NAMES[:, part].astype("S"),
        lambda part: NAMES[:, part].tolist(),
        lambda part: pd.DataFrame(NAMES[:, part]),
        lambda part: pd.DataFrame(CARDS[:, part], dtype="Int64"),
        lambda part: pd.Series(CARDS[:, part].tolist()),
        lambda part: pl.DataFrame(NAMES[:, part]),
        lambda part: pl.DataFrame(CARDS[:, part]),
        lambda part: pa.table(list(NAMES[:, part].T), list("abcdefg"[part])),
    ],
)
def test_a_table_with_a_card_in_each_column(table):
    assert np.array_equal(holdem.ev_batch(table(slice(2)), table(slice(2, 7))), EXPECTED)
    assert np.array_equal(evaluate_batch(table(slice(7))), evaluate_batch(CARDS))


@pytest.mark.parametrize("frame", [lambda data: pd.DataFrame(data, dtype="Int64"), pl.DataFrame])
def test_a_missing_number_is_named_with_its_row(frame):
    with pytest.raises(InputError, match="holes, row 2: a value is missing"):
        holdem.ev_batch(frame({"first": [0, 1, 2], "second": [5, 6, None]}))


def test_starting_hands_stand_for_cards_only_if_nothing_else_is_seen():
    names, cards = ["AKs", "27o", "tt", "A10s"], ["AhKh", "7c2d", "TsTd", "AdTd"]
    assert np.array_equal(holdem.ev_batch(names), holdem.ev_batch(cards))
    assert list(map(holdem.ev, names)) == list(map(holdem.ev, cards))
    assert holdem.outcomes("72o") == holdem.outcomes("7h2c")
    for seen in ({"board": "2c3c4c"}, {"dealer": "2c"}, {"dead": "2c"}):
        with pytest.raises(InputError, match="AKs names no suits, which are needed"):
            holdem.ev("AKs", **seen)
    with pytest.raises(InputError, match="row 1: TT names no suits"):
        holdem.ev_batch(["AhKh", "TT"], "2c3c4c")


def test_names_and_categories_of_arrays():
    assert NAMES.tolist() == [card_names(row) for row in CARDS]
    strengths = np.arange(1, 7463)
    assert hand_category(strengths).tolist() == [hand_category(s) for s in strengths]
    assert hand_category(pd.Series([7462])).tolist() == ["royal_flush"]
    assert hand_category(np.array(1)) == "high_card"
    with pytest.raises(InputError, match="row 1: unknown card -1"):
        card_names(np.array([[0, 1], [2, -1]]))
    with pytest.raises(InputError, match="row 2: unknown strength 0"):
        hand_category([1, 2, 0])
