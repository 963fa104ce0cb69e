"""Finds games by name, and imports each only when it is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from showdown._base.errors import InputError
from showdown.games._game import Game

_GROUP = "showdown.games"
_BUILT_IN = {
    "holdem": "showdown.holdem._game:Holdem",
    "count": "showdown.count._game:Count",
    "poker": "showdown.nolimit._game:Poker",
    "endgame": "showdown.endgame._game:Endgame",
}
_registered: dict[str, type[Game[Any]]] = {}

GameType = TypeVar("GameType", bound=type[Game[Any]])


def register(game: GameType) -> GameType:
    """Make a game known in this process. The command line needs an entry point instead."""
    if game.name in _BUILT_IN:
        raise InputError(f"{game.name!r} is the name of a built-in game")
    _registered[game.name] = game
    return game


def names() -> list[str]:
    """The built-in games, then any registered or installed ones."""
    return [*_BUILT_IN, *sorted({*_registered, *entry_points(group=_GROUP).names})]


def make(
    name: str, options: Mapping[str, Any] | None = None, *, system_prompt: str | None = None
) -> Game[Any]:
    """The game of this name, with its options checked."""
    return _game_type(name)(options, system_prompt)


def _game_type(name: str) -> type[Game[Any]]:
    if name in _registered:
        return _registered[name]
    if name in _BUILT_IN:
        source = EntryPoint(name, _BUILT_IN[name], _GROUP)
    elif name in names():
        source = entry_points(group=_GROUP)[name]
    else:
        known = ", ".join(names())
        raise InputError(f"no game is named {name!r}: choose {known}, or install its package")
    game: type[Game[Any]] = source.load()
    return game
