"""What the benchmark is made of, and its runs as a result. See docs/benchmark.md."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from showdown import games
from showdown._base.errors import InputError
from showdown._play import Driver, find_bot
from showdown._runs.folder import Header, SuitePlace
from showdown._runs.run import Run
from showdown._scoring import BenchmarkResult, Scoreboard, Sitting, benchmark_result

VERSION = "1"
"""Raise it whenever a part, a prompt or a seed's questions change. A test pins their digest."""
QUESTIONS_A_PART = 240
TEXTBOOK = "bot:textbook"
BOTS = ("bot:optimal", TEXTBOOK, "bot:random")


class BenchmarkPart(NamedTuple):
    game: str
    options: Mapping[str, Any]
    textbook: str
    """The bot that plays this game's rule of thumb."""


PARTS = {
    "holdem": BenchmarkPart("holdem", {"hints": False}, "bot:simple"),
    "house-rules": BenchmarkPart("holdem", {"house_rules": True}, "bot:standard"),
    "count": BenchmarkPart("count", {}, "bot:counter"),
    "endgame": BenchmarkPart("endgame", {"street": "both"}, "bot:honest"),
    "reads": BenchmarkPart("endgame", {"opponent": "styled"}, "bot:honest"),
}


@cache
def part_game(name: str) -> games.Game[Any]:
    return games.make(PARTS[name].game, PARTS[name].options)


def is_benchmark(runs: Iterable[Run]) -> bool:
    return all(run.header.cell and run.header.cell.benchmark for run in runs)


def is_false_part(header: Header) -> bool:
    """Whether a run claims to be a part of this version, and is not that exam."""
    if not header.cell or header.cell.benchmark != VERSION:
        return False
    part = part_game(header.cell.condition) if header.cell.condition in PARTS else None
    asked = header.game().options, header.system_prompt, header.config.exam
    return not part or asked != (part.options, part.system_prompt, True)


def cell_of(run: Run) -> SuitePlace:
    assert run.header.cell, "only a suite's runs are given"
    return run.header.cell


def sitting_folder(run: Run) -> str:
    """The runs of one model and seed share a parent folder."""
    return str(run.folder.parent).rstrip("/")


def result_of(runs: Sequence[Run]) -> BenchmarkResult:
    """For runs that the benchmark made."""
    if len(versions := sorted({str(cell_of(run).benchmark) for run in runs})) > 1:
        raise InputError(
            f"these are results of versions {' and '.join(versions)} of the benchmark, which are "
            "never ranked together: report on each apart"
        )
    by_folder = defaultdict(list)
    for run in sorted(runs, key=lambda run: cell_of(run).column):
        by_folder[sitting_folder(run)].append(run)
    sittings = [_sitting(folder, own) for folder, own in by_folder.items()]
    finished = (each for each in sittings if each.complete and versions == [VERSION])
    longest = max(finished, key=lambda each: each.parts["holdem"].samples, default=None)
    return benchmark_result(versions[0], sittings, longest and _as_textbook(longest))


def _sitting(folder: str, runs: Sequence[Run]) -> Sitting:
    sitter = cell_of(runs[0]).model, runs[0].header.config.seed
    for run in runs:
        if (cell_of(run).model, run.header.config.seed) != sitter or is_false_part(run.header):
            raise InputError(f"{run.folder} is not a part of the benchmark that {folder} holds")
    parts = {cell_of(run).condition: run.scoreboard for run in runs}
    sizes = {board.planned_samples for board in parts.values()}
    is_whole = len(parts) == len(PARTS) == len(runs) and len(sizes) == 1
    complete = is_whole and all(board.complete for board in parts.values())
    return Sitting(cell_of(runs[0]).model, folder, parts, complete)


def _as_textbook(sitting: Sitting) -> Sitting:
    """The same questions, answered in memory."""
    boards = {}
    for name, run in sitting.parts.items():
        board = boards[name] = Scoreboard(run.game, replace(run.facts, model=TEXTBOOK))
        Driver(
            run.game,
            run.facts.seed,
            range(run.facts.episodes),
            bots={None: find_bot(run.game, PARTS[name].textbook)},
            on_record=board.add_record,
            on_sample=board.add_sample,
        ).pending()
    return Sitting(TEXTBOOK, sitting.folder, boards, complete=True)
