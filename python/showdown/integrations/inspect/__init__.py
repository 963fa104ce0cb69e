"""The games as Inspect tasks: `inspect eval showdown/holdem`. Inspect imports this by itself."""

from showdown._base.extras import require

require("inspect_ai", "inspect")

from showdown import games
from showdown.integrations.inspect._tasks import register_benchmark, register_task

globals().update({name: register_task(name) for name in games.names()})
benchmark = register_benchmark()
