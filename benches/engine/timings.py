"""The engine's side of the table, and the clock. As a program, it times the portable path."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from showdown import card_names, evaluate, evaluate_batch, holdem
from showdown.holdem._solver import solve_table

BOARD_CARDS = {"flop": 3, "river": 5}
ROWS = {"flop": 100_000, "river": 2_000_000}
HANDS = 2_000_000
MANY_FLOPS = 10_000_000
FILE_ROWS = 1_000_000
SINGLE_CALLS = 10_000
SEEN = {"a dealer card": (1, 0), "two dealer cards": (2, 0), "10 dead cards": (0, 10)}
SEEN |= {"a dealer card and 10 dead": (1, 10), "30 dead cards": (0, 30)}
SECONDS_A_TURN = 0.3


class Work(NamedTuple):
    name: str
    rows: int
    run: Callable[[], object]


class Time(NamedTuple):
    """Seconds for one row."""

    cpu: float
    wall: float


def _clocks() -> np.ndarray:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = time.process_time() + children.ru_utime + children.ru_stime
    return np.array([cpu, time.perf_counter()])


def take_turns(works: Iterable[Work]) -> Iterator[tuple[str, Time]]:
    """Every sample of one round. Short work is repeated."""
    for work in works:
        end = time.perf_counter() + SECONDS_A_TURN
        while time.perf_counter() < end:
            before = _clocks()
            work.run()
            yield work.name, Time(*(_clocks() - before) / work.rows)


@cache
def deals(rows: int) -> np.ndarray:
    return holdem.deal_batch(1, rows)


def spots(street: str, rows: int) -> tuple[np.ndarray, np.ndarray]:
    return deals(rows)[:, :2].copy(), deals(rows)[:, 2 : 2 + BOARD_CARDS[street]].copy()


def kernels(threads: int) -> Iterator[Work]:
    for street, rows in ROWS.items():
        work = partial(holdem.ev_batch, *spots(street, rows), threads=threads)
        yield Work(f"{street}/{threads}", rows, work)
    # Below `holdem.solve`, which would keep the first round's answer.
    yield Work(f"solve/{threads}", 1, partial(solve_table, holdem.Ruleset(), threads))
    hands = deals(HANDS)[:, :7].copy()
    yield Work(f"evaluate/{threads}", HANDS, partial(evaluate_batch, hands, threads))


def other_queries() -> Iterator[Work]:
    ev_batch = partial(holdem.ev_batch, threads=1)
    yield Work("face-up", 1, partial(solve_table, holdem.Ruleset(dealer_cards_face_up=1), 1))
    yield Work("many flops", MANY_FLOPS, partial(ev_batch, *spots("flop", MANY_FLOPS)))
    wide = (cards.astype(np.int64) for cards in spots("river", ROWS["river"]))
    yield Work("river/int64", ROWS["river"], partial(ev_batch, *wide))

    decks = np.random.default_rng(1).permuted(
        np.tile(np.arange(52, dtype="u1"), (500_000, 1)), axis=1
    )
    for street, rows in (("flop", ROWS["flop"]), ("river", len(decks))):
        for name, seen in SEEN.items():
            ends = np.cumsum([2, BOARD_CARDS[street], *seen])
            holes, boards, dealer, dead, _ = map(np.copy, np.split(decks[:rows], ends, axis=1))
            work = partial(ev_batch, holes, boards, dealer=dealer, dead=dead)
            yield Work(f"{street}/{name}", rows, work)

    names = card_names(deals(SINGLE_CALLS)).tolist()
    flops = [("".join(row[:2]), "".join(row[2:5])) for row in names]
    hands = ["".join(row[:7]) for row in names]
    yield Work("flop/single", len(flops), lambda: list(starmap(holdem.ev, flops)))
    yield Work("single/showdown", len(hands), lambda: list(map(evaluate, hands)))


def files(folder: Path) -> Iterator[Work]:
    """A file of rivers through the command, and a program that only copies it with PyArrow."""
    import pyarrow as pa
    from pyarrow import csv, parquet

    holes, boards = (
        card_names(c).view(f"U{2 * c.shape[1]}").ravel() for c in spots("river", FILE_ROWS)
    )
    table = pa.table({"id": np.arange(FILE_ROWS), "hole": holes.tolist(), "board": boards.tolist()})
    csv.write_csv(table, folder / "in.csv", csv.WriteOptions(quoting_style="none"))
    parquet.write_table(table, folder / "in.parquet")
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, table.to_pylist())))
    copies = {
        "csv": "from pyarrow import csv; csv.write_csv(csv.read_csv('in.csv'), 'copy')",
        # PyArrow cannot write JSON Lines.
        "jsonl": "from pyarrow import csv, json; csv.write_csv(json.read_json('in.jsonl'), 'copy')",
        "parquet": "import pyarrow.parquet as p\n"
        "p.write_table(p.ParquetFile('in.parquet').read(), 'copy')",
    }
    run = partial(subprocess.run, cwd=folder, check=True)
    for kind, copy in copies.items():
        command = ["-m", "showdown", "ev", "--file", f"in.{kind}", "--out", f"out.{kind}"]
        yield Work(f"{kind}/showdown", 1, partial(run, [sys.executable, *command]))
        yield Work(f"{kind}/pyarrow", 1, partial(run, [sys.executable, "-c", copy]))


if __name__ == "__main__":
    print(json.dumps([(f"{name}/portable", time) for name, time in take_turns(kernels(1))]))
