"""Prints the table of docs/performance.md. Needs requirements/bench.txt, and a quiet machine."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import rivals
import timings
from timings import Time

from showdown import _core

PEAK = """
import os, resource, sys
if os.fork():  # a new program starts with the peak of the one that ran it, but a fork does not
    sys.exit(os.wait()[1] != 0)
def peak():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
"""
FIRST_FLOP = """
import time
started, before = time.process_time(), peak()
import showdown
showdown.holdem.ev("7h2c", "Ks9d2h")
print(time.process_time() - started, peak() - before)
"""
TEN_MILLION_RIVERS = """
import numpy
before = peak()
from showdown import holdem
cards = holdem.deal_batch(1, 10_000_000)
values = holdem.ev_batch(cards[:, :2], cards[:, 4:])
print(peak() - before - cards.nbytes - values.nbytes)
"""

Row = tuple[str, str, str]


def measure(rounds: int, ompeval: Path | None, folder: Path) -> dict[str, Time]:
    """The quickest sample of each work. A machine's speed drifts, so they all take turns."""
    kernels = [*rivals.in_rust(), *timings.kernels(1), *timings.kernels(2)]
    kernels += [rivals.ompeval(ompeval, folder)] if ompeval else []
    # Most rows are measured against these, so they get three turns a round.
    works = [*kernels, *timings.other_queries(), *rivals.in_python()]
    works += [*kernels, *timings.files(folder), *kernels]
    portable, quickest = os.environ | {"SHOWDOWN_PORTABLE": "1"}, {}
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        printed = subprocess.check_output([sys.executable, timings.__file__], env=portable)
        for name, time in [*json.loads(printed), *timings.take_turns(works)]:
            quickest[name] = Time(*map(min, time, quickest.get(name, time)))
    return quickest


def in_new_process(code: str) -> list[float]:
    output = subprocess.check_output([sys.executable, "-c", PEAK + code])
    return [float(word) for word in output.split()]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "ns"))
    size, unit = next(unit for unit in units if seconds >= unit[0])
    return f"{figure(seconds / (size or 1e-9))} {unit}"


def against(work: str, time: float, rival: str, rival_time: float) -> Row:
    ratio = f"{figure(rival_time / time)} times as fast as {rival} ({duration(rival_time)})"
    return work, duration(time), ratio


def query_rows(cpu: dict[str, float]) -> Iterator[Row]:
    brute = {}
    for street in timings.ROWS:
        brute[street], name = min((cpu[f"{street}/{name}"], name) for name in rivals.EVALUATORS)
        work, ours = f"A {street}, `ev_batch`", cpu[f"{street}/1"]
        yield against(work, ours, f"brute force on {name}'s evaluator", brute[street])
        yield against(work, ours, "the reference enumerator", cpu[f"{street}/reference"])
        portable = cpu[f"{street}/1/portable"]
        yield against(f"A {street}, portable path", portable, "brute force", brute[street])
        for seen in timings.SEEN:
            time = cpu[f"{street}/{seen}"]
            ratio = f"{figure(time / ours)} times the time of a plain one"
            yield f"A {street} with {seen}", duration(time), ratio
    work = "A flop among ten million, sharing work, tables included"
    yield against(work, cpu["many flops"], "brute force", brute["flop"])
    yield against("A river, `int64` input", cpu["river/int64"], "brute force", brute["river"])
    yield against("A flop, `ev` on text", cpu["flop/single"], "brute force", brute["flop"])
    solves = {"solve/1": "the standard game", "solve/1/portable": "it on the portable path"}
    for name, what in (solves | {"face-up": "the face-up game"}).items():
        flops = figure(cpu[name] / brute["flop"])
        yield f"Solving {what}", duration(cpu[name]), f"the time of {flops} brute-force flops"


def evaluator_rows(cpu: dict[str, float]) -> Iterator[Row]:
    work, ours = "Seven cards, `evaluate_batch`", cpu["evaluate/1"]
    if omp := cpu.get("evaluate/OMPEval"):
        yield against(work, ours, "OMPEval called from C++", omp)
        yield against("Seven cards, portable path", cpu["evaluate/1/portable"], "OMPEval", omp)
    for name in rivals.EVALUATORS[1:]:
        yield against(work, ours, f"{name} called from Rust", cpu[f"evaluate/{name}"])
    for name in rivals.PACKAGES:
        yield against(work, ours, name, cpu[f"single/{name}"])
    time, name = min((cpu[f"single/{name}"], name) for name in rivals.PACKAGES)
    yield against("Seven cards, `evaluate` on text", cpu["single/showdown"], name, time)


def thread_rows(wall: dict[str, float]) -> Iterator[Row]:
    works = {"compute": "A pure compute loop", "flop": "A flop", "river": "A river"}
    for name, work in (works | {"solve": "Solving", "evaluate": "Seven cards"}).items():
        yield against(f"{work}, two threads", wall[f"{name}/2"], "one thread", wall[f"{name}/1"])


def process_rows(cpu: dict[str, float]) -> Iterator[Row]:
    for kind, name in (("csv", "CSV"), ("jsonl", "JSON Lines"), ("parquet", "Parquet")):
        ours, theirs = cpu[f"{kind}/showdown"], cpu[f"{kind}/pyarrow"]
        ratio = f"{figure(ours / theirs)} times the time that PyArrow takes to copy it"
        work = f"`ev --file`, a million rivers of {name}"
        yield work, duration(ours), f"{ratio} ({duration(theirs)})"
    time, memory = min(in_new_process(FIRST_FLOP) for _ in range(10))
    yield "`import showdown` and a first flop", duration(time), f"and {memory / 1e6:.0f} MB"
    (memory,) = in_new_process(TEN_MILLION_RIVERS)
    more = "on top of NumPy, the input and the output"
    yield "Peak memory, ten million rivers", f"{memory / 1e6:.0f} MB", more


def setting() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    rustc = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    locked = tomllib.loads((rivals.RUST / "Cargo.lock").read_text())["package"]
    packages = ("showdown-eval", "numpy", "pyarrow", *rivals.PACKAGES)
    versions = [f"{name} {version(name)}" for name in packages]
    versions += [f"{c['name']} {c['version']}" for c in locked if c["name"] in rivals.EVALUATORS]
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{_core.cpu_path()} path, {platform.system()}, Python {platform.python_version()}, "
        f"Rust {rustc}.\n{', '.join(versions)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--ompeval", type=Path, help="a checkout of OMPEval, with its evaluator built"
    )
    parser.add_argument("--rounds", type=int, default=6)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = measure(arguments.rounds, arguments.ompeval, Path(folder))
    cpu, wall = ({name: time[clock] for name, time in times.items()} for clock in (0, 1))
    rows = [*query_rows(cpu), *evaluator_rows(cpu), *thread_rows(wall), *process_rows(cpu)]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    print("| Work | Measured | Compared |", "|---|--:|---|", *lines, f"\n{setting()}", sep="\n")


if __name__ == "__main__":
    main()
