"""`showdown ev --file`."""

import csv
import io
import json
import subprocess
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from showdown import InputError, card_names, holdem
from showdown._cli.table_file import reading
from showdown._cli.table_file.writing import write_table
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
        pytest.param("Hole cards,,\n" + CLEAN, id="a title that could be a header"),
        pytest.param(f"```csv\n{CLEAN}```\n", id="copied from a chat"),
        pytest.param(CLEAN.replace("first", "-,,\n----,----,---\nfirst"), id="ruled lines"),
        pytest.param(CLEAN.replace("second", "# now flops\nsecond") + "\x1a", id="a comment"),
        pytest.param(CLEAN + "Total,,\n,3,Sum\n", id="totals"),
        pytest.param(CLEAN.replace("second", "name,hole,board\nsecond"), id="header again"),
        pytest.param(CLEAN.replace("\n", ",,\n,,,,\n\n"), id="empty rows and columns"),
        pytest.param(CLEAN.replace("AhKd,", '"A♥,K♦"'), id="symbols and a short row"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    expected = [holdem.ev("AhKd"), holdem.ev("7h2c", "Ks9d2h"), holdem.ev("4h2d", "Js8h6s2sKs")]
    Path("spots.csv").write_bytes(text.encode())
    assert [spot["values"] for spot in showdown_json("ev", "--file", "spots.csv")] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Zoë", "Muñoz", "5 €", "\u201cbluff\u201d"])
def test_the_encodings_that_excel_saves_are_read(encoding, name):
    assert rows(valued(CLEAN.replace("third", name), encoding=encoding))[2]["name"] == name


def test_utf_16_without_its_mark_is_named():
    assert "utf-16-le" in valued(CLEAN, encoding="utf-16-le", expect=2).stderr
    assert len(rows(valued(CLEAN, "--encoding", "utf-16-le", encoding="utf-16-le"))) == 3


def test_an_encoding_that_the_start_does_not_show_can_be_given(monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK_SIZE", 32)
    text = CLEAN.replace("third", "Łukasz")
    assert "--encoding" in valued(text, encoding="cp1250", expect=2).stderr
    assert rows(valued(text, "--encoding", "cp1250", encoding="cp1250"))[2]["name"] == "Łukasz"


def save_workbook(**sheets):
    with xlsxwriter.Workbook("spots.xlsx") as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(table):
                sheet.write_row(number + 1, 1, row)


def test_a_workbook_is_read_from_the_sheet_that_has_the_table():
    table = [["Hole cards"], ["id", "hole", "board"], [1, "7h2c", "Ks9d2h"], [2, 77], ["Total"]]
    save_workbook(Notes=[["Nothing here"]], Monday=table)
    found = rows(showdown("ev", "--file", "spots.xlsx"))
    assert [(row["id"], float(row["check"])) for row in found] == [
        ("1", holdem.ev("7h2c", "Ks9d2h")["check"]),
        ("2", holdem.ev("77")["check"]),
    ]
    save_workbook(Monday=table, Tuesday=[["hole"], ["AhAh"]])
    assert "--sheet" in showdown("ev", "--file", "spots.xlsx", expect=2).stderr
    done = showdown("ev", "--file", "spots.xlsx", "--sheet", "Tuesday", expect=2)
    assert "row 3: the card Ah appears twice" in done.stderr


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read(indent):
    text = json.dumps([{"hole": "7h2c", "board": "Ks9d2h"}], indent=indent)
    assert round(json.loads(valued(text).stdout)["raise_2x"], 4) == -0.3044


@pytest.mark.parametrize("spots", ['{"hole": "AhKd"}', '[{"hole": "AhKd"}]'])
@pytest.mark.parametrize("around", ["```json\n%s\n```\n", "// Monday\n%s", "# one\n%s\n# two"])
def test_fences_and_comments_around_json_are_skipped(spots, around):
    assert json.loads(valued(around % spots).stdout)["check"] == holdem.ev("AhKd")["check"]


@pytest.mark.parametrize("empty", ["-", "NULL", "NaN", "NA", "None", "#N/A"])
def test_a_word_for_no_value_is_an_empty_cell(empty):
    flops = f"7h2c,Ks9d2h,{empty},{empty}\n" * 300
    *_, flop, river = rows(valued(f"hole,flop,turn,river\n{flops}7h2c,Ks9d2h,Jc,5d\n"))
    assert round(float(flop["raise_2x"]), 4) == -0.3044
    assert round(float(river["raise_1x"]), 4) == -1.2525


def test_a_column_of_unknown_words_and_a_few_cards_is_not_dropped():
    text = "hole,flop,turn,river\n" + "7h2c,Ks9d2h,folded,folded\n" * 300 + "7h2c,Ks9d2h,Jc,5d"
    assert "line 2: unknown card" in valued(text, expect=2).stderr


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
        row = b"7h2c,Ks9d2h," + b"x" * 1000 + b"\n"
        process.stdin.write(b"hole,board,note\n" + row * (reading._BLOCK_SIZE // len(row) + 20))
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"hole,board,note,street")
        assert process.stdout.readline().startswith(b"7h2c,Ks9d2h,x")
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
        "holding,board_flop,board_turn,board_river\n7h2c,Ks9d2h,Jc,5d",
        "player,hand,board\nAnn,[7h 2c],[Ks 9d 2h] [Jc] [5d]",
        "hand,hole,board\n1,\"['7h', '2c']\",SK D9 H2 CJ D5",
    ],
)
def test_every_column_of_cards_is_used(text):
    done = valued(text)
    [row] = rows(done)
    assert (row["street"], float(row["raise_1x"]), done.stderr) == ("river", RIVER, "")
    assert round(RIVER, 4) == -1.2525


def test_a_column_that_is_not_what_it_seems_is_named():
    text = "hole,board,villain,dealer\n7h2c,Ks9d2hJc5d,AhAd,Bob\n"
    assert "'villain' holds cards" in valued(text, expect=2).stderr
    done = valued(text, "--ignore", "villain")
    assert float(rows(done)[0]["raise_1x"]) == RIVER
    assert "'dealer' does not hold cards" in done.stderr


def test_two_dealer_cards_may_or_may_not_have_been_seen():
    text = "hole,board,dealer\nKhKd,2c7d9sJc3h,AhAd\n"
    asked = valued(text, expect=2).stderr
    assert all(part in asked for part in ("line 2", "--dealer-seen", "--ignore 'dealer'"))
    assert rows(valued(text, "--dealer-seen"))[0]["best_actions"] == "fold"
    assert rows(valued(text.replace("dealer", "dealer_shows")))[0]["best_actions"] == "fold"
    assert rows(valued(text, "--ignore", "dealer"))[0]["best_actions"] == "raise_1x"


def test_seen_cards_and_starting_hands():
    for spot in showdown_json("ev", "--file", ROOT / "tests/data/holdem_seen.csv", "--dealer-seen"):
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
    monkeypatch.setattr(reading, "_BLOCK_SIZE", 100)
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


def test_the_output_is_never_the_input_or_a_file_of_a_run():
    assert "being read" in valued(CLEAN, "--out", "./spots.csv", expect=2).stderr
    assert Path("spots.csv").read_text() == CLEAN
    showdown("run", "holdem", "-n", 1, "--out", "run")
    for name in ("decisions.jsonl", "run.json"):
        before = Path("run", name).read_bytes()
        assert "a run's own" in valued(CLEAN, "--out", f"run/{name}", expect=2).stderr
        assert Path("run", name).read_bytes() == before


def test_any_name_of_a_column_is_a_key_in_json():
    valued('hole,win %,"a ""b""",%b\nAhKd,1,2,3\n', "--out", "out.jsonl")
    [row] = load(Path("out.jsonl"))
    assert (row["win %"], row['a "b"'], row["%b"]) == ("1", "2", "3")


def test_json_keeps_values_that_no_one_type_holds():
    given = [
        {"hole": ["Ah", "Kd"], "id": 2**70, "more": {"a": 1}, "score": float("nan")},
        {"hole": "AhKd", "id": "x", "more": {"b": 0.5}},
    ]
    first, second = map(json.loads, valued("\n".join(map(json.dumps, given))).stdout.splitlines())
    assert (given[0] | {"score": None}).items() <= first.items()
    assert given[1].items() <= second.items()
    assert first["check"] == second["check"]


@pytest.mark.parametrize("target", [*FORMATS, "json"])
def test_parquet_with_views_card_numbers_and_nanoseconds(target):
    table = {
        "hole": [[21, 0], [21, 0]],
        "board": pa.array([None, "Ks9d2h"], pa.string_view()),
        "at": pa.array([1, None], pa.timestamp("ns")),
        "times": pa.array([[1], []], pa.list_(pa.timestamp("ns"))),
    }
    pq.write_table(pa.table(table), "in.parquet")
    showdown("ev", "--file", "in.parquet", "--out", out := Path(f"out.{target}"))
    found = json.loads(out.read_text()) if target == "json" else load(out)
    assert [row["street"] for row in found] == ["preflop", "flop"]
    assert str(found[0]).count("00:00:00.000000001") == 2


@pytest.mark.parametrize("target", FORMATS)
def test_a_table_of_dicts_keeps_a_models_text_as_text(target):
    given = [{"reply": "=1+1", "loss": -0.5}, {"reply": 'a,"b"\n\ud800', "loss": None, "seat": 2}]
    write_table(out := Path(f"out.{target}"), iter(given))
    first, second = load(out)
    assert (first["reply"], float(first["loss"])) == ("'=1+1" if target == "csv" else "=1+1", -0.5)
    assert (second["reply"][:6], int(second["seat"])) == ('a,"b"\n', 2)
    with pytest.raises(InputError, match="must end in"):
        write_table(Path("out.txt"), given)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"hole": "AhKd"}\n{"hole": }\n', "line 2 is not JSON"),
        (b'{"hole": "AhKd"}\n["AhKd"]\n', "line 2 must be one JSON object"),
        (b'{"hole": "AhKd"}\n{"hole": 1.5}\n', "line 2: unknown card"),
        (b'{"name": "x"}\n', "a column named hole"),
        (b"PAR1 and no more", "Parquet"),
        (b"PK\x03\x04 and no more", "cannot read it"),
        (b'hole\n"' + b"x\n" * 2_000_000, "check its quotation marks"),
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
        header = "name," * 31 + "\n"
        with patch.object(reading, "_BLOCK_SIZE", len(header) + cut):
            batches = list(reading._read_text(io.StringIO(header + text, newline=""), lambda _: 0))
        return [row.values() for rows in batches for row in rows.with_columns({}).as_dicts()]

    def standard():
        return list(csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=True))

    def trimmed(read):
        table = [",".join(map(str.strip, row)).rstrip(",") for row in read()]
        return list(filter(None, table))

    with suppress(csv.Error):  # PyArrow takes some stray quotation marks that it refuses
        expected = trimmed(standard)
        assert trimmed(ours) == expected
