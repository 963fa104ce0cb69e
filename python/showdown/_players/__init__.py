"""Who answers a decision: a Python function, or a model behind a server."""

from showdown._players.endpoints import PROVIDERS, Endpoint, MissingKey, provider_of
from showdown._players.player import Player, request_messages
from showdown._players.seating import find_bot, seat_players
from showdown._players.settings import DEFAULT_MAX_RETRIES, ModelSettings, without_secrets

__all__ = [
    "DEFAULT_MAX_RETRIES",
    "PROVIDERS",
    "Endpoint",
    "MissingKey",
    "ModelSettings",
    "Player",
    "find_bot",
    "provider_of",
    "request_messages",
    "seat_players",
    "without_secrets",
]
