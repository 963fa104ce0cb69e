"""Puts the page on disk, and never in place of something that is not a page."""

from __future__ import annotations

import os
from pathlib import Path

from showdown._errors import InputError
from showdown._runs.folder import HEADER_NAME, LOG_NAME


def check_destination(path: Path) -> None:
    """Refuse a path now, since reading a long run takes a while."""
    if path.exists() and not path.is_file():
        raise InputError(f"--html takes the file to write, and {path} is not a file")
    if path.resolve().name in (HEADER_NAME, LOG_NAME):
        raise InputError(f"--html would overwrite a run's own {path.resolve().name}")


def write_page(path: Path, html: str) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old page whole."""
    target = path.resolve()
    draft = target.with_name(f".showdown-{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(html.encode())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
