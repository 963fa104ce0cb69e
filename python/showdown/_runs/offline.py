"""Plays a run through batch files: takes in results, and writes out the requests still open."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from hashlib import sha256
from itertools import count, takewhile
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from showdown._base.errors import InputError
from showdown._base.files import atomic_write, folder_name, refuse_run_file
from showdown._base.text import counted
from showdown._base.validation import read_text
from showdown._models import BatchFormat, read_result, redactor_for
from showdown._play import Request
from showdown._runs.log import DiskFull, LogFailed
from showdown._runs.opening import OpenRun, RunStopped
from showdown._runs.plan import Plan
from showdown._runs.run import Run
from showdown._runs.sittings import Sittings
from showdown._runs.watch import BrokenSetUp
from showdown.games import Reply

FilePath: TypeAlias = str | PathLike[str]
FilePaths: TypeAlias = FilePath | Sequence[FilePath]
_Open: TypeAlias = Sequence[tuple[Plan, Mapping[str, Request]]]
"""Some runs, each with its open requests by their `custom_id`."""

_OUR_REQUEST = re.compile(rb'\{"custom_id": "[0-9a-f]{12}-[0-9]+-[0-9a-f]{16}", "(method|params)"')

log = logging.getLogger("showdown")


class Exchange(NamedTuple):
    """What one exchange of files did."""

    runs: list[Run]
    stops: dict[Path, RunStopped]
    """By the folder of each run that a fault stopped."""
    replies_taken: int
    open_requests: int
    files: dict[Path, int]
    """Each file that was written, with its number of requests."""


def play_offline(
    plans: Sequence[Plan], export: FilePath | None, replies: FilePaths | None
) -> Exchange:
    """Take in `replies`, then write what is open to `export`. No server is called."""
    given = [replies] if isinstance(replies, str | PathLike) else replies or ()
    _check(plans, export)
    unused = _read_replies([Path(path) for path in given], plans)
    offered, runs, stops, still_open = len(unused), {}, {}, defaultdict(list)
    sittings, causes = Sittings(plans), {}
    sittings.read_parts()
    for plan in plans:
        with sittings.open(plan, offline=bool(plan.seating.remote)) as opened:
            try:
                still_open[plan.label].append((plan, _play(opened, unused)))
            except (LogFailed, DiskFull, BrokenSetUp) as cause:
                stops[plan.folder], causes[plan.sitting] = opened.stopped_by(cause), (plan, cause)
                stops[plan.folder].__cause__ = cause
            runs[plan.folder] = opened.run
    for stopped in causes.values():
        runs |= {run.folder: run for run in sittings.stop_other_parts(*stopped)}
    if unused and not stops:
        log.warning("left out %s to requests that are not open", counted(len(unused), "answer"))
    files: dict[Path, int] = {}
    if export is not None and not stops:
        path, labels = Path(export), {plan.label: None for plan in plans if plan.seating.remote}
        for label in labels:
            own = path.with_stem(f"{path.stem}.{folder_name(label)}") if len(labels) > 1 else path
            files |= _export(still_open[label], own)
    waiting = sum(len(requests) for each in still_open.values() for _, requests in each)
    return Exchange([*runs.values()], stops, offered - len(unused), waiting, files)


def _check(plans: Sequence[Plan], export: FilePath | None) -> None:
    remote = [plan for plan in plans if plan.seating.remote]
    if not remote or any(plan.seating.functions for plan in plans):
        raise InputError(
            "--export and --replies are for models that are given by name, as in -m openai:NAME. "
            "Bots and Python functions play live"
        )
    if any(plan.config.max_cost for plan in plans):
        raise InputError("--max-cost cannot be kept in a batch: leave it out")
    if len({plan.experiment_id for plan in remote}) < len(remote):
        raise InputError(
            "two of these runs send the same requests, so their results would be mixed"
        )
    if export is not None:
        for plan in plans:
            refuse_run_file(Path(export), plan.folder)
        _refuse_to_replace(Path(export))


def _holds_our_requests(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_OUR_REQUEST.match(file.read(100)))


def _refuse_to_replace(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not _holds_our_requests(path):
        raise InputError(f"--export would overwrite {path}, which is not a file of our requests")


def _custom_id(run_id: str, request: Request) -> str:
    """Within Anthropic's rule for an id: at most 64 letters, digits, dashes and underscores.

    The prompt is hashed too, because in some games it depends on the replies before it.
    """
    asked = ascii((request.decision.id, request.decision.prompt))
    return f"{run_id}-{request.episode.index}-{sha256(asked.encode()).hexdigest()[:16]}"


def _read_replies(paths: Sequence[Path], plans: Sequence[Plan]) -> dict[str, Reply]:
    """By `custom_id`. Every line is checked before the run's folder is touched."""
    replies: dict[str, Reply] = {}
    failures: dict[str, Exception] = {}
    redactors = [redactor_for(seat) for plan in plans for seat in plan.seats.values()]
    sizes = {plan.experiment_id: plan.config.episodes for plan in plans}

    def hidden(text: object) -> str:
        return reduce(lambda shown, redact: redact(shown), redactors, str(text))

    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), start=1):
            if not line.strip():
                continue
            try:
                custom_id, result = read_result(line.removeprefix("\ufeff"))  # of joined files
                _check_id(custom_id, sizes)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {hidden(error)}") from None
            if isinstance(result, Reply):
                replies.setdefault(
                    custom_id, reduce(lambda r, each: each.reply(r), redactors, result)
                )
            else:
                failures[custom_id] = result
    if failed := [cause for custom_id, cause in failures.items() if custom_id not in replies]:
        how_many, first = counted(len(failed), "request"), hidden(failed[0])
        log.warning("%s failed and can be exported again. The first: %.300s", how_many, first)
    return replies


