"""decisions.jsonl, which holds what is scored, and set_aside.jsonl, which holds what is not."""

import errno
import json
import os
import zlib
from collections import deque
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from showdown._base.errors import InputError, ShowdownError
from showdown._base.files import LOG_NAME, RESERVE_NAME, SET_ASIDE_NAME, atomic_write
from showdown._base.validation import explain
from showdown._play import Request
from showdown._runs.folder import READER_VERSION
from showdown.games import Record, Reply, Usage

_RESERVE_BYTES = 2**20
_SORTED_JSON = json.JSONEncoder(sort_keys=True, check_circular=False)


class Line(Record):
    """A record as it is logged. The first releases wrote none of these three."""

    reader_version: int = 1
    key_version: int = 1
    checksum: str | None = None

    def has_changed(self, needs_checksum: bool) -> bool:
        expected = _checksum_of(self, self.reader_version, self.key_version)
        return bool(needs_checksum or self.checksum) and self.checksum != expected


class SetAside(BaseModel):
    """The part of a line of set_aside.jsonl that says what it cost."""

    player: str | None
    usage: Usage | None
    fallback: str | None = None


class LogFailed(ShowdownError):
    """Records could not be written."""


class DiskFull(ShowdownError):
    """The records were written, but only into the room that was kept in reserve."""


def checksum(*values: Any) -> str:
    """Shows an edit or damage. Stored runs hold these, so the sum must never change."""
    return f"{zlib.crc32(_SORTED_JSON.encode(values).encode()):08x}"


def _checksum_of(record: Record, reader_version: int, key_version: int) -> str:
    return checksum(
        *(record.episode, record.id, record.reply, record.action, record.fields, record.fallback),
        *(record.values, record.best_actions, record.standard_error, record.loss),
        *(reader_version, key_version),
        # An episode that is restored from its log has nothing else to check these against.
        *((record.worked_out, record.observation) if record.worked_out else ()),
    )


def read_log(folder: Path, needs_checksums: bool) -> Iterator[tuple[int, Line]]:
    """Each record with its line number. A last line that a kill cut short is left out."""
    path = folder / LOG_NAME
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, text in enumerate(file, start=1):
            try:
                line = Line.model_validate_json(text)
            except ValidationError as error:
                if text.isspace() or not text.endswith(b"\n"):
                    continue
                raise damaged_line(folder, number, explain(error, Line)) from None
            if line.has_changed(needs_checksums):
                raise damaged_line(folder, number, "it has changed since it was written")
            yield number, line


def read_set_aside(folder: Path) -> Iterator[SetAside]:
    path = folder / SET_ASIDE_NAME
    for text in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValidationError):  # a line that a kill cut short
            yield SetAside.model_validate_json(text)


def damaged_line(folder: Path, line: int, cause: str) -> InputError:
    return InputError(f"{folder / LOG_NAME}, line {line}, is damaged: {cause}")


class LogWriter:
    """Appends whole lines, or nothing, to the log of a locked folder that was found sound."""

    def __init__(self, folder: Path, key_version: int) -> None:
        self._folder = folder
        self._key_version = key_version
        self._lines: list[bytes] = []
        self._reserve = folder / RESERVE_NAME
        try:
            self._reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros could be compressed away
            _mend_last_line(folder / LOG_NAME)
            self._file = (folder / LOG_NAME).open("ab", buffering=0)
        except OSError:
            self._reserve.unlink(missing_ok=True)
            raise

    def add(self, record: Record) -> None:
        """Hold a record until the next `flush`."""
        versions = {"reader_version": READER_VERSION, "key_version": self._key_version}
        line = record.model_dump() | versions | {"checksum": _checksum_of(record, **versions)}
        self._lines.append(_as_line(line))

    def flush(self) -> None:
        """Hand the records to the operating system, so that they outlive a kill."""
        if not self._lines:
            return
        lines, self._lines = self._lines, []
        try:
            self._append(b"".join(lines))
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT) or not self._reserve.exists():
                raise LogFailed(f"cannot write the log: {error.strerror}") from error
            self._reserve.unlink()  # makes room for the replies that are already paid for
            self._lines = lines
            self.flush()
            raise DiskFull("the disk is full; free some space") from error

    def set_aside_reply(self, request: Request, reply: Reply) -> None:
        """Keep a reply that was never scored."""
        decision = request.decision
        line = {"episode": request.episode.index, "id": decision.id, "player": decision.player}
        usage = reply.usage and reply.usage.model_dump()
        said = {"reply": reply.text, "reasoning": reply.reasoning, "model": reply.model}
        text = json.dumps(line | said | {"usage": usage, "latency": reply.latency})
        try:
            with (self._folder / SET_ASIDE_NAME).open("a") as file:
                print(text, file=file)
        except OSError as error:
            raise LogFailed(f"cannot write {SET_ASIDE_NAME}: {error.strerror}") from error

    def set_aside_lines(self, numbers: Container[int]) -> None:
        """Move these lines out of the log. A kill can leave one in both files, never in none."""
        path = self._folder / LOG_NAME
        self._file.close()
        try:
            with (
                atomic_write(path) as kept,
                (self._folder / SET_ASIDE_NAME).open("ab") as aside,
                path.open("rb") as lines,
            ):
                for number, line in enumerate(lines, start=1):
                    (aside if number in numbers else kept).write(line)
        finally:
            self._file = path.open("ab", buffering=0)

    def close(self) -> None:
        self._reserve.unlink(missing_ok=True)
        with self._file:
            os.fsync(self._file.fileno())

    def _append(self, text: bytes) -> None:
        end, written = self._file.seek(0, os.SEEK_END), 0
        try:
            while written < len(text):
                written += self._file.write(text[written:])
        except OSError:
            self._file.truncate(end)  # or a later line would follow half of this one
            raise


def _as_line(fields: dict[str, Any]) -> bytes:
    """ASCII only, so that no reader takes U+2028 in a reply for the end of a line."""
    return to_json(fields, ensure_ascii=True) + b"\n"


def _mend_last_line(path: Path) -> None:
    """End a last line that lacks only its newline, and drop one that lacks more."""
    with path.open("ab+") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read() in (b"", b"\n"):
            return
        file.seek(0)
        unended = deque(file, maxlen=1).pop()
        try:
            Line.model_validate_json(unended)
        except ValidationError:
            file.truncate(file.tell() - len(unended))
        else:
            file.write(b"\n")
