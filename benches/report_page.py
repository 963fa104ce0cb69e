"""How large the report of 100,000 hands is, and how long it takes to write and to open.

    python benches/report_page.py

The player is a script that plays at random and explains itself at length, so that the page has as
many decision cards as it can hold, with plenty of text in them.
"""

import json
import math
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import showdown
from showdown.games import Message
from showdown.holdem import Ruleset

HANDS = 100_000
OPENINGS = 5
RATIONALE = "The dealer may not qualify, and the board could still pair. " * 20


async def talker(messages: list[Message]) -> str:
    prompt = messages[-1]["content"]
    action = random.Random(prompt).choice(json.loads(prompt)["legal_actions"])
    return json.dumps({"action_type": action, "table_message": "", "rationale": RATIONALE})


def seconds_to_open(file: Path) -> tuple[list[float], str]:
    """Until the first frame after the script has run, each time in a new, offline context."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(OPENINGS):
            page = browser.new_page(offline=True)
            page.goto(file.as_uri())
            painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
            times.append(page.evaluate(f"{painted}.then(() => performance.now() / 1000)"))
            left_out = page.locator(".left-out").inner_text()
            page.close()
    return times, left_out


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, file = Path(scratch, "run"), Path(scratch, "report.html")
        episodes = math.ceil(HANDS / Ruleset().hands_per_session)
        summary = showdown.run("holdem", talker, episodes=episodes, out=folder)

        started = time.perf_counter()
        command = [sys.executable, "-m", "showdown", "report", folder, "--html", file]
        subprocess.run(command, check=True, capture_output=True)
        writing = time.perf_counter() - started

        times, left_out = seconds_to_open(file)
        log_size = (folder / "decisions.jsonl").stat().st_size
        print(f"run:   {summary.samples:,} hands, a log of {log_size / 1e6:,.0f} MB")
        print(f"page:  {file.stat().st_size / 1e6:.2f} MB, written in {writing:.1f} s")
        print(f"opens: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
        print(f"says:  {left_out}")


if __name__ == "__main__":
    main()
