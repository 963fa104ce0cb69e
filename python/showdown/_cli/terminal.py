"""Writes to the terminal. All text passes through `plain`, so a model's words stay words."""

from __future__ import annotations

import errno
import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import rich.progress
import rich.table
from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.text import Text

from showdown._text import spelled_out
from showdown.games import Progress, Table

_WIDTH_IN_A_FILE = 120


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would raise SystemExit, which a run's tasks report with a traceback.
        raise BrokenPipeError(errno.EPIPE, "the output was closed")


out = _Console(highlight=False, width=None if sys.stdout.isatty() else _WIDTH_IN_A_FILE)
err = Console(highlight=False, stderr=True)


def printable(text: str) -> str:
    """Text with control characters spelled out, and any that the terminal cannot encode."""
    return spelled_out(text).encode(out.encoding, "backslashreplace").decode(out.encoding)


def plain(text: str, style: str = "") -> Text:
    """Printable text in which no markup is read."""
    return Text(printable(text), style)


def say(text: str = "", style: str = "") -> None:
    """Print a line of the result."""
    out.print(plain(text, style), soft_wrap=True)


def say_with_cards(text: str) -> None:
    """Print a line in which hearts and diamonds are red."""
    line = plain(text)
    line.highlight_regex(r"\w[♥♦]", "red")
    out.print(line, soft_wrap=True)


def tell(text: str) -> None:
    """Print a line that is not part of the result."""
    err.print(plain(text), soft_wrap=True)


def print_json(value: object) -> None:
    data = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    print(json.dumps(data, indent=2))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"Note: {note}", "yellow")


def print_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        if table.title:
            say(table.title, "bold")
        print_grid(table)
        if table.caption:
            say(table.caption, "dim")
        say()


def print_grid(table: Table) -> None:
    """A table's rows and column names alone."""
    floats = [abs(cell) for row in table.rows for cell in row if isinstance(cell, float)]
    largest = max(floats, default=0.0)

    def shown(cell: str | float | None) -> Text:
        if isinstance(cell, float):
            strength = "bold " if abs(cell) > largest / 3 else ""
            colour = (
                f"{strength}{'green' if cell > 0 else 'red'}" if table.coloured and cell else ""
            )
            return Text(f"{cell:z,.{table.digits}f}", colour)
        return Text(f"{cell:,}") if isinstance(cell, int) else plain("-" if cell is None else cell)

    layout = rich.table.Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=len(table.columns) > 8,
        show_header=any(table.columns),
    )
    for place, name in enumerate(table.columns):
        numeric = any(_is_figure(row[place]) for row in table.rows)
        layout.add_column(plain(name), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        layout.add_row(*map(shown, row))
    out.print(layout)


def _is_figure(cell: object) -> bool:
    return isinstance(cell, int | float) or bool(re.fullmatch(r"[\d.]+%", str(cell)))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears at the first report. Where stderr is a file, a line for each tenth."""
    bar = rich.progress.Progress(
        *rich.progress.Progress.get_default_columns(),
        rich.progress.MofNCompleteColumn(),
        console=err,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(label)
    tenths_told, quiet_until = 0, time.monotonic() + 2

    def report(done: int, total: int) -> None:
        nonlocal tenths_told
        if err.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()
        elif (tenths := 10 * done // total) > tenths_told and time.monotonic() > quiet_until:
            tenths_told = tenths
            tell(f"{label}: {done:,} of {total:,}")

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"warning: {record.getMessage()}")


def show_warnings() -> None:
    """Send the package's log through `tell`, since it can quote a server."""
    logging.getLogger("showdown").addHandler(_WarningHandler(logging.WARNING))
