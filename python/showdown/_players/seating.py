"""Turns the names of a run's models into players."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from showdown._errors import InputError
from showdown._players.endpoints import Endpoint, find_endpoint, provider_of
from showdown._players.player import BotPlayer, FunctionPlayer, Player
from showdown._runs.config import RunConfig
from showdown.games import Bot, Game, ModelFunction


def seat_players(
    game: Game[Any],
    config: RunConfig,
    functions: Mapping[str, ModelFunction],
    person: Player | None = None,
) -> dict[str | None, Player]:
    """A player for the model under test, which is None, and for each of the game's others."""
    players: dict[str | None, Player] = {}
    for seat in (None, *game.other_players):
        name = config.model if seat is None else seat
        function = functions.get(name) or (None if seat is None else game.model_for(seat))
        if person and seat is None:
            players[seat] = person
        elif function:
            players[seat] = FunctionPlayer(name, function, config)
        elif name.startswith("bot:"):
            players[seat] = BotPlayer(find_bot(game, name))
        else:
            from showdown._players.server import ServerPlayer  # aiohttp is slow to import

            players[seat] = ServerPlayer(endpoint_of(name, config), config, game.reply_format)
    return players


def find_bot(game: Game[Any], name: str) -> Bot:
    """The bot that a name such as "bot:random" means."""
    bot = game.bots.get(name.removeprefix("bot:"))
    if bot is None:
        known = ", ".join(f"bot:{known}" for known in game.bots)
        raise InputError(f"{game.name} has no {name!r}: choose {known}")
    return bot


def endpoint_of(name: str, config: RunConfig) -> Endpoint:
    """A seat of another provider keeps its own server and key, so that neither gets the other's."""
    if provider_of(name) in (None, provider_of(config.model)):
        return find_endpoint(name, config.base_url, config.api_key_var)
    return find_endpoint(name)
