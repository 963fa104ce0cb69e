"""Runs the real command in a real process, and reads what it wrote."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "showdown"]

started = []  # killed as each test ends
# A shell's background job ignores Ctrl-C, and so would every process that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def showdown(*arguments, expect=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def showdown_json(*arguments, **options):
    return json.loads(showdown(*arguments, "--json", **options).stdout)


def start(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started.append(subprocess.Popen(list(map(str, command)), **pipes))
    return started[-1]


def start_showdown(*arguments):
    return start(*COMMAND, *arguments)


def logged(folder):
    """The whole lines of a run's log."""
    path = Path(folder, "decisions.jsonl")
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def scores(summary):
    """A summary without what depends on timing, on the server's luck, or on where it is kept."""
    data = summary if isinstance(summary, dict) else summary.model_dump(mode="json")
    kept = {k: v for k, v in data.items() if k not in ("latency", "retries", "folder")}
    return kept | {"others": {name: scores(o) for name, o in data.get("others", {}).items()}}


def wait_until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "waited too long"
        time.sleep(0.01)
