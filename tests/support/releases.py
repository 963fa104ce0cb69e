"""What each release stored, in tests/data/runs/release-VERSION, and how it was recorded.

To record a new release, give its installed command. An older one is never recorded again.

    PYTHONPATH=tests .venv/bin/python -m support.releases path/to/bin/showdown
"""

import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import pytest

from support.server import ChatServer, error

STORED = Path(__file__).parents[1] / "data" / "runs"

_MODEL = ["-m", "scripted", "--base-url", "SERVER", "--input-price", "1", "--output-price", "4"]
_SHORT_SESSIONS = ["-a", '{"ruleset": {"hands_per_session": 4}, "show_bankroll": true}']
_SHORT_SHOES = {"winners": 2, "losers": 2}
_COUNT_TABLE = _SHORT_SHOES | {"seats": 4, "table": ["rival", "self", "counter"], "memory": "notes"}
_POKER_TABLE = {"opponent_mode": "llm", "opponent_models": ["rival"], "use_llm_poker": True}

# SERVER stands for the URL of a server that answers with `scripted_model`.
RUNS = {
    "holdem": ["holdem", *_MODEL, "-n", "3", "--seed", "7", *_SHORT_SESSIONS],
    "holdem-bot": ["holdem", "-m", "bot:random", "-n", "3", *_SHORT_SESSIONS],
    "holdem-spots": ["holdem", *_MODEL, "--strict", "--spots", "holdem.jsonl"],
    "count": ["count", *_MODEL, "-n", "7", "-a", json.dumps(_SHORT_SHOES)],
    "count-table": ["count", *_MODEL, "-n", "2", "-a", json.dumps(_COUNT_TABLE)],
    "poker": ["poker", *_MODEL, "-n", "12", "--temperature", "0.5", "-a", '{"seed": 3}'],
    "poker-table": ["poker", *_MODEL, "-n", "8", "-a", json.dumps(_POKER_TABLE)],
}
DATASETS = {
    "holdem": ["holdem", "-n", "9", "--seed", "7", "--played-by", "bot:passive"],
    "count": ["count", "-n", "4", "--supervised", "--split", "test"],
    "poker": ["poker", "-n", "4", "--split", "train", "-a", '{"num_opponents": 1}'],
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
    else:
        reply = {"action": ("fold", "call", "raise")[roll % 3]}
    text = json.dumps(reply, ensure_ascii=False)
    return {0: "Let me think.", 1: f"My move:\n```json\n{text}\n```"}.get(roll // 6 % 7, text)


def assert_holds(found, stored, ignoring=frozenset(), place="value"):
    """A later release may say more. Its sentences may change, and its figures may not."""
    if isinstance(stored, dict):
        for name in stored.keys() - {"folder", "notes", "situation", *ignoring}:
            assert name in found, f"{place}.{name} is gone"
            assert_holds(found[name], stored[name], ignoring, f"{place}.{name}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), f"{place} has {len(found)} items, not {len(stored)}"
        for index, pair in enumerate(zip(found, stored, strict=True)):
            assert_holds(*pair, ignoring, f"{place}[{index}]")
    else:
        expected = pytest.approx(stored, rel=1e-9) if isinstance(stored, float) else stored
        assert found == expected, f"{place} is {found!r}, not {stored!r}"


def with_server(arguments, server):
    return [server.url if argument == "SERVER" else argument for argument in arguments]


def record(program):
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
    folders = {
        json.loads(showdown("run", *arguments, "--dry-run", "--json"))["folder"]: arguments
        for arguments in COMMANDS_WITH_DEFAULT_FOLDERS
    }
    commands = {"runs": RUNS, "datasets": DATASETS, "default_folders": folders}
    (work / "commands.json").write_text(json.dumps(commands, indent=1) + "\n")
    release = STORED / f"release-{showdown('--version').strip()}"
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


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
