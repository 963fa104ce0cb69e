"""The games as Inspect tasks: `inspect eval showdown/holdem`. Inspect imports this by itself."""

from showdown._extras import require

require("inspect_ai", "inspect")

from showdown import games
from showdown.integrations.inspect._tasks import register_task

__all__ = ["count", "holdem", "poker"]

_tasks = {name: register_task(name) for name in games.names()}
holdem, count, poker = _tasks["holdem"], _tasks["count"], _tasks["poker"]
