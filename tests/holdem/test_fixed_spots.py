import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import showdown
from showdown import InputError
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.models import served, whimsical

CLOSE = ("--street", "flop,river", "--max-margin", 0.1)


def rows_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.fixture(scope="module")
def close_spots(tmp_path_factory):
    path = tmp_path_factory.mktemp("spots") / "close.jsonl"
    command("dataset", "holdem", "-n", 40, "--out", path, *CLOSE)
    return path


def test_each_row_is_asked_as_it_stands_and_graded_by_its_values(serve, close_spots):
    server, rows = serve(served(whimsical)), rows_of(close_spots)
    model = ("-m", "m", "--base-url", server.url, "--concurrency", 1)
    summary = showdown_json("run", "holdem", "--spots", close_spots, *model)
    assert [request.messages for request in server.requests] == [row["messages"] for row in rows]
    records = logged(summary["folder"])
    assert [record["values"] for record in records] == [row["values"] for row in rows]
    loss = summary["ev_loss"]
    assert loss["mean"] == pytest.approx(sum(record["loss"] for record in records) / 40)
    assert 0 < loss["low"] < loss["high"] < 0.1


def test_the_summary_does_not_call_it_the_games_ev(close_spots):
    summary = showdown.run("holdem", spots=close_spots)
    assert (summary.ev, summary.realized, summary.best_ev) == (None, None, None)
    assert (summary.samples, summary.sample_name) == (40, "spot")
    printed = command("report", summary.folder).stdout
    assert "not the game's ev" in printed
    assert "luck" not in printed


def test_the_run_folder_needs_no_other_file():
    command("dataset", "holdem", "-n", 5, "--out", "rows.parquet", "-a", '{"hints": false}')
    summary = showdown.run("holdem", spots="rows.parquet")
    Path("rows.parquet").unlink()
    assert showdown.report(summary.folder) == summary
    assert summary.conditions["hints"] is False


def test_the_rows_own_system_prompt_is_sent():
    Path("prompt.txt").write_text("Win.")
    command("dataset", "holdem", "-n", 2, "--out", "rows.jsonl", "--system-prompt", "prompt.txt")
    trial = showdown_json("run", "holdem", "--spots", "rows.jsonl", "--dry-run")
    assert trial["messages"][0]["content"] == "Win."


def test_runs_are_ranked_by_the_lower_loss(close_spots):
    worse, better = (
        showdown.run("holdem", bot, spots=close_spots).folder
        for bot in ("bot:random", "bot:optimal")
    )
    comparison = showdown.compare(worse, better)
    assert (comparison.metric, comparison.better) == ("ev_loss", "b")
    assert sum(comparison.parts.values()) == pytest.approx(comparison.difference.mean)
    [board] = showdown_json("report", worse, better)["leaderboards"]
    assert [entry["model"] for entry in board["entries"]] == ["bot:optimal", "bot:random"]
    with pytest.raises(InputError, match="spots differs"):
        showdown.compare(better, showdown.run("holdem", episodes=1).folder)


def test_bad_spots_are_refused_by_name(close_spots):
    Path("empty.jsonl").touch()
    command("dataset", "count", "-n", 1, "--out", "count.jsonl")
    for game, arguments, message in [
        ("holdem", {"spots": close_spots, "episodes": 41}, "there are 40 spots"),
        ("holdem", {"spots": "empty.jsonl"}, "no rows"),
        ("holdem", {"spots": "missing.jsonl"}, "cannot read missing.jsonl"),
        ("holdem", {"spots": "count.jsonl"}, "is of count, not holdem"),
        ("holdem", {"options": {"spots": ["AhKd", "AhKd Ah2c3c"]}}, "spot 2: .*Ah"),
        ("holdem", {"options": {"spots": ["AhKd 2c"]}}, "spot 1 has 3 cards"),
        ("holdem", {"options": {"spots": ["AhKd"] * 100_001}}, "100,000"),
    ]:
        with pytest.raises(InputError, match=message):
            showdown.run(game, **arguments)
    assert not Path("runs").exists()


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
def test_too_many_rows_are_refused_before_any_is_read(name):
    Path("rows.jsonl").write_text("{}\n" * 100_100)
    pq.write_table(pa.table({"id": pa.nulls(100_100)}), "rows.parquet")
    assert "1 to 100,000 spots" in command("run", "holdem", "--spots", name, expect=2).stderr
