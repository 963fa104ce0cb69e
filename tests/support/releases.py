"""What each release stored, in tests/data/runs/release-NAME, and how it was recorded.

To record a new release, give its installed command and a name. None is ever recorded again.

    PYTHONPATH=tests .venv/bin/python -m support.releases path/to/bin/showdown NAME
"""

import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import pytest

from support.server import ChatServer, Request, anthropic_message, completion, error

STORED = Path(__file__).parents[1] / "data" / "runs"

_MODEL = ["-m", "scripted", "--base-url", "SERVER", "--input-price", "1", "--output-price", "4"]
_SHORT_SESSIONS = ["-a", '{"ruleset": {"hands_per_session": 4}, "show_bankroll": true}']
_SHORT_SHOES = {"winners": 2, "losers": 2}
_COUNT_TABLE = _SHORT_SHOES | {"seats": 4, "table": ["rival", "self", "counter"], "memory": "notes"}
_POKER_TABLE = {"opponent_mode": "llm", "opponent_models": ["rival"], "use_llm_poker": True}
_FACE_UP = ["-a", '{"ruleset": {"hands_per_session": 4, "dealer_cards_face_up": 1}}']
_RIVER = {"board": "Ks7d2c4h9s", "pot": 100, "stack": 200, "bets": [75]}
_SMALL_RANGES = _RIVER | {"first_range": "AA,QJs", "second_range": "KQs,99"}
# A later release reads each of these spellings in another way, or refuses it.
_ODD_RANGES = _RIVER | {"first_range": "QQ:0.5,TT+,65s+", "second_range": "KQ,88,AA:0,75"}

# SERVER stands for the URL of a server that answers with `scripted_model`.
RUNS = {
    "holdem": ["holdem", *_MODEL, "-n", "3", "--seed", "7", *_SHORT_SESSIONS],
    "holdem-bot": ["holdem", "-m", "bot:random", "-n", "3", *_SHORT_SESSIONS],
    "holdem-spots": ["holdem", *_MODEL, "--strict", "--spots", "holdem.jsonl"],
    "count": ["count", *_MODEL, "-n", "7", "-a", json.dumps(_SHORT_SHOES)],
    "count-table": ["count", *_MODEL, "-n", "2", "-a", json.dumps(_COUNT_TABLE)],
    "poker": ["poker", *_MODEL, "-n", "12", "--temperature", "0.5", "-a", '{"seed": 3}'],
    "poker-table": ["poker", *_MODEL, "-n", "8", "-a", json.dumps(_POKER_TABLE)],
    "holdem-face-up": ["holdem", *_MODEL, "-n", "3", *_FACE_UP],
    "holdem-exam": ["holdem", *_MODEL, "--exam", "-n", "12"],
    "count-exam": ["count", *_MODEL, "--exam", "-n", "12"],
    "endgame": ["endgame", *_MODEL, "-n", "9"],
    "endgame-exam": ["endgame", *_MODEL, "--exam", "-n", "6"],
    "endgame-odd-ranges": ["endgame", *_MODEL, "-n", "6", "-a", json.dumps(_ODD_RANGES)],
    "whole-range": [
        *("endgame", *_MODEL, "-n", "2"),
        *("-a", json.dumps(_SMALL_RANGES | {"whole_range": True})),
    ],
}
# A later release would play or read these replies in another way, so they are only reported.
READ_ONLY_RUNS = {
    "odd-replies": ["poker", "-m", "odd", "--base-url", "SERVER", "-n", "14", "--deadline", "1"],
    "anthropic": [
        *("poker", "-m", "anthropic:scripted", "--base-url", "SERVER", "-n", "4"),
        *("--structured-output", "--reasoning-effort", "low"),
    ],
}
SUITE = """\
game = "holdem"
exam = true
episodes = 6
models = ["bot:simple", { model = "scripted", base_url = "SERVER" }]

[conditions.standard]

[conditions.no-hints]
options = { hints = false }
"""
# Each has taken in one wave of results, and has exported the next.
BATCHES = {
    "batch": ["holdem", "-m", "openai:scripted", "-n", "2", *_FACE_UP],
    "batch-count": ["count", "-m", "scripted", "-n", "3", "-a", json.dumps(_SHORT_SHOES)],
    "batch-anthropic": ["holdem", "-m", "anthropic:scripted", "-n", "2", *_FACE_UP],
}
DATASETS = {
    "holdem": ["holdem", "-n", "9", "--seed", "7", "--played-by", "bot:passive"],
    "count": ["count", "-n", "4", "--supervised", "--split", "test"],
    "poker": ["poker", "-n", "4", "--split", "train", "-a", '{"num_opponents": 1}'],
    "holdem-exam": ["holdem", "--exam", "-n", "4"],
    "endgame": ["endgame", "-n", "4", "--supervised"],
    "endgame-odd-ranges": ["endgame", "-n", "4", "-a", json.dumps(_ODD_RANGES)],
}
_LOCAL = ["-m", "org/llama:8b", "--base-url", "http://127.0.0.1:8080/v1"]
_SAMPLING = ["--temperature", "0.5", "--max-tokens", "99", "--extra-body", '{"top_p": 0.9}']
# Only ever given with --dry-run, which asks nothing.
COMMANDS_WITH_DEFAULT_FOLDERS = [
    *(
        [game, *flags]
        for game in ("holdem", "count", "poker")
        for flags in (
            [],
            ["-m", "bot:random", "--seed", "7", "-n", "2", "--concurrency", "3"],
            ["-m", "openai:gpt-4o-mini", "--reasoning-effort", "low", "--structured-output"],
            [*_LOCAL, *_SAMPLING, "--strict", "--deadline", "30", "--no-system-role"],
        )
    ),
    ["holdem", *_SHORT_SESSIONS],
    ["holdem", "-a", '{"hints": false, "chat": true}'],
    ["holdem", "--spots", "holdem.jsonl"],
    ["count", *_LOCAL, "-a", json.dumps(_COUNT_TABLE)],
    ["poker", *_LOCAL, "-a", json.dumps(_POKER_TABLE)],
    ["poker", "-a", '{"seed": 3, "streets": ["river"]}'],
    ["holdem", "--exam", "-n", "5", "-m", "openai:gpt-4o-mini"],
    ["holdem", "-m", "anthropic:claude-haiku-4-5"],
    ["holdem", "-m", "openai:gpt-5-pro", "--api", "responses"],
    ["endgame", *_LOCAL],
]


