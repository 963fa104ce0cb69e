"""Reads a table of spots a batch at a time, adds columns to it, and writes it out."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from showdown._base.errors import InputError
from showdown._cli import terminal
from showdown._cli.spot_file.columns import Roles, find_header, find_roles, without_filler
from showdown._cli.table_file.reading import read_table
from showdown._cli.table_file.rows import Rows
from showdown._cli.table_file.writing import write_batches


def extend_file(
    path: Path,
    out: Path | None,
    extend: Callable[[Rows, Roles, str], Rows],
    *,
    encoding: str | None,
    sheet: str | None,
    ignored: Sequence[str],
    as_json: bool,
    has_opponents: bool = False,
) -> None:
    """`extend` adds the columns. Its last argument is the output's suffix, such as .csv."""
    if out and out.exists() and path.exists() and out.samefile(path):
        raise InputError(f"writing {out} would overwrite the file that is being read")
    warn = cache(lambda text: terminal.tell(f"warning: {path}: {text}"))
    suffix = ".json" if as_json else out.suffix.lower() if out else None

    def extended() -> Iterator[Rows]:
        nonlocal suffix
        try:
            for rows in read_table(path, find_header, encoding, sheet):
                suffix = suffix if suffix is not None else ".jsonl" if rows.objects else ".csv"
                roles = find_roles(rows, ignored, warn, has_opponents)
                rows = without_filler(rows, roles.hole[0])
                yield extend(rows, roles, suffix)
        except InputError as error:
            message = str(error)
            if (row := getattr(error, "row", None)) is not None:
                message = message.replace(f"row {row}", f"{rows.unit} {rows.lines[row]}", 1)
            raise InputError(f"{path}: {message}") from None

    batches = extended()
    if (first := next(batches, None)) is None:
        raise InputError(
            f"{path}: found no header: the table needs a column named hole, and one named board "
            "for flops and rivers. It may be CSV, Excel, JSON, JSON Lines or Parquet"
        )
    write_batches(out, suffix or "", chain([first], batches))
