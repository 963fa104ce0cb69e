"""Writes a file whole or not at all, and never over a run's own files."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from showdown._base.errors import InputError

HEADER_NAME, LOG_NAME = "run.json", "decisions.jsonl"
QUESTIONS_NAME, SET_ASIDE_NAME = "questions.jsonl", "set_aside.jsonl"
LOCK_NAME, RESERVE_NAME = ".lock", ".reserve"
RUN_FILES = (HEADER_NAME, LOG_NAME, QUESTIONS_NAME, SET_ASIDE_NAME, LOCK_NAME, RESERVE_NAME)


def folder_name(name: str) -> str:
    """A model's or a condition's name, as one step of a path on any system."""
    return re.sub(r"[^\w.]+", "-", name).strip(".-")[:80] or "unnamed"


def refuse_run_file(path: Path, new_run: Path | None = None) -> None:
    """For any output that a user names. `new_run` is a run folder that may not exist yet."""
    folder, name = path.resolve().parent, path.resolve().name
    in_a_run = (folder / HEADER_NAME).exists() or (new_run and new_run.resolve() == folder)
    if in_a_run and name.lower() in RUN_FILES:
        raise InputError(f"writing {path} would overwrite a run's own {name}")


def check_output(path: Path) -> None:
    """Refuse a bad path before any slow work."""
    _refuse_non_file(path)
    refuse_run_file(path)
    nearest = next(folder for folder in path.resolve().parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {path}: {nearest} is not a folder that can be written to")


def write_text(path: Path, text: str) -> None:
    try:
        with atomic_write(path) as file:
            file.write(text.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write under a hidden name that no pattern for such files matches, and rename at the end."""
    target = path.resolve()
    _refuse_non_file(path)
    partial = target.with_name(f".{target.stem[:50]}.{uuid4().hex[:8]}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("xb", buffering=2**20)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _refuse_non_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
