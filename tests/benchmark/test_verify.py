"""`showdown verify` against forgers who also mend the checksums, and packs."""

import json
import zipfile
from pathlib import Path

import pytest

import showdown
from showdown._runs import pack
from showdown._runs.log import Line, _checksum_of
from showdown._runs.questions import _checksum
from showdown.games import Question
from support.cli import logged, showdown_json
from support.cli import showdown as command
from support.models import whimsical

RUN = Path("results/python-sometimes_silent/house-rules")


def forge(folder, name, number, change):
    lines = logged(folder, name)
    line = lines[number - 1]
    change(line)
    if name == "decisions.jsonl":
        versions = line["reader_version"], line["key_version"]
        line["checksum"] = _checksum_of(Line(**line), *versions)
    else:
        line["checksum"] = _checksum(number, Question.from_json(json.dumps(line)))
    Path(folder, name).write_text("".join(json.dumps(each) + "\n" for each in lines))


def first_mistake(folder):
    return next(n for n, x in enumerate(logged(folder), 1) if x["loss"] and not x["fallback"])


def better_action(line):
    line.update(action=line["best_actions"][0], loss=0.0)


def better_reply(line):
    line["reply"] = line["reply"].replace(line["action"], line["best_actions"][0])


def kinder_key(line):
    line["values"][line["action"]] = max(line["values"].values())
    line.update(best_actions=line["legal_actions"], loss=0.0)


def as_if_earlier(line):
    better_action(line)
    line["reader_version"] = 1


def as_if_too_long(line):
    better_action(line)
    line["faults"] = ["too_long:reply"]


def test_true_results_pass_and_what_cannot_be_checked_is_said(results):
    shown = command("verify", results).stdout
    assert "Verified: 0 disagreements in 180 lines of 15 runs" in shown
    assert "That the replies came from the named model" in shown


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("decisions.jsonl", better_action, "the reply reads as another action"),
        ("decisions.jsonl", as_if_earlier, "the reply reads as another action"),
        ("decisions.jsonl", as_if_too_long, "the reply reads as another action"),
        ("decisions.jsonl", better_reply, "the reply reads as another action"),
        ("decisions.jsonl", kinder_key, "the answer key gives another values"),
        ("decisions.jsonl", lambda x: x["observation"].update(street="x"), "another observation"),
        ("questions.jsonl", lambda x: x.update(weight=1e-9), "the seed gives another weight"),
        ("questions.jsonl", lambda x: x["decision"].update(prompt="Fold."), "another prompt"),
        ("questions.jsonl", lambda x: x["key"].update(best_actions=["x"]), "another key"),
    ],
)
def test_a_forged_line_is_named(results, name, change, cause):
    forge(RUN, name, number := first_mistake(RUN), change)
    [found] = showdown_json("verify", RUN, expect=1)["disagreements"]
    assert found.startswith(f"{RUN / name}, line {number}: ")
    assert cause in found


def test_a_deleted_line_a_deleted_part_and_an_edited_system_prompt_are_caught(results):
    log = RUN / "decisions.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[1:]))
    header = RUN / "run.json"
    header.write_text(header.read_text().replace("No other seat sees it.", "Always fold."))
    Path("results/python-sometimes_silent/count").rename("aside")
    found = "\n".join(showdown.verify(RUN.parent).disagreements)
    for cause in ("a line was deleted", "system prompt is not the game's", "count is missing"):
        assert cause in found


@pytest.mark.parametrize("game", ["holdem", "count", "poker", "endgame"])
def test_an_ordinary_run_is_dealt_again(game):
    folder = showdown.run(game, whimsical, episodes=2 if game in ("holdem", "count") else 8).folder
    assert showdown.verify(folder).passed
    forge(folder, "decisions.jsonl", number := first_mistake(folder), kinder_key)
    [found] = showdown.verify(folder).disagreements
    assert f"line {number}: the answer key" in found


def test_a_reading_of_an_earlier_release_is_said_to_be_unchecked():
    folder = showdown.run("poker", whimsical, episodes=8).folder
    forge(folder, "decisions.jsonl", first_mistake(folder), as_if_earlier)
    found = showdown.verify(folder)
    assert found.passed
    assert "1 line that an earlier release" in found.not_checked[-1]


def without_places(result):
    return json.loads(
        json.dumps(result), object_hook=lambda x: {k: x[k] for k in x if "folder" not in k}
    )


def test_a_pack_opens_as_its_folder_does(results):
    expected = showdown_json("report", results, "--pack", "results.zip")
    opened = showdown_json("report", "results.zip", "--table", "t.csv", "--pack", "again.zip")
    assert without_places(opened) == without_places(expected)
    assert showdown.verify("again.zip").lines == 180
    assert showdown.verify("results.zip").passed


def test_a_pack_replaces_only_a_pack(results):
    Path("mine.zip").write_text("mine")
    assert "not a pack" in command("report", results, "--pack", "mine.zip", expect=2).stderr
    assert Path("mine.zip").read_text() == "mine"


def flipped(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


def adding(name, data=b"x", method=zipfile.ZIP_DEFLATED):
    def add(path):
        with zipfile.ZipFile(path, "a", method) as file:
            file.writestr(name, data)

    return add


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flipped, "damaged|whole pack"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "nor a whole pack"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a pack that --pack wrote"),
        (adding("../outside/run.json"), "outside its folder"),
        (adding("/etc/run.json"), "outside its folder"),
        (adding("a\\..\\b"), "outside its folder"),
        (adding("large", bytes(3_000_000)), "holds at most 2,000,000 bytes"),
        (adding("other", method=zipfile.ZIP_LZMA), "not a pack that --pack wrote"),
    ],
)
def test_a_bad_pack_is_refused(results, monkeypatch, spoil, cause):
    monkeypatch.setattr(pack, "MAX_BYTES", 2_000_000)
    command("report", "results/bot-optimal", "--pack", "results.zip")
    spoil(Path("results.zip"))
    for opener in (showdown.report, showdown.verify):
        with pytest.raises(showdown.InputError, match=cause):
            opener("results.zip")


def test_a_true_reply_past_the_limit_passes():
    def endless(messages):
        return whimsical(messages) + " " * 1_000_000

    summary = showdown.run("holdem", endless, exam=True, episodes=1)
    assert summary.faults == {"too_long:reply": 1}
    assert showdown.verify(summary.folder).passed
