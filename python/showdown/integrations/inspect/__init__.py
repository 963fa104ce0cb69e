"""The games as Inspect tasks: `inspect eval showdown/holdem`. Inspect imports this by itself."""

from showdown._base.extras import require

require("inspect_ai", "inspect")

from showdown import games
from showdown.integrations.inspect._tasks import register_task

__all__ = ["count", "endgame", "holdem", "poker"]

_tasks = {name: register_task(name) for name in games.names()}
holdem, count = _tasks["holdem"], _tasks["count"]
poker, endgame = _tasks["poker"], _tasks["endgame"]
