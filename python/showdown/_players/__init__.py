"""Who answers a decision: a Python function, or a model behind a server."""

from showdown._players.batches import BatchFormat, read_result
from showdown._players.bodies import check_flags_in_force
from showdown._players.endpoints import (
    Endpoint,
    MissingKey,
    check_key_var,
    find_endpoint,
    url_from_environment,
)
from showdown._players.factory import make_players, make_room_for_connections, server_player
from showdown._players.player import Player, request_messages
from showdown._players.redaction import redactor_for
from showdown._players.secrets import public_url, split_body
from showdown._players.settings import (
    DEFAULT_MAX_RETRIES,
    ModelSettings,
    without_keys,
    without_secrets,
)
from showdown._players.timing import AskAgain

__all__ = [
    "DEFAULT_MAX_RETRIES",
    "AskAgain",
    "BatchFormat",
    "Endpoint",
    "MissingKey",
    "ModelSettings",
    "Player",
    "check_flags_in_force",
    "check_key_var",
    "find_endpoint",
    "make_players",
    "make_room_for_connections",
    "public_url",
    "read_result",
    "redactor_for",
    "request_messages",
    "server_player",
    "split_body",
    "url_from_environment",
    "without_keys",
    "without_secrets",
]
