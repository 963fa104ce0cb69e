"""Turns the settings of each seat into a player."""

from __future__ import annotations

from collections.abc import Mapping

from showdown._driver import Seating
from showdown._players.endpoints import Endpoint, find_endpoint
from showdown._players.player import FunctionPlayer, Player
from showdown._players.settings import ModelSettings
from showdown.games import ReplyFormat


def make_players(
    seating: Seating, settings: Mapping[str | None, ModelSettings], reply_format: ReplyFormat
) -> dict[str | None, Player]:
    """A player for each seat in `settings` that no bot holds. The driver plays the bots."""
    players: dict[str | None, Player] = {}
    for seat, own in settings.items():
        if seat in seating.functions:
            players[seat] = FunctionPlayer(seating.functions[seat], own)
        elif seat in seating.remote:
            endpoint = find_endpoint(own.model, own.base_url, own.api_key_var)
            players[seat] = server_player(endpoint, own, reply_format)
    return players


def server_player(endpoint: Endpoint, settings: ModelSettings, reply_format: ReplyFormat) -> Player:
    from showdown._players.server import ServerPlayer  # aiohttp is slow to import

    return ServerPlayer(endpoint, settings, reply_format)
