"""Runs the command line, and reads what it wrote."""

import io
import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

from showdown._cli import main

COMMAND = [sys.executable, "-m", "showdown"]

started = []  # killed as each test ends
# A shell's background job ignores Ctrl-C, and so would every process that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def showdown(*arguments, expect=0, input="", **process_options):
    """Runs a command in this process, which saves its imports.

    `process_options`, such as `env`, go to `subprocess.run` and start a new process. To send a
    signal, close a pipe or use a terminal, see `start_showdown` and `COMMAND`.
    """
    arguments = list(map(str, arguments))
    if process_options:
        pipes = {"input": input, "capture_output": True, "text": True}
        done = subprocess.run([*COMMAND, *arguments], timeout=300, **pipes, **process_options)
    else:
        done = _run_in_process(arguments, input)
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _run_in_process(arguments, typed):
    stdin, stdout, stderr = (
        io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (typed, "", "")
    )
    on_sigterm = signal.getsignal(signal.SIGTERM)  # `dataset` replaces it
    try:
        with patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr):
            main(arguments)
    except SystemExit as leaving:  # how every command ends
        code = leaving.code or 0
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)
    return subprocess.CompletedProcess(arguments, code, _written(stdout), _written(stderr))


def _written(stream):
    stream.flush()
    return stream.buffer.getvalue().decode().replace("\r\n", "\n")


def showdown_json(*arguments, **options):
    return json.loads(showdown(*arguments, "--json", **options).stdout)


def start(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started.append(subprocess.Popen(list(map(str, command)), **pipes))
    return started[-1]


def start_showdown(*arguments):
    return start(*COMMAND, *arguments)


def logged(folder, name="decisions.jsonl"):
    """The whole lines of a run's log."""
    path = Path(folder, name)
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def set_aside(folder):
    return logged(folder, "set_aside.jsonl")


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
