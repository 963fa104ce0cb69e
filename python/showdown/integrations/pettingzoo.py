"""The Count as a PettingZoo `ParallelEnv`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from showdown import games
from showdown._base.errors import InputError
from showdown._base.extras import require
from showdown._play import Driver

require("pettingzoo", "pettingzoo")

from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from showdown.integrations._stepping import ActionKind, AnyText, Stepper

__all__ = ["parallel_env"]

_Infos: TypeAlias = dict[str, dict[str, Any]]


def parallel_env(
    options: Mapping[str, Any] | None = None,
    *,
    system_prompt: str | None = None,
    actions: ActionKind = "discrete",
    render_mode: Literal["ansi"] | None = None,
) -> _SimultaneousEnv:
    """The Count with an agent in every seat. A step is a round, and a reward is its payoff.

    An action is a number, which `action_names` explains, or with `actions="text"` a model's reply.
    """
    game = games.make("count", {"table": "self", **(options or {})}, system_prompt=system_prompt)
    return _SimultaneousEnv(Stepper(game, actions), render_mode)


class _SimultaneousEnv(ParallelEnv):  # type: ignore[misc]
    """A game in which the same seats decide together at every step."""

    def __init__(self, stepper: Stepper, render_mode: str | None) -> None:
        self._stepper = stepper
        self._prompts: dict[str, str] = {}
        first_decisions = stepper.game.episode().open_decisions()
        self._seats = {f"seat_{decision.seat}": decision.seat for decision in first_decisions}
        self.metadata = {"name": f"showdown_{stepper.game.name}_v0", "render_modes": ["ansi"]}
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_names = stepper.game.reply_format.actions
        self.action_spaces = {agent: stepper.action_space() for agent in self._seats}
        self.observation_spaces = {agent: AnyText() for agent in self._seats}

    def observation_space(self, agent: str) -> Space[str]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, str], _Infos]:
        """Deal the seed's first episode, or else the next one, or `options["episode"]`."""
        self.agents = list(self._seats)
        return self._views(self._stepper.reset(seed, options))

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, str], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        driver = self._stepper.driver
        if actions.keys() != self._seats.keys():
            raise InputError(f"give one action for each of {', '.join(self._seats)}")
        # All are checked before any is played, so that a bad one leaves the round as it was.
        replies = {agent: self._stepper.reply(action) for agent, action in actions.items()}
        requests = driver.pending()
        episode = requests[0].episode
        before = dict(episode.winnings())
        records = {
            agent: driver.submit(request.id, replies[agent])
            for agent, request in zip(self._seats, requests, strict=True)
        }
        after = episode.winnings()
        prompts, infos = self._views(driver)
        if episode.done:
            self.agents = []
        return (
            prompts,
            {agent: float(after[seat] - before[seat]) for agent, seat in self._seats.items()},
            dict.fromkeys(self._seats, episode.done),
            dict.fromkeys(self._seats, False),
            {agent: infos[agent] | self._stepper.result(records[agent]) for agent in self._seats},
        )

    def render(self) -> str | None:
        """What each seat is shown."""
        shown = "\n\n".join(f"{agent}:\n{prompt}" for agent, prompt in self._prompts.items())
        return shown if self.render_mode else None

    def _views(self, driver: Driver) -> tuple[dict[str, str], _Infos]:
        by_seat = {request.decision.seat: request for request in driver.pending()}
        views = {
            agent: self._stepper.view(by_seat.get(seat)) for agent, seat in self._seats.items()
        }
        self._prompts = {agent: prompt for agent, (prompt, _) in views.items()}
        return dict(self._prompts), {agent: info for agent, (_, info) in views.items()}
