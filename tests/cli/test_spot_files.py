"""`showdown ev --file`."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from showdown import _core, card_names, holdem
from showdown._cli.spot_file import readers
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
        ("hole,dealer\nAhKd,2c.\n", "line 2: unknown card"),
        ("hole,flop\nAhKd,QsJxTs\n", "line 2: unknown card"),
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


RIVER = holdem.ev("7h2c", "Ks9d2hJc5d")["raise_1x"]


@pytest.mark.parametrize(
    "text",
    [
        "hole,flop,turn,river\n7h2c,Ks9d2h,Jc,5d",
        "hole,board,turn,river\n7h2c,Ks9d2h,Jc,5d",
        "River Card,hole,board,flop,turn\n5d,7h2c,Ks9d2hJc5d,Ks9d2h,Jc",
        "hole1,hole2,flop1,flop2,flop3,turn,river\n7h,2c,Ks,9d,2h,Jc,5d",
        "hole_1,hole_2,board_1,board_2,board_3,board_4,board_5\n7h,2c,Ks,9d,2h,Jc,5d",
        "card1,card2,card3,card4,card5,card6,card7\n7h,2c,Ks,9d,2h,Jc,5d",
        "player,hand,board\nAnn,[7h 2c],[Ks 9d 2h] [Jc] [5d]",
        "hand,hole,board\n1,\"['7h', '2c']\",SK D9 H2 CJ D5",
    ],
)
def test_every_column_of_cards_is_used(text):
    done = valued(text)
    [row] = rows(done)
    assert (row["street"], float(row["raise_1x"]), done.stderr) == ("river", RIVER, "")
    assert round(RIVER, 4) == -1.2525


def test_a_column_that_is_not_what_it_seems_gets_a_warning():
    text = "hole,board,villain,dealer\n7h2c,Ks9d2hJc5d,AhAd,Bob\n"
    done = valued(text)
    assert float(rows(done)[0]["raise_1x"]) == RIVER
    assert "'villain' looks like cards" in done.stderr
    assert "'dealer' does not hold cards" in done.stderr
    done = valued(text.replace("Bob", "3c"), "--ignore", "villain", "--ignore", "dealer")
    assert (float(rows(done)[0]["raise_1x"]), done.stderr) == (RIVER, "")


def test_seen_cards_and_starting_hands():
    for spot in showdown_json("ev", "--file", ROOT / "tests/data/holdem_seen.csv"):
        keys = [int(spot["columns"][name]) for name in ("raise_chips", "decline_chips", "deals")]
        assert list(spot["values"].values()) == [chips / (10 * keys[2]) for chips in keys[:2]]
    assert float(rows(valued("hole\nAKs\n"))[0]["check"]) == holdem.ev("AhKh")["check"]
    assert "line 3: the hole cards name no suits" in (
        valued("hole,board\nAKs,\nAKs,2c3c4c\n", expect=2).stderr
    )


RECORDS = [
    {"id": 1, "hole": ["Ah", "Kd"], "board": None, "note": 'a "b",\\\n\u2665'},
    {"id": None, "hole": ["7h", "2c"], "board": "Ks9d2h", "note": "c"},
    {"id": 3, "hole": ["4h", "2d"], "board": "Js8h6s2sKs", "note": "d"},
]


def save(path, records):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(record)}\r\n\n" for record in records))
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([records[0], *(record.values() for record in records)])


def load(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(newline="", encoding="utf-8") as file:
        return list(map(json.loads, file) if path.suffix == ".jsonl" else csv.DictReader(file))


FORMATS = ["csv", "jsonl", "parquet"]


@pytest.mark.parametrize("target", FORMATS)
@pytest.mark.parametrize("source", FORMATS)
def test_each_format_to_each_keeps_the_users_columns(source, target, monkeypatch):
    monkeypatch.setattr(readers, "_CHUNK_ROWS", 2)
    save(Path(f"in.{source}"), RECORDS)
    showdown("ev", "--file", f"in.{source}", "--out", f"out.{target}")
    found = load(Path(f"out.{target}"))
    for row, record in zip(found, RECORDS, strict=True):
        values = holdem.ev(record["hole"], record["board"] or "")
        assert {action: float(row[action]) for action in values} == values
        assert row["note"] == record["note"]
        assert "csv" in (source, target) or record.items() <= row.items()
    assert found[1]["fold"] == ("" if target == "csv" else None)
    tie = ["raise_1x", "fold"]
    assert found[2]["best_actions"] == (tie if target == "jsonl" else " ".join(tie))


@pytest.mark.parametrize(
    ("source", "place"), [("csv", "line 5"), ("jsonl", "line 5"), ("parquet", "row 3")]
)
def test_a_bad_row_leaves_the_old_output(source, place):
    save(Path(f"in.{source}"), [*RECORDS[:2], RECORDS[2] | {"board": "4h8h6s"}])
    Path("out.parquet").write_text("old")
    done = showdown("ev", "--file", f"in.{source}", "--out", "out.parquet", expect=2)
    assert f"{place}: the card 4h appears twice" in done.stderr
    assert Path("out.parquet").read_text() == "old"


def test_json_lines_may_hold_the_nan_that_python_writes():
    Path("in.jsonl").write_text(json.dumps({"hole": "AhKd", "score": float("nan")}))
    assert showdown("ev", "--file", "in.jsonl").stdout.startswith('{"hole": "AhKd", "score": NaN, ')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"hole": "AhKd"}\n{"hole": }\n', "line 2 is not JSON"),
        (b'{"hole": "AhKd"}\n["AhKd"]\n', "line 2 must be one JSON object"),
        (b'{"hole": "AhKd"}\n{"hole": 1.5}\n', "line 2: cards must be text"),
        (b'{"name": "x"}\n', "a column named hole"),
        (b"PAR1 and no more", "as Parquet"),
        (b'hole\n"' + b"x" * 3_000_000, "check its quotation marks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused(content, message):
    Path("spots").write_bytes(content)
    assert message in showdown("ev", "--file", "spots", expect=2).stderr


def test_a_long_file_of_flops_equals_a_batch():
    cards = holdem.deal_batch(0, 120_000)[:, :5]
    Path("in.csv").write_text(
        "h1,h2,f1,f2,f3\n" + "\n".join(map(",".join, card_names(cards).tolist()))
    )
    showdown("ev", "--file", "in.csv", "--out", "out.parquet")
    values = holdem.ev_batch(cards[:, :2], cards[:, 2:])
    assert pq.read_table("out.parquet")["check"].to_pylist() == values[:, 1].tolist()


@given(st.text('a\u00e9 ,"\r\n', max_size=30), st.integers(0, 30))
def test_csv_cut_anywhere_is_read_as_the_standard_library_reads_it(text, cut):
    def ours():
        reader = _core.CsvReader(",", ["name"] * 31, 1)
        parts = [reader.feed(text[:cut], False)[0], reader.feed(text[cut:], True)[0]]
        return [row for part in parts for row in zip(*(c.to_list() for c in part), strict=True)]

    def standard():
        return list(csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=True))

    def trimmed(read):
        try:
            table = [list(row) for row in read()]
        except (csv.Error, ValueError):
            return "refused"
        for row in table:
            while row and not row[-1].strip():
                row.pop()
        return list(filter(None, table))

    assert trimmed(ours) == trimmed(standard)
