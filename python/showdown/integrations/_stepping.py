"""What the Gymnasium and PettingZoo environments share: spaces, seeding, and playing an action."""

import json
import secrets
import string
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory

from showdown._base.errors import InputError
from showdown._base.limits import MAX_EPISODES, MAX_SEED, check_range
from showdown._play import Driver, Request
from showdown.games import Game, Record

ActionKind: TypeAlias = Literal["discrete", "text"]


class AnyText(spaces.Text):
    """Holds every string. Gymnasium's own `Text` holds one alphabet, and a model keeps to none."""

    def __init__(self) -> None:
        # The length and the alphabet are what `sample` draws from.
        super().__init__(max_length=4096, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __repr__(self) -> str:
        return "AnyText()"


@create_shared_memory.register(AnyText)
def _refuse_shared_memory(space: AnyText, *_: Any, **__: Any) -> NoReturn:
    # Gymnasium reads shared text once, before any is written, and would return that for ever.
    raise InputError("text does not fit shared memory: give AsyncVectorEnv shared_memory=False")


class Stepper:
    """Deals a game's episodes one after another, and plays actions of one kind in them."""

    def __init__(self, game: Game[Any], actions: ActionKind) -> None:
        if actions not in ("discrete", "text"):
            raise InputError(f"actions must be 'discrete' or 'text', not {actions!r}")
        if game.traits.other_players:
            seated = ", ".join(game.traits.other_players)
            raise InputError(f"an environment asks no model, and these options seat {seated}")
        self.game = game
        self._as_text = actions == "text"
        self._seed = secrets.randbits(63)  # an environment that is given no seed must not repeat
        self._index = -1
        self._driver: Driver | None = None

    def action_space(self) -> spaces.Space[Any]:
        return AnyText() if self._as_text else spaces.Discrete(len(self.game.reply_format.actions))

    def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> Driver:
        """A seed starts at its first episode, and no seed goes on to the next one."""
        following = self._index + 1 if seed is None else 0
        index = check_range("index", (options or {}).get("episode", following), 0, MAX_EPISODES - 1)
        self._seed = self._seed if seed is None else check_range("seed", seed, 0, MAX_SEED)
        self._index = index
        self._driver = Driver(self.game, self._seed, range(index, index + 1))
        return self._driver

    @property
    def driver(self) -> Driver:
        """That of the episode in play."""
        if self._driver is None or self._driver.complete:
            raise InputError("no episode is in play: call reset() first")
        return self._driver

    def reply(self, action: Any) -> str:
        """An action as the reply that a model would give."""
        reply_format = self.game.reply_format
        if self._as_text:
            if not isinstance(action, str):
                raise InputError(f"an action must be a reply's text, not {action!r}")
            return action
        if not (hasattr(action, "__index__") and 0 <= action < len(reply_format.actions)):
            numbered = ", ".join(f"{n} ({name})" for n, name in enumerate(reply_format.actions))
            raise InputError(
                f"an action must be one of {numbered}, not {action!r}; "
                "to give replies, make the environment with actions='text'"
            )
        return json.dumps({reply_format.action_field: reply_format.actions[action]})

    def view(self, request: Request | None) -> tuple[str, dict[str, Any]]:
        """The observation and the info of a seat's next decision. After the last, it is empty."""
        if request is None:
            return "", {}
        decision = request.decision
        info: dict[str, Any] = {
            "messages": decision.messages,
            "observation": deepcopy(decision.observation),  # grading reads the original
            "legal_actions": decision.legal_actions,
        }
        if not self._as_text:
            legal = [action in decision.legal_actions for action in self.game.reply_format.actions]
            info["action_mask"] = np.array(legal, np.int8)
        return decision.prompt, info

    def result(self, record: Record) -> dict[str, Any]:
        """The info of the decision just played."""
        info: dict[str, Any] = {"action": record.action, "fallback": record.fallback}
        if record.loss is not None:
            info |= {"ev_loss": record.loss, "best_actions": record.best_actions}
        if self._as_text:
            info["faults"] = record.faults
        return info
