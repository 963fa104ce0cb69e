"""Who answers a decision: a Python function, or a model behind a server."""

from showdown._players.batches import BatchFormat, read_result
from showdown._players.endpoints import Endpoint, MissingKey, find_endpoint
from showdown._players.factory import make_players, make_room_for_connections, server_player
from showdown._players.player import Player, request_messages
from showdown._players.settings import DEFAULT_MAX_RETRIES, ModelSettings, without_secrets

__all__ = [
    "DEFAULT_MAX_RETRIES",
    "BatchFormat",
    "Endpoint",
    "MissingKey",
    "ModelSettings",
    "Player",
    "find_endpoint",
    "make_players",
    "make_room_for_connections",
    "read_result",
    "request_messages",
    "server_player",
    "without_secrets",
]
