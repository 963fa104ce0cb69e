"""Turns the settings of each seat into a player."""

import sys
from collections import defaultdict
from collections.abc import Mapping

from showdown._base.errors import InputError
from showdown._models.endpoints import Endpoint, find_endpoint
from showdown._models.player import FunctionPlayer, Player
from showdown._models.settings import ModelSettings
from showdown._models.timing import ServerQueue
from showdown.games import ModelFunction, ReplyFormat

_FILES_BESIDES_CONNECTIONS = 32


def make_players(
    settings: Mapping[str | None, ModelSettings],
    functions: Mapping[str | None, ModelFunction],
    reply_format: ReplyFormat,
) -> dict[str | None, Player]:
    """A player for each seat in `settings`: its function if it has one, or else its server."""
    players: dict[str | None, Player] = {}
    queues: defaultdict[str, ServerQueue] = defaultdict(ServerQueue)
    for seat, own in settings.items():
        if seat in functions:
            players[seat] = FunctionPlayer(functions[seat], own)
        else:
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
    from showdown._models.server import ServerPlayer  # aiohttp is slow to import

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
