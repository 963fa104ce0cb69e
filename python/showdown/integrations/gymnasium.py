"""The games as Gymnasium environments. Importing this registers `showdown/Holdem-v0` and others."""

from collections.abc import Mapping
from typing import Any, Literal

from showdown import games
from showdown._base.errors import InputError
from showdown._base.extras import require
from showdown._play import Driver, Request

require("gymnasium", "gymnasium")

import gymnasium

from showdown.integrations._stepping import ActionKind, AnyText, Stepper

__all__ = ["GameEnv"]


class GameEnv(gymnasium.Env[str, Any]):
    """One seat of a game. A step is a decision, and the observation is its prompt.

    An action is a number, which `action_names` explains, or with `actions="text"` a model's reply.
    The reward is minus the decision's `ev_loss`, or with `reward="realized"` what was won.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 - Gymnasium's convention

    def __init__(
        self,
        game: str = "holdem",
        options: Mapping[str, Any] | None = None,
        *,
        system_prompt: str | None = None,
        actions: ActionKind = "discrete",
        reward: Literal["ev_loss", "realized"] = "ev_loss",
        render_mode: Literal["ansi"] | None = None,
    ) -> None:
        if reward not in ("ev_loss", "realized"):
            raise InputError(f"reward must be 'ev_loss' or 'realized', not {reward!r}")
        made = games.make(game, options, system_prompt=system_prompt)
        self._stepper = Stepper(made, actions)
        self._reward = reward
        self._request: Request | None = None
        self.action_names = made.reply_format.actions
        self.action_space = self._stepper.action_space()
        self.observation_space = AnyText()
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deal the seed's first episode, or else the next one, or `options["episode"]`."""
        super().reset(seed=seed)
        return self._view(self._stepper.reset(seed, options))

    def step(self, action: Any) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """An action that is not legal here takes the fallback, as it would in a run."""
        driver, reply, request = self._stepper.driver, self._stepper.reply(action), self._request
        assert request is not None  # the driver is not complete
        episode = request.episode
        if self._reward == "ev_loss" and episode.answer_key(request.decision.id) is None:
            raise InputError("these options give no answer key: use reward='realized'")
        before = sum(episode.winnings().values())
        record = driver.submit(request.id, reply)
        won = sum(episode.winnings().values()) - before
        reward = won if self._reward == "realized" else 0.0 - (record.loss or 0.0)
        prompt, info = self._view(driver)
        return prompt, float(reward), episode.done, False, info | self._stepper.result(record)

    def render(self) -> Any:
        """The prompt of the open decision."""
        return self._stepper.view(self._request)[0] if self.render_mode else None

    def _view(self, driver: Driver) -> tuple[str, dict[str, Any]]:
        self._request = driver.next_request()
        return self._stepper.view(self._request)


for _name in games.names():
    gymnasium.register(
        f"showdown/{_name.capitalize()}-v0", f"{__name__}:GameEnv", kwargs={"game": _name}
    )