def scripted_model(request):
    """Plays by a hash of the prompt, with some faults. Stored runs depend on it: never edit it."""
    roll = zlib.crc32((request.body["model"] + request.prompt).encode())
    system = request.messages[0]["content"]
    if "action_type" in system:
        legal = json.loads(request.prompt)["legal_actions"]
        reply = {"action_type": legal[roll % len(legal)], "table_message": "", "rationale": "♠"}
    elif "p_win" in system:
        reply = {"action": ("bet", "pass")[roll % 2], "p_win": 0.5, "expected_other_bettors": 1}
        reply |= {"note": f"{roll:x}"} if '"note"' in system else {}
    elif "Opponent's range" in request.prompt:
        legal = re.findall(r"[:,] (check|bet\w*|fold|call|raise)", request.prompt.splitlines()[-1])
        reply = {"action": legal[roll % len(legal)]} | ({"mix": ""} if '"mix"' in system else {})
    else:
        reply = {"action": ("fold", "call", "raise")[roll % 3]}
    text = json.dumps(reply, ensure_ascii=False)
    return {0: "Let me think.", 1: f"My move:\n```json\n{text}\n```"}.get(roll // 6 % 7, text)


def _odd_model():
    """Answers in turn with replies on which readers have differed, and with none in time."""
    fold, call = '{"action": "fold"}', '{"action": "call"}'
    answers = itertools.cycle(
        [
            f"<reasoning>Perhaps {fold}</reasoning>{call}",
            f"<reasoning>Perhaps {fold}</reasoning>",
            f"<think>Hm.</think>{call}</think>",
            call[:-1],
            completion(call[:9], finish_reason="length"),
            completion("", reasoning_content=call),
            None,
        ]
    )
    return lambda request: next(answers) or time.sleep(3) or call


def answer_batch(requests, results):
    """Answer a batch file as its provider would, with `scripted_model`."""
    rows = []
    for line in map(json.loads, Path(requests).read_text("utf-8").splitlines()):
        if body := line.get("params"):
            messages = [{"role": "system", "content": body["system"]}, *body["messages"]]
            text = scripted_model(Request("", {}, body | {"messages": messages}))
            row = {"result": {"type": "succeeded", "message": anthropic_message(text).body}}
        else:
            text = scripted_model(Request("", {}, line["body"]))
            row = {"response": {"status_code": 200, "body": completion(text).body}}
        rows.append(json.dumps({"custom_id": line["custom_id"], **row}) + "\n")
    Path(results).write_text("".join(rows), "utf-8")
    return len(rows)


def assert_holds(found, stored, ignoring=frozenset(), place="value", slack=0.0):
    """A later release may say more. Its sentences may change, and its figures may not."""
    if isinstance(stored, dict):
        for name in stored.keys() - {"folder", "notes", "situation", *ignoring}:
            assert name in found, f"{place}.{name} is gone"
            assert_holds(found[name], stored[name], ignoring, f"{place}.{name}", slack)
    elif isinstance(stored, list):
        assert len(found) == len(stored), f"{place} has {len(found)} items, not {len(stored)}"
        for index, pair in enumerate(zip(found, stored, strict=True)):
            assert_holds(*pair, ignoring, f"{place}[{index}]", slack)
    else:
        expected = (
            pytest.approx(stored, rel=1e-9, abs=slack + 1e-12)
            if isinstance(stored, float)
            else stored
        )
        assert found == expected, f"{place} is {found!r}, not {stored!r}"


def with_server(arguments, server):
    return [server.url if argument == "SERVER" else argument for argument in arguments]


def record(program, release_name):
    def showdown(*arguments, expect=0):
        done = subprocess.run([program, *arguments], cwd=work, capture_output=True, text=True)
        assert done.returncode == expect, done.stderr
        return done.stdout

    work = Path(tempfile.mkdtemp())
    for name, arguments in DATASETS.items():
        for suffix in ("jsonl", "parquet"):
            showdown("dataset", *arguments, "--out", f"{name}.{suffix}")
    for name, arguments in RUNS.items():
        _record_run(showdown, work, name, arguments)
    for name, arguments in READ_ONLY_RUNS.items():
        with ChatServer(_odd_model() if name == "odd-replies" else scripted_model) as server:
            showdown("run", *with_server(arguments, server), "--out", name)
        (work / f"{name}.report.json").write_text(showdown("report", name, "--json"))
    with ChatServer(scripted_model) as server:
        (work / "suite.toml").write_text(SUITE.replace("SERVER", server.url))
        result = showdown("suite", "suite.toml", "--out", "suite", "--json")
    (work / "suite.toml").write_text(SUITE)
    (work / "suite.report.json").write_text(result)
    for name, arguments in BATCHES.items():
        _record_batch(showdown, work, name, arguments)
    folders = {
        json.loads(showdown("run", *arguments, "--dry-run", "--json"))["folder"]: arguments
        for arguments in COMMANDS_WITH_DEFAULT_FOLDERS
    }
    commands = {"runs": RUNS, "datasets": DATASETS, "default_folders": folders}
    commands |= {"read_only_runs": READ_ONLY_RUNS, "batches": BATCHES}
    (work / "commands.json").write_text(json.dumps(commands, indent=1) + "\n")
    release = STORED / f"release-{release_name}"
    shutil.copytree(work, release, ignore=shutil.ignore_patterns(".*"))
    shutil.rmtree(work)


def _record_run(showdown, work, name, arguments):
    finished, unfinished = f"{name}/finished", f"{name}/unfinished"
    with ChatServer(scripted_model) as server:
        showdown("run", *with_server(arguments, server), "--out", finished)
    lines = (work / finished / "decisions.jsonl").read_bytes().splitlines(keepends=True)
    answers = 2 * len(lines) // 3
    if "SERVER" in arguments:
        asked = itertools.count()  # the key is revoked in mid-run, with requests in flight
        with ChatServer(
            lambda request: scripted_model(request) if next(asked) < answers else error(401)
        ) as server:
            showdown("run", *with_server(arguments, server), "--out", unfinished, expect=1)
    else:  # as `kill -9` can leave a folder, with a torn last line
        shutil.copytree(work / finished, work / unfinished)
        torn = b"".join(lines[:answers]) + lines[answers][:100]
        (work / unfinished / "decisions.jsonl").write_bytes(torn)
    for folder in (finished, unfinished):
        (work / f"{folder}.report.json").write_text(showdown("report", folder, "--json"))


def _record_batch(showdown, work, name, arguments):
    """`waiting` has exported `requests.jsonl`. The report is of that run, played to its end."""
    requests, results = work / "requests.jsonl", work / "results.jsonl"
    command = ("run", *arguments, "--out", f"{name}/finished", "--export", requests)
    showdown(*command)
    for wave in itertools.count():
        if not answer_batch(requests, results):
            break
        showdown(*command, "--replies", results)
        if wave == 0:
            shutil.copytree(work / name / "finished", work / name / "waiting")
            shutil.copy(requests, work / name)
    report = showdown("report", f"{name}/finished", "--json")
    (work / name / "finished.report.json").write_text(report)
    shutil.rmtree(work / name / "finished")
    requests.unlink()
    results.unlink()


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute(), sys.argv[2])
