"""What the runner adds to a model's own time, and how it scales. Prints docs/running.md's figures.

Each figure is of the whole command in a process of its own, start-up included.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.cli import COMMAND
from support.models import whimsical
from support.server import ChatServer

REPLY_SECONDS = 0.2
CONCURRENCY = 64


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return time.perf_counter() - started, usage.ru_maxrss / unit


def against_the_ideal(episodes: int) -> None:
    with ChatServer(lambda r: time.sleep(REPLY_SECONDS) or whimsical(r.messages)) as server:
        model = ("-m", "m", "--base-url", server.url, "--concurrency", CONCURRENCY)
        seconds, _ = measure("run", "holdem", "-n", episodes, *model, "--out", f"n{episodes}")
    requests = len(server.requests)
    ideal = requests * REPLY_SECONDS / CONCURRENCY
    print(f"{requests:,} requests: {seconds:.1f} s, {seconds / ideal:.2f} times the ideal")


def scaling() -> None:
    print("\n| `bot:simple` | 30,000 hands | 300,000 hands | Ratio | Peak memory |")
    print("|---|--:|--:|--:|--:|")
    steps = {
        "Run": lambda n: ("run", "holdem", "-n", n, "--out", n),
        "Resume": lambda n: ("run", "holdem", "-n", n + 1, "--out", n),
        "Report": lambda n: ("report", n),
    }
    for name, command in steps.items():
        (small, _), (large, megabytes) = measure(*command(1000)), measure(*command(10_000))
        print(
            f"| {name} | {small:.1f} s | {large:.1f} s | {large / small:.1f} | {megabytes:.0f} MB |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for episodes in (20, 100):
            against_the_ideal(episodes)
        scaling()
