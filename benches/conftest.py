"""The one way to time a contender. `make bench` runs the benchmarks and prints the table."""

import resource
import time
from collections.abc import Callable
from importlib.metadata import distributions
from typing import Any

import pytest

from showdown import _core


def cpu_seconds() -> float:
    """Of this process, and of the child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--turns", type=int, default=1, help="how often to run all the benchmarks")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    # A machine's speed drifts, so the contenders take turns and the table uses each one's best.
    metafunc.parametrize("turn", range(metafunc.config.getoption("turns")), scope="session")


def pytest_benchmark_update_machine_info(machine_info: dict[str, Any]) -> None:
    machine_info["cpu_path"] = _core.cpu_path()
    machine_info["packages"] = {package.name: package.version for package in distributions()}


@pytest.fixture
def measure(request: pytest.FixtureRequest, turn: int) -> Callable[..., Any]:
    """Times `work` and returns its result. A test can call it once.

    A `group` is a piece of work, named as the table should show it, and our `contender` is
    "Showdown". `work` does `items` of those pieces. The clock is CPU time unless `wall`. Give slow
    work a number of `rounds`. A group may have several `case`s, such as the games of a file, and
    the table then shows their geometric mean.
    """

    def run(
        group: str,
        contender: str,
        work: Callable[[], Any],
        items: int = 1,
        wall: bool = False,
        rounds: int | None = None,
        case: str = "",
    ) -> Any:
        timer = time.perf_counter if wall else cpu_seconds
        request.applymarker(pytest.mark.benchmark(group=group, timer=timer, max_time=0.3))
        benchmark = request.getfixturevalue("benchmark")
        benchmark.extra_info.update(contender=contender, items=items, case=case)
        return benchmark.pedantic(work, rounds=rounds) if rounds else benchmark(work)

    return run
