"""Puts the page on disk, and never in place of something that is not a page."""

from __future__ import annotations

from pathlib import Path

from showdown._errors import InputError
from showdown._files import whole_or_absent
from showdown._runs.folder import HEADER_NAME, LOG_NAME


def check_destination(path: Path) -> None:
    """Refuse a path now, since reading a long run takes a while."""
    if path.exists() and not path.is_file():
        raise InputError(f"--html takes the file to write, and {path} is not a file")
    if path.resolve().name in (HEADER_NAME, LOG_NAME):
        raise InputError(f"--html would overwrite a run's own {path.resolve().name}")


def write_page(path: Path, html: str) -> None:
    try:
        with whole_or_absent(path) as file:
            file.write(html.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
