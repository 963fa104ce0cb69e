"""Finds games by name, and imports each only when it is asked for.

The built-in games are entry points like any other, in pyproject.toml.
"""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from showdown._base.errors import InputError
from showdown.games._game import Game

_registered: dict[str, type[Game[Any]]] = {}

GameType = TypeVar("GameType", bound=type[Game[Any]])


def register(game: GameType) -> GameType:
    """Make a game known in this process. The command line needs an entry point instead."""
    if game.name in _installed() and _is_built_in(_installed()[game.name]):
        raise InputError(f"{game.name!r} is the name of a built-in game")
    _registered[game.name] = game
    return game


def names() -> list[str]:
    """The built-in, installed and registered games."""
    return sorted(_installed() | _registered)


def make(
    name: str, options: Mapping[str, Any] | None = None, *, system_prompt: str | None = None
) -> Game[Any]:
    """The game of this name, with its options checked."""
    if name not in names():
        known = ", ".join(names())
        raise InputError(f"no game is named {name!r}: choose {known}, or install its package")
    game_type = _registered.get(name) or _installed()[name].load()
    return game_type(options, system_prompt)


@cache
def _installed() -> dict[str, EntryPoint]:
    # Ours come last, so that no other package can take a built-in game's name.
    points = sorted(entry_points(group="showdown.games"), key=_is_built_in)
    return {point.name: point for point in points}


def _is_built_in(point: EntryPoint) -> bool:
    return point.module.startswith("showdown.")
