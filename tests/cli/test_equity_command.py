"""`showdown equity`."""

import csv
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from showdown import equity
from support.cli import showdown, showdown_json


def test_a_range_gets_a_chart_of_its_hands():
    printed = showdown("equity", "AhKd", "QQ+,AKs:0.5,KQo", "--board", "Ks9d2h").stdout
    found = equity(["AhKd", "QQ+,AKs:0.5,KQo"], "Ks9d2h")
    assert f"{found.equities[0]:.2%}" in printed
    assert "Exact." in printed
    assert "player 1's hands" not in printed
    chart = {row[0]: row[1:] for row in map(str.split, printed.splitlines()) if len(row) == 14}
    assert list(chart) == list("AKQJT98765432")
    for row, column, hands in (("A", 0, "AA"), ("A", 1, "AKs"), ("Q", 1, "KQo")):
        assert chart[row][column] == f"{100 * equity(['AhKd', hands], 'Ks9d2h').equities[1]:.0f}"
    assert chart["K"][0] == "-"


def test_a_sampled_answer_says_so():
    players = ["AhKd", "random", "random"]
    printed = showdown("equity", *players, "--samples", 2000).stdout
    assert "Not exact: 2,000 deals" in printed
    assert "Standard error" in printed
    data = showdown_json("equity", *players, "--samples", 2000, "--seed", 3, "--dead", "2c")
    found = equity(players, dead="2c", samples=2000, seed=3)
    assert (data["equities"], data["samples"]) == (list(found.equities), 2000)
    assert data["standard_errors"] == list(found.standard_errors)


def extended(text, *more, **options):
    Path("spots.csv").write_text(text)
    return showdown("equity", "--file", "spots.csv", *more, **options)


def test_rows_may_differ_in_their_players_and_streets():
    spots = [
        ("AhKd", "QsQc", "", "", ""),
        ("7c7d", "QQ+,AKs:0.5", "-", "7s6s5s", "2c"),
        ("AKs", "", "9h 9d", "Ks9c2h4d", ""),
        ("AhKd", "AsKs,QdQc", "22", "Kh9c2h4d5d", ""),
        ("2c3d", "QsQc", "", "", ""),
    ]
    text = io.StringIO()
    csv.writer(text).writerows([("hole", "villain", "Villain 2", "board", "dead"), *spots])
    rows = csv.DictReader(io.StringIO(extended(text.getvalue(), "JTs").stdout))
    for row, (*players, board, dead) in zip(rows, spots, strict=True):
        seats = {seat: each for seat, each in enumerate([*players, "JTs"], 1) if len(each) > 1}
        found = {s: float(row[f"equity_{s}"]) for s in range(1, 5) if row[f"equity_{s}"]}
        expected = dict(zip(seats, equity(seats.values(), board, dead).equities, strict=True))
        assert found == pytest.approx(expected)
        assert row["standard_error"] == "0.0"


@pytest.mark.parametrize(
    "text",
    [
        "player1,player2,flop\nAhKd,QsQc,Ks9d2h\n",
        "hole1,hole2,dealer,board\nAh,Kd,QsQc,Ks9d2h\n",
        '{"hole": ["Ah", "Kd"], "opponent": [43, 40], "board": "Ks9d2h"}\n',
    ],
)
def test_players_may_be_named_and_written_in_other_ways(text):
    (row,) = json.loads(extended(text, "--json").stdout)
    assert (row["equity_1"], row["equity_2"]) == equity(["AhKd", "QsQc"], "Ks9d2h").equities


def test_parquet_with_a_null_and_a_table_without_rows():
    pq.write_table(pa.table({"hole": ["AhKd", "2c2d"], "opponent": ["QQ", None]}), "in.parquet")
    showdown("equity", "--file", "in.parquet", "T9s", "--out", "out.parquet")
    written = pq.read_table("out.parquet").to_pydict()
    assert written["equity_2"][1] is None
    assert written["equity_3"][1] == pytest.approx(equity(["2c2d", "T9s"]).equities[1])
    assert extended("hole,board\n", "QQ").stdout == "hole,board,equity_1,equity_2,standard_error\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hole,villain\nAhKd,QQ\n2c2d,QZ\n", 'line 3: cannot read "QZ"'),
        ("hole,villain\nAhKd,2c3c\n2c2d,AA\nAhKd,AhQd\n", "line 4: the card Ah"),
        ("hole,villain,board\nAhKd,QQ,\nAhKd,QQ,2c3c\n", "line 3: a board has 0, 3, 4 or 5"),
        ("hole,board\nAhKd,\n", "line 2: equity takes 2 to 9 players, not 1"),
        ("hole1,hole2,villain\nAh,,QQ\n", "line 2: there must be 2 hole cards, not 1"),
        ("hole,other\nAhKd,QsQc\n", "name it hole, opponent,"),
    ],
)
def test_a_bad_row_is_named(text, message):
    assert message in extended(text, expect=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "2 to 9 players, not 0"),
        (["AA", "AA", "AA"], "no deal is possible"),
        (["AA", "KK", "--out", "x.csv"], "go with --file"),
        (["--file", "x.csv", "--board", "2c3c4c"], "columns named board and dead"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    assert message in showdown("equity", *arguments, expect=2).stderr
