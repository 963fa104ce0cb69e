"""Writes the page, and refuses to replace a folder, a device or one of a run's own files."""

from __future__ import annotations

from pathlib import Path

from showdown._errors import InputError
from showdown._files import atomic_write, refuse_run_file


def check_destination(path: Path) -> None:
    """Call this before reading the runs, which is slow, so that a bad path is refused at once."""
    if path.exists() and not path.is_file():
        raise InputError(f"--html takes the file to write, and {path} is not a file")
    refuse_run_file(path)


def write_page(path: Path, html: str) -> None:
    try:
        with atomic_write(path) as file:
            file.write(html.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
