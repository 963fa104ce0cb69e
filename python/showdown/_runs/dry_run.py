"""What a run would send, and about how often, found without asking any model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from showdown._models import request_messages
from showdown._play import Driver
from showdown._runs.plan import Plan
from showdown.games import Game, Message, Turn

_TRIAL_EPISODES = 30


@dataclass(frozen=True)
class DryRun:
    folder: str
    messages: list[Message]
    """The first request."""
    expected_calls: int
    """For the whole run, if the model plays well. Calls to other seats' models are included."""
    fewest_calls: int
    most_calls: int


def plan_dry_run(plan: Plan) -> DryRun:
    """The number of calls depends on the play, so try the first episodes in three styles."""
    calls = [
        count_calls(plan.game, plan.config.seed, plan.config.episodes, choose)
        for choose in (
            _best_action,
            lambda turn: turn.decision.legal_actions[0],
            lambda turn: turn.decision.legal_actions[-1],
        )
    ]
    first = plan.game.episode(plan.config.seed, 0).open_decisions()[0]
    return DryRun(
        str(plan.folder), request_messages(first, plan.config), calls[0], min(calls), max(calls)
    )


def _best_action(turn: Turn) -> str:
    key = turn.episode.answer_key(turn.decision.id)
    return key.best_actions[0] if key else turn.random_action()


def count_calls(game: Game[Any], seed: int, episodes: int, choose: Callable[[Turn], str]) -> int:
    """About how many decisions these episodes hold, if every seat plays by `choose`."""
    tried, calls = min(episodes, _TRIAL_EPISODES), 0
    driver = Driver(game, seed, range(tried))
    while request := driver.next_request():
        driver.act(request, choose(request))
        calls += 1
    return round(calls * episodes / tried)
