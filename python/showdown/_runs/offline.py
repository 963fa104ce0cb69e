"""Plays a run through batch files: takes in results, and writes out the requests still open."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from showdown._driver import Request
from showdown._errors import InputError, RunStopped
from showdown._files import atomic_write
from showdown._players import BatchFormat, read_result
from showdown._runs.folder import HEADER_NAME, LOG_NAME, DiskFull, LogFailed
from showdown._runs.plan import Plan
from showdown._runs.run import OpenRun, load_run, open_run
from showdown._scoring import Summary
from showdown._text import counted
from showdown._validation import read_text
from showdown.games import Reply

FilePath: TypeAlias = str | PathLike[str]

log = logging.getLogger("showdown")


class Wave(NamedTuple):
    """What one exchange of files did."""

    summary: Summary
    replies_taken: int
    open_requests: int
    files: dict[Path, int]
    """Each file that was written, with its number of requests."""


def play_offline(
    plan: Plan, export: FilePath | None, replies: FilePath | Sequence[FilePath] | None
) -> Wave:
    """Take in `replies`, then write what is open to `export`. No server is called."""
    given = [replies] if isinstance(replies, str | PathLike) else replies or ()
    results = [Path(path) for path in given]
    _check(plan, export, results)
    run_id = plan.experiment_id()
    unused = _read_replies(results, run_id, plan.config.episodes)
    offered = len(unused)
    with open_run(plan, offline=True) as opened:
        try:
            requests = _play(opened, run_id, unused)
        except (LogFailed, DiskFull) as cause:
            raise RunStopped(str(cause), load_run(plan.folder).summary()) from cause
        summary = opened.run.summary()
    if unused:
        log.warning("left out %s to requests that are not open", counted(len(unused), "answer"))
    files = {} if export is None else _export(plan, requests, Path(export))
    return Wave(summary, offered - len(unused), len(requests), files)


def _check(plan: Plan, export: FilePath | None, results: Sequence[Path]) -> None:
    if plan.seating.functions or not plan.seating.remote:
        raise InputError(
            "--export and --replies are for models that are given by name, as in -m openai:NAME. "
            "Bots and Python functions play live"
        )
    if plan.config.max_cost:
        raise InputError("--max-cost cannot be kept in a batch: leave it out")
    needed = [*results, plan.folder / LOG_NAME, plan.folder / HEADER_NAME]
    if export is not None and Path(export).resolve() in map(Path.resolve, needed):
        raise InputError(f"--export would overwrite {export}, which the run needs")


def _custom_id(run_id: str, request: Request) -> str:
    """Within Anthropic's rule for an id: at most 64 letters, digits, dashes and underscores.

    The prompt is hashed too, because in some games it depends on the replies before it.
    """
    asked = ascii((request.decision.id, request.decision.prompt))
    return f"{run_id}-{request.episode.index}-{sha256(asked.encode()).hexdigest()[:16]}"


def _read_replies(paths: Sequence[Path], run_id: str, episodes: int) -> dict[str, Reply]:
    """By `custom_id`. Every line is checked before the run's folder is touched."""
    replies: dict[str, Reply] = {}
    failures: dict[str, Exception] = {}
    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), start=1):
            if not line.strip():
                continue
            try:
                custom_id, result = read_result(line)
                _check_id(custom_id, run_id, episodes)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            if isinstance(result, Reply):
                replies.setdefault(custom_id, result)
            else:
                failures[custom_id] = result
    if failed := [cause for custom_id, cause in failures.items() if custom_id not in replies]:
        count = counted(len(failed), "request")
        log.warning("%s failed and can be exported again. The first: %.300s", count, failed[0])
    return replies


def _check_id(custom_id: str, run_id: str, episodes: int) -> None:
    ours = re.fullmatch(rf"{run_id}-([0-9]{{1,20}})-[0-9a-f]{{16}}", custom_id)
    if not ours:
        raise InputError(
            f"{custom_id[:80]!r} belongs to another run. Give the same game, model, seed and "
            "options as with --export"
        )
    if int(ours[1]) >= episodes:
        raise InputError(
            f"{custom_id!r} belongs to a longer run. Give the same -n as with --export"
        )


def _play(opened: OpenRun, run_id: str, replies: dict[str, Reply]) -> dict[str, Request]:
    """Play the bots and each reply that fits, taking it out of `replies`. Returns what is open."""
    driver, still_open = opened.run.driver, {}
    while request := driver.next_request():
        record = driver.play_if_bot(request)
        if record is None:
            custom_id = _custom_id(run_id, request)
            if custom_id not in replies:
                still_open[custom_id] = request
                continue
            record = driver.submit(request.id, replies.pop(custom_id))
        opened.log.add(record)
        opened.log.flush()
    return still_open


def _export(plan: Plan, requests: Mapping[str, Request], path: Path) -> dict[Path, int]:
    """`path` is written even if nothing is open, so that an earlier wave is never sent again."""

    def part(label: object) -> str:
        return f"{path.stem}.part{label}{path.suffix}"

    files = {}
    for number, lines in enumerate(list(_batches(plan, requests)) or [[]], start=1):
        target = path if number == 1 else path.with_name(part(number))
        with atomic_write(target) as file:
            file.writelines(lines)
        files[target] = len(lines)
    number = len(files) + 1
    while (left_over := path.with_name(part(number))).is_file():
        left_over.unlink()
        number += 1
    return files


def _batches(plan: Plan, requests: Mapping[str, Request]) -> Iterator[list[bytes]]:
    """The lines of each file. A provider takes one model to a file, and limits a file's size."""
    seats = plan.config.by_seat(plan.game.other_players)
    for seat in plan.seating.remote:
        batch = BatchFormat(seats[seat], plan.game.reply_format)
        lines: list[bytes] = []
        size = 0
        for custom_id, request in requests.items():
            if request.decision.player == seat:
                line = batch.line(custom_id, request.decision)
                if lines and (
                    len(lines) == batch.limit.requests or size + len(line) > batch.limit.bytes
                ):
                    yield lines
                    lines, size = [], 0
                lines.append(line)
                size += len(line)
        if lines:
            yield lines
