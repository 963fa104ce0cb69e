"""Turns the settings of each seat into a player."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Mapping

from showdown._driver import Seating
from showdown._errors import InputError
from showdown._players.endpoints import Endpoint, find_endpoint
from showdown._players.player import FunctionPlayer, Player
from showdown._players.settings import ModelSettings
from showdown._players.timing import ServerQueue
from showdown.games import ReplyFormat

_FILES_BESIDES_CONNECTIONS = 32


def make_players(
    seating: Seating, settings: Mapping[str | None, ModelSettings], reply_format: ReplyFormat
) -> dict[str | None, Player]:
    """A player for each seat in `settings` that no bot holds. The driver plays the bots."""
    players: dict[str | None, Player] = {}
    queues: defaultdict[str, ServerQueue] = defaultdict(ServerQueue)
    for seat, own in settings.items():
        if seat in seating.functions:
            players[seat] = FunctionPlayer(seating.functions[seat], own)
        elif seat in seating.remote:
            endpoint = find_endpoint(own.model, own.base_url, own.api_key_var)
            players[seat] = server_player(endpoint, own, reply_format, queues[endpoint.server])
    return players


def server_player(
    endpoint: Endpoint,
    settings: ModelSettings,
    reply_format: ReplyFormat,
    queue: ServerQueue | None = None,
) -> Player:
    """Players at one server share its `queue`."""
    from showdown._players.server import ServerPlayer  # aiohttp is slow to import

    return ServerPlayer(endpoint, settings, reply_format, queue or ServerQueue())


def make_room_for_connections(connections: int) -> None:
    """Each connection is an open file, and macOS starts a process with room for only 256."""
    if sys.platform == "win32" or not connections:
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = connections + _FILES_BESIDES_CONNECTIONS
    if soft != resource.RLIM_INFINITY and soft < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (ValueError, OSError):
            raise InputError(
                f"this --concurrency needs {needed:,} open files, which is over the system's "
                "limit (ulimit -n): lower the one or raise the other"
            ) from None
