"""Who answers a decision: a Python function, or a model behind a server."""

from showdown._models.batches import BatchFormat, read_result
from showdown._models.bodies import check_flags_in_force
from showdown._models.endpoints import (
    Endpoint,
    MissingKey,
    check_key_var,
    find_endpoint,
    url_from_environment,
)
from showdown._models.factory import make_players, make_room_for_connections, server_player
from showdown._models.player import Player, request_messages
from showdown._models.redaction import redactor_for
from showdown._models.secrets import public_url, split_body
from showdown._models.settings import (
    DEFAULT_MAX_RETRIES,
    ModelSettings,
    without_keys,
    without_secrets,
)
from showdown._models.timing import AskAgain