def _check_id(custom_id: str, episodes_by_run: Mapping[str, int]) -> None:
    ours = re.fullmatch(r"([0-9a-f]{12})-([0-9]{1,20})-[0-9a-f]{16}", custom_id)
    if not ours or ours[1] not in episodes_by_run:
        raise InputError(
            f"{custom_id[:80]!r} belongs to another run. Give the same game, model, seed and "
            "options as with --export"
        )
    if int(ours[2]) >= episodes_by_run[ours[1]]:
        raise InputError(
            f"{custom_id!r} belongs to a longer run. Give the same -n as with --export"
        )


def _play(opened: OpenRun, replies: dict[str, Reply]) -> dict[str, Request]:
    """Play the bots and each reply that fits, taking it out of `replies`. Returns what is open.

    A streak of faults stops the run only once the rest are taken in, since they are paid for.
    """
    driver, seats, still_open = opened.run.driver, opened.plan.seats, {}
    broken: BrokenSetUp | None = None
    while request := driver.next_request():
        custom_id, seat = _custom_id(opened.plan.experiment_id, request), request.decision.player
        if record := driver.play_if_bot(request):
            opened.log.add(record)
        elif (reply := replies.pop(custom_id, None)) is None:
            still_open[custom_id] = request
        elif reply.finish_reason == "length" and BatchFormat.sets_own_limit(seats[seat]):
            opened.discard(request, reply)
            broken = BrokenSetUp(
                "a batch for the Messages API needs a token limit, and ours cut off some replies, "
                "which are not scored: export them again with a higher --max-tokens"
            )
        else:
            try:
                opened.take(request, reply, opened.watch.number(seat))
            except BrokenSetUp as cause:
                broken = broken or cause
    opened.log.flush()
    if broken:
        raise broken
    opened.watch.finish()
    return still_open


def _export(requests: _Open, path: Path) -> dict[Path, int]:
    """`path` is written even if nothing is open, so that an earlier wave is never sent again."""

    def part(number: int) -> Path:
        return path.with_name(f"{path.stem}.part{number}{path.suffix}")

    batches = list(_batches(requests)) or [[]]
    targets = [path, *(part(number) for number in range(2, len(batches) + 1))]
    for target in targets:
        _refuse_to_replace(target)
    for target, lines in zip(targets, batches, strict=True):
        with atomic_write(target) as file:
            file.writelines(lines)
    for left_over in takewhile(Path.is_file, map(part, count(len(batches) + 1))):
        if _holds_our_requests(left_over):
            left_over.unlink()
    return dict(zip(targets, map(len, batches), strict=True))


def _batches(requests: _Open) -> Iterator[list[bytes]]:
    """The lines of each file. A provider takes one model and API to a file, and limits its size."""
    by_file: defaultdict[Any, list[bytes]] = defaultdict(list)
    for plan, own in requests:
        for seat, model in plan.seating.remote.items():
            batch = BatchFormat(plan.seats[seat], plan.game.reply_format)
            by_file[model, batch.api, batch.limit] += [
                batch.line(custom_id, request.decision)
                for custom_id, request in own.items()
                if request.decision.player == seat
            ]
    for (_, _, limit), all_lines in by_file.items():
        lines: list[bytes] = []
        size = 0
        for line in all_lines:
            if lines and (len(lines) == limit.requests or size + len(line) > limit.bytes):
                yield lines
                lines, size = [], 0
            lines.append(line)
            size += len(line)
        if lines:
            yield lines
