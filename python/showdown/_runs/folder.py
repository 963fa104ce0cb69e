"""The run folder on disk: run.json, decisions.jsonl, and the lock of whoever writes them."""

from __future__ import annotations

import errno
import json
import os
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import filelock
from pydantic import BaseModel, ConfigDict, Field

from showdown._errors import InputError, ShowdownError
from showdown._files import atomic_write
from showdown._runs.config import RunConfig
from showdown._runs.log_lines import from_line, to_line
from showdown._validation import read_text, validated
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
    offline: bool = Field(default=False, exclude_if=lambda offline: not offline)
    """Whether the run was ever played through batch files."""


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
    with atomic_write(folder / HEADER_NAME) as file:
        file.write(header.model_dump_json(indent=2).encode() + b"\n")


def has_replies(folder: Path) -> bool:
    """A run that never got a reply, say for a mistyped model, does not claim its folder."""
    log = folder / LOG_NAME
    return log.is_file() and log.stat().st_size > 0


def read_log(folder: Path) -> Iterator[tuple[int, Record]]:
    """Each record with its line number. A last line that a kill cut short is left out."""
    path = folder / LOG_NAME
    if not path.exists():
        return
    with path.open("rb", buffering=2**16) as file:
        for number, line in enumerate(file, start=1):
            try:
                yield number, from_line(line)
            except (ValueError, RecursionError) as error:
                if not line.endswith(b"\n"):
                    return
                if not line.isspace():
                    raise damaged_line(folder, number, str(error)) from None


def damaged_line(folder: Path, line: int, cause: str) -> InputError:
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


class LogFailed(ShowdownError):
    """Records could not be written."""


class DiskFull(ShowdownError):
    """The records were written, but only into the room that was set aside."""


class LogWriter:
    """Appends whole lines, or nothing."""

    def __init__(self, file: BinaryIO, reserve: Path) -> None:
        self._file = file
        self._reserve = reserve
        self._end = file.seek(0, os.SEEK_END)
        self._lines: list[bytes] = []

    def add(self, record: Record) -> None:
        """Hold a record until the next `flush`."""
        self._lines.append(to_line(record))

    def flush(self) -> None:
        """Hand the records to the operating system, so that they outlive a kill."""
        if not self._lines:
            return
        text, self._lines = b"\n".join(self._lines) + b"\n", []
        try:
            self._append(text)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT) or not self._reserve.exists():
                raise LogFailed(f"cannot write the log: {error.strerror}") from error
            self._reserve.unlink()  # makes room for the replies that are already paid for
            self._lines = text.splitlines()
            self.flush()
            raise DiskFull("the disk is full; free some space") from error

    def _append(self, text: bytes) -> None:
        try:
            written = 0
            while written < len(text):
                written += self._file.write(text[written:])
        except OSError:
            self._file.truncate(self._end)  # or a later line would follow half of this one
            self._file.seek(self._end)
            raise
        self._end += len(text)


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
        file.seek(max(0, file.tell() - 1))
        if file.read() in (b"", b"\n"):
            return
        file.seek(0)
        unended = deque(file, maxlen=1).pop()
        try:
            from_line(unended)
        except (ValueError, RecursionError):
            file.truncate(file.tell() - len(unended))
        else:
            file.write(b"\n")
