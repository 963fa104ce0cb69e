"""The `dataset` command, and the files that it writes."""

import json
import resource
import signal
from pathlib import Path

import pyarrow.parquet
import pytest

from showdown import InputError
from showdown._play.rows import read_rows
from showdown.datasets import Recipe
from support.cli import showdown, start_showdown, wait_until


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name", ["rows.jsonl", "new/folder/rows.PARQUET"])
@pytest.mark.parametrize("game", ["holdem", "count", "poker", "endgame"])
def test_a_file_reads_back_to_the_last_bit(game, name):
    recipe = Recipe(game, supervised=True)
    recipe.write(name, 30)
    assert list(read_rows(Path(name))) == list(recipe.rows(30))


def test_the_flags_reach_the_rows_and_workers_change_nothing():
    Path("prompt.txt").write_text("Play \u2660 well.", "utf-8")
    done = showdown(
        *("dataset", "holdem", "-n", 300, "--out", "rows.jsonl", "--seed", 2, "--workers", 2),
        *("--street", "Flop, river", "--min-margin", 0.01, "--max-margin", 0.9, "--supervised"),
        *("--split", "test", "--test-fraction", 0.4, "--played-by", "bot:passive"),
        *("-a", '{"chat": true}', "--system-prompt", "prompt.txt"),
    )
    recipe = Recipe(
        "holdem",
        seed=2,
        stages=["flop", "river"],
        min_margin=0.01,
        max_margin=0.9,
        supervised=True,
        split="test",
        test_fraction=0.4,
        played_by="bot:passive",
        options={"chat": True},
        system_prompt="Play \u2660 well.",
    )
    lines = Path("rows.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == list(recipe.rows(300))
    assert done.stdout.startswith("Wrote 300 rows to rows.jsonl\n")


def test_parquet_is_streamed_and_stores_the_system_prompt_once_a_group():
    reports = []
    Recipe("holdem").write("rows.parquet", 6000, progress=lambda *report: reports.append(report))
    metadata = pyarrow.parquet.read_metadata("rows.parquet")
    assert (metadata.num_rows, metadata.num_row_groups) == (6000, 2)
    assert metadata.row_group(0).total_byte_size < 1000 * metadata.row_group(0).num_rows
    assert (len(reports) > 10, reports[-1]) == (True, (6000, 6000))


@pytest.mark.parametrize(
    ("stop", "name", "workers"),
    [
        (signal.SIGINT, "rows.parquet", 2),
        (signal.SIGTERM, "rows.jsonl", 1),
        (signal.SIGKILL, "rows.jsonl", 2),
    ],
)
def test_a_stopped_export_leaves_nothing_that_looks_whole(stop, name, workers):
    Path(name).write_text("an earlier export")
    export = start_showdown("dataset", "holdem", "-n", 10**7, "--out", name, "--workers", workers)
    try:
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".*.partial")))
    finally:
        export.send_signal(stop)
    _, told = export.communicate(timeout=60)  # a worker left behind would hold the pipes open
    assert Path(name).read_text() == "an earlier export"
    if stop == signal.SIGKILL:
        assert [Path(left).suffix for left in files()] == [".partial", ".jsonl"]
    else:
        assert (export.returncode, files()) == (1, [name])
        assert "was not written" in told
        assert "Traceback" not in told


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_a_disk_that_fills_up_leaves_no_file(name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    done = showdown("dataset", "holdem", "-n", 500, "--out", name, expect=1, preexec_fn=limit_files)
    assert "File too large" in done.stderr
    assert files() == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [("rows.csv", "end in .jsonl or"), ("folder.jsonl", "is a folder"), ("file/a.jsonl", "cannot")],
)
def test_a_bad_destination_is_named(name, cause):
    Path("folder.jsonl").mkdir()
    Path("file").touch()
    with pytest.raises(InputError, match=cause):
        Recipe("holdem").write(name, 1)


def test_json_lines_as_an_editor_saves_them():
    rows = list(Recipe("holdem").rows(3))
    text = "\r\n\r\n".join(json.dumps(row | {"my_column": 1}) for row in rows)
    Path("rows.jsonl").write_text(text, "utf-8-sig")
    assert list(read_rows(Path("rows.jsonl"))) == rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"values": {"check": 0.0}}, "one number for each legal action"),
        ({"margin": float("nan")}, "margin"),
        ({"best_actions": ["fold"]}, "best_actions"),
        ({"fallback": "fold"}, "fallback"),
        ({"messages": []}, "system and a user"),
        ({"observation": "{torn"}, "observation"),
    ],
)
def test_a_damaged_row_is_named_with_its_line(change, cause):
    [row] = Recipe("holdem").rows(1)
    Path("rows.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(row | change)}\n")
    with pytest.raises(InputError, match=f"rows.jsonl: line 2: .*{cause}"):
        list(read_rows(Path("rows.jsonl")))


@pytest.mark.parametrize(
    ("name", "cause"), [("rows.jsonl", "line 5 is not one whole"), ("rows.parquet", "not a whole")]
)
def test_a_file_that_was_cut_short_is_refused(name, cause):
    Recipe("holdem").write(name, 5)
    Path(name).write_bytes(Path(name).read_bytes()[:-20])
    with pytest.raises(InputError, match=cause):
        list(read_rows(Path(name)))
