"""Decides who sits in each seat of a game."""

import json
from collections.abc import Container, Mapping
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
        names.update((name, name) for name in game.traits.other_players)
        find_model = game.traits.find_model or (lambda name: None)
        for seat, name in names.items():
            if name in answered_elsewhere:
                self.remote[seat] = name
            elif function := (functions or {}).get(name) or (seat and find_model(seat)):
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
    return Reply(json.dumps(dict(bot(turn))))
