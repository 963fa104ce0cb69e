"""How long the Count's exact grid takes, in the solver and as a whole command."""

import json
import subprocess
import sys
import time

SHOES = [(6, 10), (6, 52), (20, 260)]  # seats, and cards of each kind
TRIES = 5

IN_SOLVER = """
import json, sys, time
from showdown import count
started = time.perf_counter()
count.solve(**json.loads(sys.argv[1]))
print(time.perf_counter() - started)
"""


def python(*arguments: str) -> tuple[str, float]:
    """A new process each time, so that nothing is cached. Returns its output and its seconds."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True)
    return done.stdout, time.perf_counter() - started


def main() -> None:
    print(f"seats  cards  solver s  command s   (best of {TRIES})")
    for seats, each in SHOES:
        options = json.dumps({"seats": seats, "winners": each, "losers": each})
        solver = min(float(python("-c", IN_SOLVER, options)[0]) for _ in range(TRIES))
        command = min(
            python("-m", "showdown", "solve", "count", "-a", options)[1] for _ in range(TRIES)
        )
        print(f"{seats:5}{2 * each:7}{solver:10.3f}{command:11.2f}", flush=True)


if __name__ == "__main__":
    main()
