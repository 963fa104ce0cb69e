"""Kills one run 200 times, against a server that fails one request in five.

Fails unless the final scores equal an unbroken run's and no logged decision was asked again.
"""

from __future__ import annotations

import json
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.cli import logged, scores, showdown_json, start_showdown
from support.models import served, whimsical
from support.server import DROP, ChatServer, Request, Response, error

KILLS = 200
EPISODES = 120
FAILURES = [
    DROP,
    error(429, Retry_After=0.05),
    error(500),
    error(503, Retry_After=0.05),
    Response({"choices": []}),
    Response("<html>Bad gateway</html>", 502),
]
SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]

chance = random.Random(0)
# Each process sends a key of its own, so that a late request is booked to the one that sent it.
asked: defaultdict[str, list[str]] = defaultdict(list)
answered: defaultdict[str, list[str]] = defaultdict(list)


def unreliable(request: Request) -> object:
    key = request.headers["Authorization"].removeprefix("Bearer ")
    asked[key].append(request.prompt)
    time.sleep(chance.uniform(0, 0.02))
    if chance.random() < 0.2:
        return chance.choice(FAILURES)
    answered[key].append(request.prompt)
    return whimsical(request.messages)


def command(server: ChatServer, out: str) -> tuple[object, ...]:
    model = ("-m", "m", "--base-url", server.url, "--api-key-var", "SOAK_KEY", "--max-retries", 20)
    return ("run", "holdem", "-n", EPISODES, "--concurrency", 16, "--out", out, *model)


def logged_prompts(folder: str) -> Counter[str]:
    return Counter(json.dumps(record["observation"]) for record in logged(folder))


def kill_one_attempt(server: ChatServer, key: str, start_up: float) -> float:
    """Kill during start-up and replay, or after some requests. Returns the start-up's length."""
    process, started = start_showdown(*command(server, "killed")), time.monotonic()
    if chance.random() < 0.3:
        time.sleep(chance.uniform(0, start_up))
    else:
        requests = chance.randint(1, 60)
        while len(asked[key]) < requests and process.poll() is None:
            start_up = start_up if asked[key] else time.monotonic() - started
            time.sleep(0.001)
    assert process.poll() is None, f"the run ended by itself: {process.communicate()[1]}"
    process.send_signal(chance.choice(SIGNALS))
    process.communicate(timeout=60)
    return start_up


def main() -> None:
    os.environ["SOAK_KEY"] = "unbroken"
    with ChatServer(served(whimsical)) as server:
        unbroken = showdown_json(*command(server, "unbroken"))
    everything, unlogged, start_up = logged_prompts("unbroken"), {}, 1.0

    with ChatServer(unreliable) as server:
        for attempt in range(KILLS + 1):
            key = os.environ["SOAK_KEY"] = f"attempt-{attempt}"
            unlogged[key] = everything - logged_prompts("killed")
            if attempt < KILLS:
                start_up = kill_one_attempt(server, key, start_up)
        final = showdown_json(*command(server, "killed"))

    for key, still_open in unlogged.items():
        assert set(asked[key]) <= set(still_open), f"{key} asked a logged decision"
        assert Counter(answered[key]) <= still_open, f"{key} was answered twice"
    assert scores(final) == scores(unbroken)
    requests, answers = (sum(map(len, kind.values())) for kind in (asked, answered))
    print(f"{KILLS} kills, {requests:,} requests, of which {requests - answers:,} failed.")
    print(f"{answers - final['decisions']:,} answers were in flight at a kill, and so lost.")
    print(f"All {final['decisions']:,} decisions were logged once, and the scores are equal.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
