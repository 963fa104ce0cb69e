"""Writes to the terminal. All text passes through `plain`, so that no escape code or markup in a
model's reply is obeyed.
"""

import errno
import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import rich.box
import rich.progress
import rich.table
from rich.console import Console
from rich.text import Text

from showdown._base.text import spelled_out
from showdown.games import Progress, Table

_WIDTH_IN_A_FILE = 120


@cache
def _stdout() -> Console:
    class ResultConsole(Console):
        def on_broken_pipe(self) -> None:
            # Rich would raise SystemExit, which a run's tasks report with a traceback.
            raise BrokenPipeError(errno.EPIPE, "the output was closed")

    return ResultConsole(highlight=False, width=None if sys.stdout.isatty() else _WIDTH_IN_A_FILE)


@cache
def _stderr() -> Console:
    return Console(highlight=False, stderr=True)


def printable(text: str) -> str:
    """Text with control characters spelled out, and any that the terminal cannot encode."""
    encoding = _stdout().encoding
    return spelled_out(text).encode(encoding, "backslashreplace").decode(encoding)


def plain(text: str, style: str = "") -> Text:
    """Printable text in which no markup is read."""
    return Text(printable(text), style)


def say(text: str = "", style: str = "") -> None:
    """Print a line of the result, on stdout."""
    _stdout().print(plain(text, style), soft_wrap=True)


def say_with_cards(text: str) -> None:
    """Print a line in which hearts and diamonds are red."""
    line = plain(text)
    line.highlight_regex(r"\w[♥♦]", "red")
    _stdout().print(line, soft_wrap=True)


def tell(text: str) -> None:
    """Print progress, a warning or an error, on stderr."""
    _stderr().print(plain(text), soft_wrap=True)


def print_json(value: object) -> None:
    """Print plain data, pydantic models, or a mix of the two."""
    print(json.dumps(value, indent=2, default=lambda model: model.model_dump(mode="json")))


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
    """Print a table without its title or caption."""
    floats = [abs(cell) for row in table.rows for cell in row if isinstance(cell, float)]
    largest = max(floats, default=0.0)

    def styled(cell: str | float | None) -> Text:
        if isinstance(cell, float):
            strength = "bold " if abs(cell) > largest / 3 else ""
            colour = (
                f"{strength}{'green' if cell > 0 else 'red'}" if table.coloured and cell else ""
            )
            return plain(f"{cell:z,.{table.digits}f}", colour)
        return plain(f"{cell:,}" if isinstance(cell, int) else "-" if cell is None else cell)

    layout = rich.table.Table(
        box=rich.box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=len(table.columns) > 8,
        show_header=any(table.columns),
    )
    for place, name in enumerate(table.columns):
        numeric = any(_is_numeric(row[place]) for row in table.rows)
        layout.add_column(plain(name), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        layout.add_row(*map(styled, row))
    _stdout().print(layout)


def _is_numeric(cell: object) -> bool:
    return isinstance(cell, int | float) or bool(re.fullmatch(r"[\d.]+%", str(cell)))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears at the first report. Where stderr is a file, a line for each tenth."""
    columns = *rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn()
    bar = rich.progress.Progress(*columns, console=_stderr(), transient=True, redirect_stdout=False)
    task = bar.add_task(label, total=None)
    tenths_told, quiet_until = 0, 0.0

    def draw(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    def print_line(done: int, total: int) -> None:
        nonlocal tenths_told, quiet_until
        quiet_until = quiet_until or time.monotonic() + 2  # a quick job prints nothing
        tenths_told = min(tenths_told, 10 * done // total)  # the next job starts again from 0
        if (tenths := 10 * done // total) > tenths_told and time.monotonic() > quiet_until:
            tenths_told = tenths
            tell(f"{label}: {done:,} of {total:,}")

    try:
        yield draw if sys.stderr.isatty() else print_line
    finally:
        bar.live.stop()


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"{'warning: ' * (record.levelno >= logging.WARNING)}{record.getMessage()}")


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Print the package's log with `tell`, since it can quote a server's unsafe text."""
    logger, handler = logging.getLogger("showdown"), _LogHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
