"""The time to solve 25 rivers to 0.01% of the pot on one thread, beside a rival solver.

    python benches/endgame_solve.py [--rival EXECUTABLE]

The rival reads one game a line, with tabs between: the board, both ranges, the pot, the stack, the
bets (with spaces between), the target in chips, and how many times to solve it. For each it writes
a line, with tabs between: its least CPU seconds, the first player's value, the exploitability.

Ours is the CPU time of the whole call from Python, from the ranges' text to the checked result.
"""

import argparse
import csv
import subprocess
import time
from pathlib import Path
from statistics import median

from showdown import endgame

GAMES = Path(__file__).parents[1] / "tests" / "data" / "endgames.csv"
TARGET = 1e-4
ROUNDS, REPEATS = 3, 3


def ours(row: dict[str, str]) -> tuple[float, endgame.Solution]:
    cards = row["board"], row["first_range"], row["second_range"]
    pot, stack, bets = int(row["pot"]), int(row["stack"]), [*map(int, row["bets"].split())]
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        solution = endgame.solve(*cards, pot=pot, stack=stack, bets=bets, target=TARGET)
        times.append(time.process_time() - start)
    return min(times), solution


def theirs(rival: str, row: dict[str, str], solution: endgame.Solution) -> float:
    names = "board", "first_range", "second_range", "pot", "stack", "bets"
    target = TARGET * solution.pot
    line = "\t".join([*(row[name] for name in names), str(target), str(REPEATS)])
    answer = subprocess.check_output([rival], input=line + "\n", text=True)
    seconds, value, exploitability = map(float, answer.split())
    if exploitability > 1.001 * target or abs(value - solution.first_value) > 4 * target:
        raise SystemExit(f"the solvers disagree on {row['board']}: {answer.strip()}, {solution}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rival", metavar="EXECUTABLE")
    rival = parser.parse_args().rival
    with GAMES.open() as file:
        rows = list(csv.DictReader(file))
    print(
        f"{'board':12}{'bets':>10}{'iterations':>12}{'ours, ms':>10}{'rival, ms':>11}{'ratio':>7}"
    )
    results = []
    for row in rows:
        # They take turns, so that a machine's drift falls on both.
        own, other = [], []
        for _ in range(ROUNDS):
            seconds, solution = ours(row)
            own.append(1000 * seconds)
            other.append(1000 * theirs(rival, row, solution) if rival else float("nan"))
        results.append((min(own), min(other), min(other) / min(own)))
        label = f"{row['board']:12}{row['bets']:>10}{solution.iterations:12}"
        print("{}{:10.2f}{:11.2f}{:7.1f}".format(label, *results[-1]))
    for summary in (median, min, max):
        columns = map(summary, zip(*results, strict=True))
        print("{:34}{:10.2f}{:11.2f}{:7.1f}".format(summary.__name__, *columns))


if __name__ == "__main__":
    main()
