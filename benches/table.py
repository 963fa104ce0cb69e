"""Prints the table of docs/performance.md from the file that `pytest --benchmark-json` wrote."""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

OURS = "Showdown"

# The seconds for one item, in each case.
Times = dict[str, float]


def best_times(benchmarks: list[dict[str, Any]]) -> dict[str, dict[str, Times]]:
    """By group and contender, in the order in which they ran."""
    groups: dict[str, dict[str, Times]] = defaultdict(lambda: defaultdict(dict))
    for benchmark in benchmarks:
        info = benchmark["extra_info"]
        times = groups[benchmark["group"]][info["contender"]]
        seconds = benchmark["stats"]["min"] / info["items"]
        times[info["case"]] = min(seconds, times.get(info["case"], math.inf))
    return groups


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.3g}" if value >= 1 else f"{value:.2f}"


def duration(times: Times) -> str:
    seconds = geometric_mean(times.values())
    for size, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def ratio(ours: Times, theirs: Times) -> str:
    """Over the cases that both ran."""
    ratios = [theirs[case] / ours[case] for case in ours.keys() & theirs.keys()]
    if len(ratios) < 2:
        return "".join(map(figure, ratios))
    spread = f"{figure(min(ratios))} to {figure(max(ratios))} in {len(ratios)} cases"
    return f"{figure(geometric_mean(ratios))} ({spread})"


def rows(group: str, contenders: dict[str, Times]) -> Iterator[list[str]]:
    ours = contenders.get(OURS, {})
    first_cells = [group, duration(ours) if ours else ""]
    others = [(name, times) for name, times in contenders.items() if name != OURS]
    for name, times in others:
        yield [*first_cells, name, duration(times), ratio(ours, times)]
        first_cells = ["", ""]
    if not others:
        yield [*first_cells, "", "", ""]


def setting(machine: dict[str, Any], contenders: set[str]) -> str:
    cpu, packages = machine["cpu"], machine["packages"]
    rivals = sorted(name for name in packages if name in set(map(str.lower, contenders)))
    return (
        f"{cpu.get('brand_raw', machine['machine'])}, {cpu['count']} cores, "
        f"{machine['cpu_path']} path, {machine['system']}, Python {machine['python_version']}"
        f"{''.join(f', {name} {packages[name]}' for name in rivals)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    results = json.loads(parser.parse_args().json.read_text())
    groups = best_times(results["benchmarks"])
    print("| Work | Showdown | Beside | Its time | Its time over ours |\n|---|--:|---|--:|--:|")
    for group, contenders in groups.items():
        for row in rows(group, contenders):
            print(f"| {' | '.join(row)} |")
    print(f"\n{setting(results['machine_info'], set().union(*groups.values()))}")


if __name__ == "__main__":
    main()
