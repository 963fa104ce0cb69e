"""The games as verifiers environments. See docs/frameworks/verifiers.md.

verifiers finds an environment by importing a top-level module that is named after its id. That
module needs one line: `globals().update(exports(GAME))`.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from showdown._base.errors import InputError
from showdown._base.extras import require

__all__ = ["exports", "load_environment"]

_verifiers = require("verifiers", "verifiers")
_HAS_ENVIRONMENT_CLASSES = hasattr(_verifiers, "SingleTurnEnv")  # 0.4 removed them


def load_environment(game: str, /, **arguments: Any) -> Any:
    """A verifiers 0.3 environment. It gets the arguments that are neither ours nor the game's."""
    _require_environment_classes("load_environment")
    from showdown.integrations.verifiers._environment import make_environment

    return make_environment(game, arguments)


def exports(game: str) -> dict[str, Any]:
    """What the installed verifiers looks for in an environment's module, `__all__` included."""
    found: dict[str, Any] = {"load_environment": partial(load_environment, game)}
    if not _HAS_ENVIRONMENT_CLASSES:
        from showdown.integrations.verifiers._taskset import GameEnv, GameHarness, taskset_type

        found |= {each.__name__: each for each in (taskset_type(game), GameEnv, GameHarness)}
    return found | {"__all__": list(found)}


def _poker_parser_type(wanted: str) -> Any:
    """`PokerJSONParser`, which needs verifiers 0.3. An error names what was `wanted`."""
    _require_environment_classes(wanted)
    from showdown.integrations.verifiers._poker_parser import PokerJSONParser

    return PokerJSONParser


def _require_environment_classes(wanted: str) -> None:
    if not _HAS_ENVIRONMENT_CLASSES:
        raise InputError(
            f"{wanted} needs verifiers 0.3, and {_verifiers.__version__} is installed, which has "
            "no SingleTurnEnv. There the same arguments configure our Taskset, as in `vf-eval ID "
            '--env.taskset.dataset-size 50`. To go back: pip install "verifiers<0.4"'
        )
