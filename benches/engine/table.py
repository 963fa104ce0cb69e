"""Prints the table of docs/performance.md. Needs requirements/bench.txt, and a quiet machine.

Every time is the quickest of its samples, from criterion or from pytest-benchmark.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import version
from pathlib import Path

from showdown import _core

HERE = Path(__file__).parent
RUST = HERE.parent / "rust"
CRATES = ("aya_poker", "rs_poker")
PACKAGES = ("phevaluator", "pkrbot", "eval7", "treys")
ROUNDS = 3
"""A shared machine's speed drifts over minutes, so every contender gets a turn in each round."""

PEAK = """
import os, resource, sys
if os.fork():  # a new program starts with the peak of the one that ran it, but a fork does not
    sys.exit(os.wait()[1] != 0)
def peak():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
"""
FIRST_FLOP = """
import time, numpy
started, before = time.perf_counter(), peak()
import showdown
showdown.holdem.ev("7h2c", "Ks9d2h")
print(time.perf_counter() - started, peak() - before)
"""
TEN_MILLION_RIVERS = """
import numpy
before = peak()
from showdown import holdem
cards = holdem.deal_batch(1, 10_000_000)
values = holdem.ev_batch(cards[:, :2], cards[:, 4:])
print(peak() - before - cards.nbytes - values.nbytes)
"""

Times = dict[str, float]
"""Seconds for one row of work, by name."""


def run(*command: object, **environment: str) -> None:
    arguments = list(map(str, command))
    subprocess.run(arguments, env=os.environ | environment, stdout=sys.stderr, check=True)


def in_new_process(code: str) -> list[float]:
    output = subprocess.check_output([sys.executable, "-c", PEAK + code])
    return [float(word) for word in output.split()]


def rust_times(folder: Path) -> Times:
    manifest = RUST / "Cargo.toml"
    run("cargo", "bench", "--locked", "--manifest-path", manifest, CRITERION_HOME=str(folder))
    times = {}
    for result in folder.glob("*/*/new"):
        about, sample = (
            json.loads((result / name).read_text()) for name in ("benchmark.json", "sample.json")
        )
        quickest = min(ns / n for ns, n in zip(sample["times"], sample["iters"], strict=True))
        times[about["full_id"]] = quickest * 1e-9 / about["throughput"]["Elements"]
    return times


def python_times(report: Path, *options: str, **environment: str) -> Times:
    pytest = (sys.executable, "-m", "pytest", "-q", "--disable-warnings", HERE / "timings.py")
    run(*pytest, "--benchmark-quiet", f"--benchmark-json={report}", *options, **environment)
    return {
        result["extra_info"]["name"]: result["stats"]["min"] / result["extra_info"]["rows"]
        for result in json.loads(report.read_text())["benchmarks"]
    }


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "ns"))
    size, unit = next(unit for unit in units if seconds >= unit[0])
    return f"{figure(seconds / (size or 1e-9))} {unit}"


def rows(rust: Times, ours: Times, portable: Times) -> list[tuple[str, str, str]]:
    table = []

    def against(work: str, time: float, rival: str, rival_time: float) -> None:
        ratio = f"{figure(rival_time / time)} times as fast as {rival} ({duration(rival_time)})"
        table.append((work, duration(time), ratio))

    brute = {
        street: min((rust[f"{street}/{name}"], name) for name in ("showdown", *CRATES))
        for street in ("flop", "river")
    }
    for street, (time, name) in brute.items():
        work, fast = f"A {street}, `ev_batch`", ours[f"{street}/1"]
        against(work, fast, f"brute force on {name}'s evaluator", time)
        against(work, fast, "the reference enumerator", rust[f"{street}/reference"])
        against(f"{work}, portable path", portable[f"{street}/1"], "brute force", time)
    against("A river, `int64` input", ours["river/int64"], "brute force", brute["river"][0])
    against("A flop, `ev` on text", ours["flop/single"], "brute force", brute["flop"][0])
    for work, times in (("Solving a ruleset", ours), ("Solving, portable path", portable)):
        flops = figure(times["solve/1"] / brute["flop"][0])
        table.append((work, duration(times["solve/1"]), f"the time of {flops} brute-force flops"))
    for work, name in (("A flop", "flop"), ("A river", "river"), ("Solving", "solve")):
        against(f"{work}, two threads", ours[f"{name}/2"], "one thread", ours[f"{name}/1"])
    work, fast = "Seven cards, `evaluate_batch`", ours["evaluate/1"]
    for name in CRATES:
        against(work, fast, f"{name} called from Rust", rust[f"evaluate/{name}"])
    for name in PACKAGES:
        against(work, fast, name, ours[f"single/{name}"])
    time, name = min((ours[f"single/{name}"], name) for name in PACKAGES)
    against("Seven cards, `evaluate` on text", ours["single/showdown"], name, time)

    time, memory = min(in_new_process(FIRST_FLOP) for _ in range(10))
    more = f"and {memory / 1e6:.0f} MB, on top of importing NumPy"
    table.append(("`import showdown` and a first flop", duration(time), more))
    (memory,) = in_new_process(TEN_MILLION_RIVERS)
    more = "on top of NumPy, the input and the output"
    table.append(("Peak memory, ten million rivers", f"{memory / 1e6:.0f} MB", more))
    return table


def setting(report: Path) -> str:
    cpu = json.loads(report.read_text())["machine_info"]["cpu"]
    rustc = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    locked = tomllib.loads((RUST / "Cargo.lock").read_text())["package"]
    versions = [
        *(f"{name} {version(name)}" for name in ("showdown-eval", "numpy", *PACKAGES)),
        *(f"{crate['name']} {crate['version']}" for crate in locked if crate["name"] in CRATES),
    ]
    return (
        f"{cpu['brand_raw']} (family {cpu.get('family', 'unknown')}), {os.cpu_count()} cores, "
        f"{_core.cpu_path()} path, {platform.system()}, Python {platform.python_version()}, "
        f"Rust {rustc}.\n{', '.join(versions)}."
    )


def one_round(folder: Path) -> tuple[Times, Times, Times]:
    one_thread = ("-k", "(test_ev_batch or test_solve) and 1")
    return (
        rust_times(folder),
        python_times(folder / "ours.json"),
        python_times(folder / "portable.json", *one_thread, SHOWDOWN_PORTABLE="1"),
    )


def quickest_of(rounds: tuple[Times, ...]) -> Times:
    return {name: min(times[name] for times in rounds) for name in rounds[0]}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rounds = [one_round(folder) for _ in range(ROUNDS)]
        rust, ours, portable = map(quickest_of, zip(*rounds, strict=True))
        lines = [f"| {' | '.join(row)} |" for row in rows(rust, ours, portable)]
        print("| Work | Measured | Compared |", "|---|--:|---|", *lines, sep="\n")
        print(f"\n{setting(folder / 'ours.json')}")


if __name__ == "__main__":
    main()
