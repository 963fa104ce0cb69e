"""Turns the settings of each seat into a player."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from showdown._errors import InputError
from showdown._players.endpoints import find_endpoint
from showdown._players.player import BotPlayer, FunctionPlayer, Player
from showdown._players.settings import ModelSettings
from showdown.games import Bot, Game, ModelFunction


def seat_players(
    game: Game[Any],
    seats: Mapping[str | None, ModelSettings],
    functions: Mapping[str, ModelFunction],
) -> dict[str | None, Player]:
    """A player for each of `seats`, among which None is the model under test."""
    players: dict[str | None, Player] = {}
    for seat, settings in seats.items():
        name = settings.model
        function = functions.get(name) or (None if seat is None else game.model_for(seat))
        if function:
            players[seat] = FunctionPlayer(function, settings)
        elif name.startswith("bot:"):
            players[seat] = BotPlayer(find_bot(game, name))
        else:
            from showdown._players.server import ServerPlayer  # aiohttp is slow to import

            endpoint = find_endpoint(name, settings.base_url, settings.api_key_var)
            players[seat] = ServerPlayer(endpoint, settings, game.reply_format)
    return players


def find_bot(game: Game[Any], name: str) -> Bot:
    """The bot that a name such as "bot:random" means."""
    bot = game.bots.get(name.removeprefix("bot:"))
    if bot is None:
        known = ", ".join(f"bot:{known}" for known in game.bots)
        raise InputError(f"{game.name} has no {name!r}: choose {known}")
    return bot
