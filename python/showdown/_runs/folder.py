"""The run folder on disk: run.json, decisions.jsonl, and the lock of whoever writes them."""

from __future__ import annotations

import errno
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import filelock
from pydantic import BaseModel, ConfigDict, ValidationError

from showdown._errors import InputError
from showdown._files import whole_or_absent
from showdown._runs.config import RunConfig
from showdown._validation import explain, read_text, validated
from showdown.games import Record

FORMAT_VERSION = 1
HEADER_NAME = "run.json"
LOG_NAME = "decisions.jsonl"
_RESERVE_BYTES = 2**20


class Header(BaseModel):
    """run.json. docs/run-folder.md describes each field."""

    model_config = ConfigDict(frozen=True)

    format_version: int
    package_version: str
    created: str
    config: RunConfig
    prompt_version: str | None
    """None where the user gave the system prompt."""
    system_prompt: str


def read_header(folder: Path) -> Header:
    path = folder / HEADER_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no {HEADER_NAME}")
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    match data:
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise InputError(
                f"{path} is in format version {version}, and this release reads up to version "
                f"{FORMAT_VERSION}: upgrade showdown-eval"
            )
    return validated(Header, data, f"{path} is damaged")


def write_header(folder: Path, header: Header) -> None:
    with whole_or_absent(folder / HEADER_NAME) as file:
        file.write(header.model_dump_json(indent=2).encode() + b"\n")


def read_log(folder: Path) -> Iterator[tuple[int, Record]]:
    """Each record with its line number. A last line that a kill cut short is left out."""
    path = folder / LOG_NAME
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if line.isspace():
                continue
            try:
                yield number, Record.model_validate_json(line)
            except ValidationError as error:
                if line.endswith(b"\n"):
                    raise damage(folder, number, explain(error, Record)) from None
                return


def damage(folder: Path, line: int, cause: str) -> InputError:
    return InputError(f"{folder / LOG_NAME}, line {line}, is damaged: {cause}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder for one writer. The system lets go of the lock if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"{folder} is in use by another run; wait, or give another --out"
        ) from None
    try:
        yield
    finally:
        lock.release()


class LogWriter:
    """Appends records, each handed to the system before `write` returns."""

    def __init__(self, file: BinaryIO, reserve: Path) -> None:
        self._file = file
        self._reserve = reserve
        self._end = file.seek(0, os.SEEK_END)
        self.disk_is_full = False

    def write(self, record: Record) -> None:
        # ASCII only, so that no reader takes U+2028 in a reply for the end of a line.
        line = record.model_dump_json(ensure_ascii=True).encode() + b"\n"
        try:
            self._append(line)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            # The room that was set aside takes the replies that are already paid for.
            self.disk_is_full = True
            self._reserve.unlink(missing_ok=True)
            self._append(line)

    def _append(self, line: bytes) -> None:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except OSError:
            self._file.truncate(self._end)  # or a later line would bury half of this one
            raise
        self._end += len(line)


@contextmanager
def log_writer(folder: Path) -> Iterator[LogWriter]:
    """Open the log of a locked folder, once it has been read and found sound."""
    reserve = folder / ".reserve"
    with ExitStack() as stack:
        stack.callback(reserve.unlink, missing_ok=True)
        reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros could be compressed away
        _mend_last_line(folder / LOG_NAME)
        file = stack.enter_context((folder / LOG_NAME).open("ab", buffering=0))
        yield LogWriter(file, reserve)
        os.fsync(file.fileno())


def _mend_last_line(path: Path) -> None:
    """End a last line that lacks only its newline, and drop one that lacks more."""
    with path.open("ab+") as file:
        file.seek(0)
        unended = b"".join(line for line in file if not line.endswith(b"\n"))
        try:
            Record.model_validate_json(unended)
        except ValidationError:
            file.truncate(file.tell() - len(unended))
        else:
            file.write(b"\n")
