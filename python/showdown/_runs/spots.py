"""Turns a dataset's rows into the options of a run on those decisions alone."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from showdown import games
from showdown._errors import InputError
from showdown._limits import MAX_SPOTS
from showdown._rows import read_rows


def with_spots(
    game_name: str, options: Mapping[str, Any], system_prompt: str | None, path: Path
) -> tuple[dict[str, Any], str | None]:
    """The options and prompt that the rows were made with, under any that the user gives.

    The spots are copied into the options, so that the run folder needs no other file. Their
    values are not: the game keys each spot again.
    """
    if "spots" not in games.make(game_name).options_type.model_fields:
        raise InputError(f"{game_name} cannot be run on fixed spots")
    if "spots" in options:
        raise InputError("the spots are given twice: as a file, and among the options")
    first, observations = None, []
    for row in islice(read_rows(path), MAX_SPOTS + 1):
        first = first or row
        if row["game"] != game_name:
            raise InputError(f"{path}: row {row['id']} is of {row['game']}, not {game_name}")
        if (row["options"], row["messages"][0]) != (first["options"], first["messages"][0]):
            raise InputError(
                f"{path}: rows {first['id']} and {row['id']} differ in options or system prompt"
            )
        observations.append(row["observation"])
    if first is None:
        raise InputError(f"{path} has no rows")
    rows_prompt = first["messages"][0]["content"]
    if (
        system_prompt is None
        and rows_prompt != games.make(game_name, first["options"]).system_prompt
    ):
        system_prompt = rows_prompt
    return {**first["options"], **options, "spots": observations}, system_prompt
