"""Writes and reads datasets, as JSON Lines or Parquet, a few rows at a time."""

import codecs
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from pydantic import RootModel

from showdown._base.errors import InputError
from showdown._base.files import atomic_write, refuse_run_file
from showdown._base.validation import validated
from showdown._play.rows import parquet
from showdown._play.rows.row import Row, legal_values

_JSON_LINES, _PARQUET = (".jsonl", ".ndjson"), ".parquet"


def write_rows(path: Path, rows: Iterable[Row], actions: Sequence[str]) -> None:
    """`actions` are all that the game has. Parquet needs to know them before the first row."""
    as_parquet = _is_parquet(path)
    refuse_run_file(path)
    with atomic_write(path) as file:
        if as_parquet:
            parquet.write(file, rows, actions)
        else:
            file.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def read_rows(path: Path) -> Iterator[Row]:
    """The checked rows of a dataset, whether we wrote it or a user's tool saved it again."""
    read = parquet.read if _is_parquet(path) else _read_json_lines
    try:
        with path.open("rb") as file:
            for place, data in read(file):
                yield _checked(data, place)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def has_more_rows_than(path: Path, most: int) -> bool:
    """Quick, since no row is decoded. It leaves a damaged file for `read_rows` to refuse."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        if _is_parquet(path):
            return parquet.row_count(file) > most
        return any(islice((line for line in file if line.strip()), most, None))
    return False


def _is_parquet(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in (*_JSON_LINES, _PARQUET):
        raise InputError(f"{path}: a dataset's name must end in .jsonl or .parquet")
    return suffix == _PARQUET


def _read_json_lines(file: BinaryIO) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(file, 1):
        try:
            if text := line.removeprefix(codecs.BOM_UTF8).decode().strip():
                yield f"line {number}", json.loads(text)
        except UnicodeDecodeError:
            raise InputError(f"line {number} is not UTF-8 text; save it as UTF-8") from None
        except (ValueError, RecursionError):
            raise InputError(f"line {number} is not one whole JSON object") from None


def _without_columnar_forms(data: Any) -> Any:
    """Undo what Parquet does to a row. A file converted from it keeps those forms."""
    if isinstance(data, dict):
        if data.get("weight") is None:
            data.pop("weight", None)
        if isinstance(data.get("values"), dict):
            data["values"] = legal_values(data["values"])
        for name in parquet.JSON_COLUMNS:
            if isinstance(data.get(name), str):
                with suppress(ValueError, RecursionError):  # validation then names the column
                    data[name] = json.loads(data[name])
    return data


def _checked(data: Any, place: str) -> Row:
    row = validated(RootModel[Row], _without_columnar_forms(data), place).root
    legal = set(row["legal_actions"])
    if row["values"].keys() != legal:
        raise InputError(f"{place}: values must hold one number for each legal action")
    if not row["best_actions"] or not legal >= {*row["best_actions"]}:
        raise InputError(f"{place}: best_actions must be one or more of the legal actions")
    if row["fallback"] is not None and row["fallback"] not in legal:
        raise InputError(f"{place}: the fallback must be a legal action")
    if [message["role"] for message in row["messages"][:2]] != ["system", "user"]:
        raise InputError(f"{place}: messages must begin with a system and a user message")
    return row
