"""`showdown ev --file`."""

import csv
import io
import subprocess
from pathlib import Path

import pytest

from showdown import holdem
from support.cli import COMMAND, showdown, showdown_json
from support.pages import ROOT

CLEAN = "name,hole,board\nfirst,AhKd,\nsecond,7h2c,Ks9d2h\nthird,4h2d,Js8h6s2sKs\n"


def valued(text, *more, encoding="utf-8", **options):
    Path("spots.csv").write_bytes(text.encode(encoding))
    return showdown("ev", "--file", "spots.csv", *more, **options)


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_rows_of_mixed_streets_keep_their_columns():
    first, second, third = rows(valued(CLEAN))
    assert (first["name"], first["street"], first["fold"]) == ("first", "preflop", "")
    assert float(first["raise_4x"]) == holdem.ev("AhKd")["raise_4x"]
    assert float(second["check"]) == holdem.ev("7h2c", "Ks9d2h")["check"]
    assert third["best_actions"] == "raise_1x fold"


def test_the_independent_keys_come_out_and_no_column_hides_another():
    found = showdown_json("ev", "--file", ROOT / "tests/data/holdem_spots.csv")
    assert len(found) == 2008
    for spot in found:
        given = spot["columns"]
        for value, column in zip(
            spot["values"].values(), ("raise_chips", "decline_chips"), strict=True
        ):
            assert value == int(given[column]) / (10 * int(given["deals"]))
    [row] = rows(valued("hole,street\nAhKd,Main\n"))
    assert (row["street"], row["street_2"]) == ("Main", "preflop")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("\ufeff" + CLEAN.replace("\n", "\r\n"), id="BOM and CRLF"),
        pytest.param(CLEAN.replace("\n", "\r"), id="CR"),
        pytest.param("sep=;\n" + CLEAN.replace(",", ";"), id="semicolons"),
        pytest.param(CLEAN.replace(",", "\t"), id="tabs"),
        pytest.param(CLEAN.replace(",", ", "), id="spaces"),
        pytest.param(CLEAN.upper(), id="upper case"),
        pytest.param(CLEAN.replace("hole,board", "Hole Cards,community_cards"), id="other names"),
        pytest.param("My spots,,\n,,\n" + CLEAN, id="title"),
        pytest.param(CLEAN.replace("\n", ",,\n,,,,\n\n"), id="empty rows and columns"),
        pytest.param(CLEAN.replace("AhKd,", '"A♥,K♦"'), id="symbols and a short row"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    expected = [holdem.ev("AhKd"), holdem.ev("7h2c", "Ks9d2h"), holdem.ev("4h2d", "Js8h6s2sKs")]
    Path("spots.csv").write_bytes(text.encode())
    assert [spot["values"] for spot in showdown_json("ev", "--file", "spots.csv")] == expected


def test_another_encoding_is_named_and_can_be_given():
    assert "--encoding" in valued(CLEAN, encoding="utf-16", expect=2).stderr
    assert len(rows(valued(CLEAN, "--encoding", "utf-16", encoding="utf-16"))) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Title\nnote,hole\n"two\nlines",AhKd\n\nx,AhAh\n', "line 6: "),
        ("hole,board\nAh,Kd,2c3c4c\n", "line 2 has 3 cells"),
        ('hole,board\n"AhKd,\n', "line 2: "),
        ("AhKd,2c3c4c\n", "a column named hole"),
        ("hole,Hole\nAhKd,2c2d\n", "more than one hole column"),
    ],
)
def test_a_bad_row_is_named_by_its_line(text, message):
    assert message in valued(text, expect=2).stderr


def test_text_stays_text_in_a_spreadsheet():
    cells = ["=1+1", "+cmd", "-x", "@SUM(A1)", "-1.5", "plain"]
    text = "=note,hole,board\n" + "".join(f"{cell},AhKd,\n" for cell in cells)
    notes = [row["'=note"] for row in rows(valued(text))]
    assert notes == ["'=1+1", "'+cmd", "'-x", "'@SUM(A1)", "-1.5", "plain"]


def test_rows_come_out_before_the_input_ends():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "ev", "--file", "-"], **pipes) as process:
        process.stdin.write(b"hole,board\n" + b"7h2c,Ks9d2h\n" * 400)
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"hole,board,street")
        assert process.stdout.readline().startswith(b"7h2c,Ks9d2h,flop")
        process.communicate()
