"""The solver beside b-inary/postflop-solver, on rivers, turns and flops.

The rival is under the AGPL, so the small program that calls it is not here. POSTFLOP_SOLVER names
that program, built for one thread. It reads a game a line, with tabs between: the board, both
ranges, the pot, the stack, the bets and the raises (with spaces between), and the target as a share
of the pot. For each it writes the first player's value, the exploitability and the bytes it needed.
"""

import csv
import os
import subprocess
from functools import partial
from pathlib import Path

import pytest

from showdown import endgame

DATA = Path(__file__).parents[1] / "tests" / "data"
COLUMNS = "board", "first_range", "second_range", "pot", "stack", "bets", "raises"
RIVAL = "postflop-solver"
# The big blind's call against the button's raise, with 100 big blinds.
FULL_FLOP = {
    "board": "Td9d6h",
    "first_range": "99-22,AJs-A2s,KJs-K2s,Q2s+,J4s+,T6s+,95s+,85s+,74s+,63s+,53s+,43s,AJo-A2o,K8o+,"
    "Q9o+,J9o+,T8o+,98o,87o,76o",
    "second_range": "22+,A2+,K2s+,K7o+,Q4s+,Q9o+,J7s+,J9o+,T7s+,T9o,96s+,85s+,75s+,64s+,53s+",
    "pot": "550",
    "stack": "9750",
    "bets": "33% 75%",
}


def games_in(name):
    with (DATA / name).open() as file:
        for number, row in enumerate(csv.DictReader(file)):
            street = {6: "flop", 8: "turn", 10: "river"}[len(row["board"])]
            yield pytest.param(row, street, id=f"{street}-{number}")


def cases():
    """Each game with its group, its target, and how often to solve it in one timing."""
    for game in [*games_in("endgames.csv"), *games_in("turns_and_flops.csv")]:
        row, street = game.values
        target, repeats = (1e-4, 20) if street == "river" else (1e-3, 1)
        group = f"Solving a {street} to {100 * target:g}% of the pot"
        yield pytest.param(row, group, target, repeats, id=game.id)
    group = "Solving a flop with full ranges to 0.5% of the pot"
    yield pytest.param(FULL_FLOP, group, 5e-3, 1, id="full", marks=pytest.mark.slow)


def game_in(row):
    return {name: row[name] for name in COLUMNS[:3]} | {
        "pot": int(row["pot"]),
        "stack": int(row["stack"]),
        "bets": [size if "%" in size else int(size) for size in row["bets"].split()],
        "raises": [*map(float, row.get("raises", "").split())],
    }


@pytest.mark.parametrize("contender", ["Showdown", RIVAL])
@pytest.mark.parametrize(("row", "group", "target", "repeats"), list(cases()))
def test_one_thread(measure, row, group, target, repeats, contender):
    game = game_in(row)
    timed = partial(measure, group, contender, items=repeats, rounds=1, case=str(game))
    if contender != RIVAL:
        timed(lambda: [endgame.solve(**game, target=target, threads=1) for _ in range(repeats)])
        return
    program = os.environ.get("POSTFLOP_SOLVER") or pytest.skip("POSTFLOP_SOLVER is not set")
    lines = ("\t".join([*(row.get(name, "") for name in COLUMNS), str(target)]) + "\n") * repeats
    answer = timed(lambda: subprocess.check_output([program], input=lines, text=True))
    _, exploitability, needed = map(float, answer.splitlines()[0].split())
    assert exploitability <= 1.001 * target * game["pot"]
    assert len(game["board"]) == 10 or 1e9 * endgame.memory_gb(**game) <= needed


@pytest.mark.parametrize("threads", [2, 1])
@pytest.mark.parametrize(("row", "street"), list(games_in("turns_and_flops.csv")))
def test_two_threads(measure, row, street, threads):
    game, contender = game_in(row), "Showdown" if threads == 2 else "one thread"
    work = partial(endgame.solve, **game, target=1e-3, threads=threads)
    group = f"Solving a {street} on two threads"
    measure(group, contender, work, wall=True, rounds=1, case=str(game))
