"""Decides who sits in each seat of a game."""

from __future__ import annotations

import json
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any

from showdown._base.errors import InputError
from showdown.games import Bot, Game, ModelFunction, Reply, Turn

BEST_BOT = "bot:optimal"


class Seating:
    """Sorts a game's players into bots, functions, and models that must be asked elsewhere.

    A seat is known by its `Decision.player`, so None is the model under test. That seat is left
    out if there is no `model`, because a framework answers for it. The names in
    `answered_elsewhere` are remote even if the game has its own way to reach them.
    """

    def __init__(
        self,
        game: Game[Any],
        model: str | None = None,
        functions: Mapping[str, ModelFunction] | None = None,
        answered_elsewhere: Container[str] = (),
    ) -> None:
        self.bots: dict[str | None, Bot] = {}
        self.functions: dict[str | None, ModelFunction] = {}
        self.remote: dict[str | None, str] = {}
        names: dict[str | None, str] = {} if model is None else {None: model}
        names.update((name, name) for name in game.other_players)
        for seat, name in names.items():
            if name in answered_elsewhere:
                self.remote[seat] = name
            elif function := (functions or {}).get(name) or (seat and game.model_for(seat)):
                self.functions[seat] = function
            elif name.startswith("bot:"):
                self.bots[seat] = find_bot(game, name)
            else:
                self.remote[seat] = name


def find_bot(game: Game[Any], name: str) -> Bot:
    """The bot that a name such as "bot:random" means."""
    bot = game.bots.get(name.removeprefix("bot:"))
    if bot is None:
        known = ", ".join(f"bot:{known}" for known in game.bots)
        raise InputError(f"{game.name} has no {name!r}: choose {known}")
    return bot


def bot_reply(bot: Bot, turn: Turn) -> Reply:
    """A bot's answer as text, so that it is read and logged like any model's."""
    fields = bot(turn)
    for value in fields.values():
        if type(value) is not str:
            return Reply(json.dumps(dict(fields)))
    return _text_reply(*fields.items())


@lru_cache(maxsize=256)
def _text_reply(*fields: tuple[str, str]) -> Reply:
    """A rule has only a few things to say, and says them millions of times."""
    return Reply(json.dumps(dict(fields)))
