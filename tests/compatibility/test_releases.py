"""What a release stored opens whole, resumes to that release's result, and is found again."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet
import pytest

from showdown._play.rows import read_rows as open_dataset
from support.cli import logged, showdown, showdown_json
from support.releases import STORED, answer_batch, assert_holds, scripted_model, with_server

# Figures that a release got wrong, by the run or dataset in which they show.
CORRECTED = {
    # It counted ties as right, and its supervised replies used the hidden table.
    ("0.1.0", "count"): {"accuracy", "messages"},
    ("0.1.0", "count-table"): {"accuracy"},
    ("0.1.0", "poker"): {"margin"},  # it took a check's two names for two actions
}
# It put what fallbacks lost down to the cards that were held.
for _name in (
    *("holdem", "holdem-spots", "holdem-face-up", "holdem-exam", "poker", "odd-replies", "suite"),
    *("endgame-exam", "endgame-odd-ranges", "whole-range", "batch", "batch-anthropic"),
):
    CORRECTED.setdefault(("3d8f1a5", _name), set()).add("labels")
# These commands now give other rows: the Count's state their tables, and poker's training rows
# leave out the exam's. The endgame has another solver. What was stored must still be asked.
MADE_ANOTHER_WAY = ("count", "poker", "endgame", "endgame-odd-ranges")
# Its solver dealt other spots, and its log does not say what they won.
EARLIER_SOLVER = ("endgame", "endgame-odd-ranges")
for _name in EARLIER_SOLVER:
    CORRECTED.setdefault(("3d8f1a5", _name), set()).update({"realized", "dropped"})
# A whole range's log has only the answers, which are measured against the present equilibrium.
SLACK = {"whole-range": 0.02}


def corrected(release, name):
    return CORRECTED.get((release.name.removeprefix("release-"), name), set())


def with_first_range_syntax(arguments):
    """The changelog's step for a command whose ranges are now refused, or read in another way."""
    return [each.replace('"first_range"', '"range_syntax": 1, "first_range"') for each in arguments]


def cases(kind):
    """Each command of this kind that a release was recorded with."""
    found = [
        pytest.param(release, name, arguments, id=f"{release.name}-{name}")
        for release in sorted(STORED.glob("release-*"))
        for name, arguments in read_json(release / "commands.json").get(kind, {}).items()
    ]
    assert found
    return pytest.mark.parametrize(("release", "name", "arguments"), found)


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def read_rows(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def in_order(records):
    return sorted(records, key=lambda record: (record["episode"], record["id"]))


@cases("runs")
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_a_run_reports_the_same_figures(release, name, arguments, state):
    shutil.copytree(release / name / state, "run")
    summary = showdown_json("report", "run")
    assert summary["complete"] == (state == "finished")
    stored = read_json(release / name / f"{state}.report.json")
    assert_holds(summary, stored, corrected(release, name), slack=SLACK.get(name, 0))


@cases("runs")
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_a_run_resumes_to_the_unbroken_result(release, name, arguments, state, serve):
    shutil.copy(release / "holdem.jsonl", ".")
    log = shutil.copytree(release / name / state, Path("run")) / "decisions.jsonl"
    whole_lines, answered = log.read_bytes().rpartition(b"\n")[0], len(logged("run"))
    server = serve(scripted_model)
    if name == "endgame-odd-ranges":
        arguments = with_first_range_syntax(arguments)

    command = "run", *with_server(arguments, server), "--out", "run"
    if name in EARLIER_SOLVER and state == "unfinished":
        before = log.read_bytes()
        assert "cannot be extended" in showdown(*command, expect=2).stderr
        assert (log.read_bytes(), server.requests) == (before, [])
        return

    summary = showdown_json(*command)

    unbroken = logged(release / name / "finished")
    assert_holds(
        summary,
        read_json(release / name / "finished.report.json"),
        ignoring={"latency", *corrected(release, name), *(["key_error"] if name in SLACK else [])},
        slack=SLACK.get(name, 0),
    )
    changed = {"latency", *(["standard_error"] if name in SLACK else [])}
    assert_holds(in_order(logged("run")), in_order(unbroken), changed, slack=SLACK.get(name, 0))
    assert log.read_bytes().startswith(whole_lines)
    assert len(server.requests) == (len(unbroken) - answered if "SERVER" in arguments else 0)


@cases("read_only_runs")
def test_a_run_that_would_now_be_played_otherwise_reports_the_same(release, name, arguments):
    stored = read_json(release / f"{name}.report.json")
    assert_holds(showdown_json("report", release / name), stored, corrected(release, name))


@cases("batches")
def test_a_run_that_waits_for_a_batch_takes_its_results(release, name, arguments):
    shutil.copytree(release / name / "waiting", "run")
    shutil.copy(release / name / "requests.jsonl", ".")
    exchange = ("--replies", "results.jsonl", "--export", "requests.jsonl")
    while answer_batch("requests.jsonl", "results.jsonl"):
        done = showdown("run", *arguments, "--out", "run", *exchange)
        assert "left out" not in done.stderr
    stored = read_json(release / name / "finished.report.json")
    assert_holds(showdown_json("report", "run"), stored, corrected(release, name))


@pytest.mark.parametrize("file", sorted(STORED.glob("*/suite.toml")), ids=lambda f: f.parent.name)
def test_a_finished_suite_gives_the_same_result_and_asks_nothing(file, serve):
    server = serve(scripted_model)
    Path("suite.toml").write_text(file.read_text("utf-8").replace("SERVER", server.url))
    shutil.copytree(file.with_name("suite"), "suite")
    result = showdown_json("suite", "suite.toml", "--out", "suite")
    assert_holds(
        result, read_json(file.with_name("suite.report.json")), corrected(file.parent, "suite")
    )
    assert not server.requests


@cases("default_folders")
def test_the_same_command_finds_the_same_folder(release, name, arguments):
    shutil.copy(release / "holdem.jsonl", ".")
    assert Path(showdown_json("run", *arguments, "--dry-run")["folder"]) == Path(name)


@cases("datasets")
@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_dataset_opens_and_the_same_command_makes_the_same_rows(release, name, arguments, suffix):
    stored = release / f"{name}.{suffix}"
    assert_holds(list(open_dataset(stored)), read_rows(stored.with_suffix(".jsonl")))
    if name in MADE_ANOTHER_WAY:
        game = arguments[0]
        assert showdown_json("run", game, "--spots", stored, "-m", "bot:optimal")["complete"]
        return
    showdown("dataset", *arguments, "--out", stored.name)
    assert_holds(read_rows(Path(stored.name)), read_rows(stored), corrected(release, name))


@pytest.mark.parametrize("release", sorted(STORED.glob("release-*")), ids=lambda path: path.name)
def test_a_parquet_dataset_is_asked_as_the_same_spots(release, serve):
    arguments = read_json(release / "commands.json")["runs"]["holdem-spots"]
    arguments[arguments.index("holdem.jsonl")] = release / "holdem.parquet"
    summary = showdown_json("run", *with_server(arguments, serve(scripted_model)))
    stored = read_json(release / "holdem-spots" / "finished.report.json")
    changed = {"latency", "id", *corrected(release, "holdem-spots")}  # it now logs the rows' ids
    assert_holds(summary, stored, changed)
