"""`showdown ev --file`: reads a table of spots a chunk at a time, values it, and writes it out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from showdown._base.errors import InputError
from showdown._cli import terminal
from showdown._cli.spot_file.columns import CardColumns
from showdown._cli.spot_file.readers import read_chunks
from showdown._cli.spot_file.values import Valuer
from showdown._cli.spot_file.writers import open_writer
from showdown.holdem import Ruleset


def value_file(
    path: Path,
    out: Path | None,
    rules: Ruleset,
    *,
    encoding: str,
    ignored: Sequence[str],
    as_json: bool,
) -> None:
    columns = CardColumns(ignored, warn=lambda text: terminal.tell(f"warning: {path}: {text}"))
    valuer = Valuer(rules)
    with open_writer(out, as_json) as write:
        try:
            for chunk in read_chunks(path, encoding):
                write(chunk, valuer.value(chunk, columns.find(chunk)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
