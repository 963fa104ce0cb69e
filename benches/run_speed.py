"""Times whole commands beside another version of Showdown. Prints docs/performance.md's figures.

    python benches/run_speed.py OTHER_PYTHON [--hands 300000]

OTHER_PYTHON is the interpreter of an environment that has the other version installed.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.models import whimsical
from support.server import ChatServer, Request

ROUNDS = 3  # a machine's speed drifts, so the versions take turns and the quickest time counts
HANDS_PER_SESSION = 30
REPLY_SECONDS = 0.2
CONCURRENCY = 64


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(python: str, *arguments: object) -> Cost:
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([python, "-m", "showdown", *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(time.perf_counter() - started, usage.ru_maxrss / unit)


def print_row(work: str, other: Cost, ours: Cost) -> None:
    times = f"{other.seconds:.3g} s | {ours.seconds:.3g} s | {other.seconds / ours.seconds:.1f}"
    print(f"| {work} | {times} | {other.megabytes:.0f} MB | {ours.megabytes:.0f} MB |", flush=True)


def bulk_work(pythons: list[str], hands: int) -> None:
    sessions = hands // HANDS_PER_SESSION
    commands = {
        f"Play {hands:,} hands of `bot:simple`": f"run holdem -n {sessions} --out {{}}",
        "Resume them": f"run holdem -n {sessions + 1} --out {{}}",
        "Report them": "report {}",
        f"Export {hands:,} rows as Parquet": f"dataset holdem -n {hands} --out {{}}/rows.parquet",
    }
    costs = defaultdict(list)
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            for (work, command), (n, python) in product(commands.items(), enumerate(pythons)):
                costs[work, n].append(measure(python, *command.format(f"{folder}/{n}").split()))
    print("| Work | Other | This | Times as fast | Other's memory | This one's |")
    print("|---|--:|--:|--:|--:|--:|")
    for work in commands:
        print_row(work, min(costs[work, 0]), min(costs[work, 1]))
    rounds = [[measure(python, "ev", "AhKd") for python in pythons] for _ in range(11)]
    print_row("`showdown ev AhKd`", *map(min, zip(*rounds, strict=True)))


class Served(NamedTuple):
    """Times over that of a server that is always kept full."""

    whole_command: float
    first_request_to_last_reply: float
    requests: int


def against_the_ideal(python: str, *flags: object) -> Served:
    shutil.rmtree("served", ignore_errors=True)
    arrivals = []

    def respond(request: Request) -> str:
        arrivals.append(time.perf_counter())
        time.sleep(REPLY_SECONDS)
        return whimsical(request.messages)

    with ChatServer(respond) as server:
        model = ("-m", "m", "--base-url", server.url, "--concurrency", CONCURRENCY)
        seconds = measure(python, "run", "holdem", *flags, *model, "--out", "served").seconds
    ideal = len(arrivals) * REPLY_SECONDS / CONCURRENCY
    asking = max(arrivals) + REPLY_SECONDS - min(arrivals)
    return Served(seconds / ideal, asking / ideal, len(arrivals))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_python")
    parser.add_argument("--hands", type=int, default=300_000)
    arguments = parser.parse_args()
    pythons = [str(Path(arguments.other_python).absolute()), sys.executable]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        bulk_work(pythons, arguments.hands)
        print("\n| Requests | Other's asking | This one's | Other's command | This one's |")
        print("|--:|--:|--:|--:|--:|")
        for sessions in (20, 100):
            runs = [against_the_ideal(python, "-n", sessions) for python in pythons * ROUNDS]
            both = min(runs[::2]), min(runs[1::2])
            ratios = [run.first_request_to_last_reply for run in both]
            ratios += [run.whole_command for run in both]
            cells = " | ".join(f"{ratio:.2f}" for ratio in ratios)
            print(f"| {both[1].requests:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
