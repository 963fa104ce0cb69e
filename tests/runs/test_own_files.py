"""We touch only files that we wrote, and nobody else's edit to ours is scored."""

import json
import shutil
from pathlib import Path

import pytest

from showdown import InputError, report, run
from support.cli import logged, showdown
from support.releases import STORED, answer_batch

MINE = '{"question": "Is this still here?"}\n'


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_users_own_questions_file_is_left_alone():
    Path("questions.jsonl").write_text(MINE)
    summary = run("holdem", episodes=1, out=".")
    assert run("holdem", episodes=1, out=".") == report(".") == summary
    assert Path("questions.jsonl").read_text() == MINE


@pytest.mark.parametrize(
    "name", ["questions.jsonl", "decisions.jsonl", "set_aside.jsonl", ".reserve", ".lock"]
)
def test_a_run_that_needs_the_name_of_a_users_file_is_refused(name):
    Path(name).write_text(MINE)
    with pytest.raises(InputError, match=f"{name} is not a run's"):
        run("holdem", exam=True, episodes=2, out=".")
    assert files() == {Path(name): MINE.encode()}


def test_a_run_that_got_no_reply_gives_up_its_own_files_and_no_others():
    run("holdem", "m", exam=True, episodes=2, export="r.jsonl", out=".")
    run("holdem", "m", episodes=2, export="r.jsonl", out=".")
    assert not Path("questions.jsonl").exists()
    Path("questions.jsonl").write_text(MINE)
    with pytest.raises(InputError, match="is not a run's"):
        run("holdem", exam=True, episodes=2, out=".")
    assert Path("questions.jsonl").read_text() == MINE


EXAM = ("run", "holdem", "--exam", "-n", 3, "-m", "m", "--out", "run")


@pytest.mark.parametrize(
    "command",
    [
        *((*EXAM, "--export", name) for name in ("results.jsonl", "notes.txt")),
        *((*EXAM, "--export", f"run/{name}") for name in ("questions.jsonl", "set_aside.jsonl")),
        (*EXAM[:-1], "new", "--export", "run/decisions.jsonl"),
        (*EXAM[:-1], "new", "--export", "new/questions.jsonl"),
        ("dataset", "holdem", "-n", 1, "--out", "run/decisions.jsonl"),
        ("report", "run", "--html", "run/questions.jsonl"),
    ],
    ids=lambda command: " ".join(map(str, command[-3:])),
)
def test_no_output_replaces_results_or_a_runs_files(command):
    showdown(*EXAM, "--export", "requests.jsonl")
    answer_batch("requests.jsonl", "results.jsonl")
    Path("notes.txt").write_text(MINE)
    before = files()
    assert "would overwrite" in showdown(*command, expect=2).stderr
    assert files() == before


def test_a_users_file_that_is_named_like_a_part_of_an_export_is_kept():
    Path("requests.part2.jsonl").write_text(MINE)
    showdown(*EXAM, "--export", "requests.jsonl")
    assert Path("requests.part2.jsonl").read_text() == MINE


def edit_line(path, number, change):
    lines = [json.loads(line) for line in Path(path).read_text().splitlines()]
    lines[number - 1] = change(lines[number - 1])
    Path(path).write_text("".join(f"{json.dumps(line, sort_keys=True)}\n" for line in lines))


def first_clean_mistake(folder):
    marks = (r["loss"] and not (r["fallback"] or r["faults"]) for r in logged(folder))
    return next(number for number, is_one in enumerate(marks, start=1) if is_one)


def to_the_best(line):
    return line | {"action": line["best_actions"][0], "loss": 0.0}


def with_the_move_as_best(line):
    values = line["values"] | {line["action"]: 99.0}
    return line | {"values": values, "best_actions": [line["action"]], "loss": 0.0}


EDITS = {
    "action and loss": to_the_best,
    "key": with_the_move_as_best,
    "reply too": lambda line: (
        to_the_best(line)
        | {"reply": line["reply"].replace(line["action"], line["best_actions"][0])}
    ),
    "passed off as old": lambda line: {
        name: value
        for name, value in with_the_move_as_best(line).items()
        if name not in ("checksum", "reader_version", "key_version")
    },
}


@pytest.mark.parametrize("game", ["holdem", "poker"])
@pytest.mark.parametrize("name", EDITS)
def test_an_edited_grade_is_an_error_with_its_line(game, name):
    summary = run(game, "bot:random", episodes=1 if game == "holdem" else 4, out="run")
    number = first_clean_mistake("run")
    edit_line("run/decisions.jsonl", number, lambda line: line)  # saving it again is no edit
    assert report("run").ev == summary.ev
    edit_line("run/decisions.jsonl", number, EDITS[name])
    with pytest.raises(InputError, match=f"line {number}, is damaged"):
        report("run")


def test_an_earlier_releases_log_is_held_to_its_clean_replies():
    shutil.copytree(STORED / "release-3d8f1a5/holdem-exam/finished", "run")
    number = first_clean_mistake("run")
    edit_line("run/decisions.jsonl", number, to_the_best)
    with pytest.raises(InputError, match=f"line {number}, is damaged.*not the one in its reply"):
        report("run")


def test_an_edited_weight_is_an_error_with_its_line():
    run("holdem", "bot:random", exam=True, episodes=5, out="run")
    edit_line("run/questions.jsonl", 3, lambda line: line | {"weight": 1e-9})
    with pytest.raises(InputError, match=r"questions\.jsonl, line 3, is damaged"):
        report("run")
