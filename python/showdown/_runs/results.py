"""Finds the runs in folders and packs, and gives the result that they make together."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from showdown._base.errors import InputError
from showdown._base.files import HEADER_NAME, folder_name
from showdown._runs import benchmark
from showdown._runs.pack import open_pack
from showdown._runs.run import Run
from showdown._scoring import (
    BenchmarkResult,
    Standings,
    SuiteResult,
    Summary,
    standings,
    suite_result,
)

AnyResult: TypeAlias = Summary | Standings | SuiteResult | BenchmarkResult

# Deep enough to find a benchmark's runs under runs/.
_DEEPEST = 3


class Found(NamedTuple):
    folders: list[Path]
    """The run folders."""
    given_singly: bool
    """Whether each was given by itself, and not as the folder or pack that holds it."""

    def names_in_a_pack(self) -> dict[str, Path]:
        """Runs that share a parent still do, which is what joins the parts of a benchmark."""
        parents, names = dict[str, int](), {}
        for number, folder in enumerate(self.folders, start=1):
            parent = parents.setdefault(str(folder.parent), len(parents) + 1)
            own = f"{folder_name(folder.parent.name)}-{parent}/{folder_name(folder.name)}-{number}"
            names[own] = folder
        return names


def find_runs(paths: Iterable[str | PathLike[str]]) -> Found:
    folders, given_singly = [], True
    for path in map(Path, paths):
        top = open_pack(path) if path.is_file() else path
        if not (inside := list(_run_folders(top, _DEEPEST))):
            raise InputError(
                f"{path} is not a run folder: it has no {HEADER_NAME}, and holds no run"
            )
        folders += inside
        given_singly &= inside[0] is path
    return Found(folders, given_singly)


def _run_folders(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / HEADER_NAME).is_file():
        yield folder
    elif depth and folder.is_dir():
        for inside in sorted(folder.iterdir(), key=str):
            yield from _run_folders(inside, depth - 1)


def result_of(runs: Sequence[Run], given_singly: bool = False) -> AnyResult:
    """That of the benchmark or suite that made these runs, or else their summary or ranking."""
    if not given_singly and benchmark.is_benchmark(runs):
        return benchmark.result_of(runs)
    cells = [run.header.cell for run in runs if run.header.cell and not given_singly]
    places = {(cell.model, cell.condition) for cell in cells if not cell.benchmark}
    if len(places) == len(runs):
        models = [cell.model for cell in cells]
        in_order = sorted(
            zip(cells, runs, strict=True),
            key=lambda each: (models.index(each[0].model), each[0].column),
        )
        return suite_result(
            {(cell.model, cell.condition): run.scoreboard for cell, run in in_order}
        )
    return runs[0].summary() if len(runs) == 1 else standings([run.scoreboard for run in runs])
