"""The run folder on disk: its header, run.json, and the lock of whoever writes to it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
from pydantic import BaseModel, ConfigDict, Field

from showdown import games
from showdown._base.errors import InputError
from showdown._base.files import (
    HEADER_NAME,
    LOCK_NAME,
    LOG_NAME,
    QUESTIONS_NAME,
    RUN_FILES,
    atomic_write,
)
from showdown._base.validation import read_text, validated
from showdown._runs.config import RunConfig

FORMAT_VERSION = 1
READER_VERSION = 2
"""Raise it whenever some reply comes to be read in another way."""


class SuitePlace(BaseModel):
    """A run's place in a suite or the benchmark."""

    model_config = ConfigDict(frozen=True)

    model: str
    condition: str
    """In the benchmark, the part."""
    column: int = 0
    """The condition's place among the others."""
    benchmark: str | None = None
    """Its version."""


class Header(BaseModel):
    """run.json. docs/run-folder.md describes each field."""

    model_config = ConfigDict(frozen=True)

    format_version: int
    package_version: str
    reader_version: int = 1
    """The `READER_VERSION` of the release that began the run."""
    created: str
    config: RunConfig
    prompt_version: str | None
    """None where the user gave the system prompt."""
    system_prompt: str
    server: str | None = Field(default=None, exclude_if=lambda server: not server)
    """The server that a variable such as OPENAI_BASE_URL named."""
    offline: bool = Field(default=False, exclude_if=lambda offline: not offline)
    """Whether the run was ever played through batch files."""
    cell: SuitePlace | None = Field(default=None, exclude_if=lambda cell: not cell)

    def game(self) -> games.Game[Any]:
        custom_prompt = None if self.prompt_version else self.system_prompt
        return games.make(self.config.game, self.config.options, system_prompt=custom_prompt)

    @property
    def has_checksums(self) -> bool:
        return self.reader_version > 1

    @property
    def has_questions(self) -> bool:
        config = self.config
        return bool(config.exam or config.spots_digest or config.options.get("spots"))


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
        case {"config": dict(config)} if "reader_version" not in data:
            _state_former_defaults(config, offline=bool(data.get("offline")))
    return validated(Header, data, f"{path} is damaged")


def _state_former_defaults(config: dict[str, Any], *, offline: bool) -> None:
    """Say what the first releases did where a setting was left out, since that has changed."""
    match config:
        case {"game": "endgame", "options": {"board": str()}} if "spots_digest" not in config:
            config["options"]["range_syntax"] = 1
    if not offline:
        config.setdefault("api", "chat")
    if config.get("api") == "messages" and not config.get("max_completion_tokens"):
        config["max_tokens"] = config.get("max_tokens") or 8192


def write_header(folder: Path, header: Header) -> None:
    with atomic_write(folder / HEADER_NAME) as file:
        file.write(header.model_dump_json(indent=2).encode() + b"\n")


def has_replies(folder: Path) -> bool:
    """A run that never got a reply, say for a mistyped model, does not claim its folder."""
    log = folder / LOG_NAME
    return log.is_file() and log.stat().st_size > 0


def own_header(folder: Path, wanted: Header) -> Header | None:
    """The header that a folder has, if any. Refuses it if `wanted` would touch another's file."""
    stored = read_header(folder) if (folder / HEADER_NAME).exists() else None
    needed = set() if stored else set(RUN_FILES)
    needed.discard(QUESTIONS_NAME)
    if wanted.has_questions and not (stored and stored.has_questions):
        needed.add(QUESTIONS_NAME)
    for path in (folder / name for name in sorted(needed)):
        if path.exists() and (path.name != LOCK_NAME or path.stat().st_size):
            raise InputError(
                f"{path} is not a run's, and this run needs that name: give another --out"
            )
    return stored


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder for one writer. The system lets go of the lock if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / LOCK_NAME, blocking=False, thread_local=False)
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
