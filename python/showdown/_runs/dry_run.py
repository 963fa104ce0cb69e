"""What a run would send, and about how often, found without asking any model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from showdown._models import request_messages
from showdown._play import Driver
from showdown._runs.plan import Plan
from showdown.games import Game, Message, Turn, Usage

_TRIAL_EPISODES = 30
# About what a tokenizer keeps whole. Cards and ranges take far more tokens a character than prose.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,10}|[A-Z]{1,2}|\d{1,2}|[^\w\s]{1,2}|\n")


@dataclass(frozen=True)
class DryRun:
    folder: str
    messages: list[Message]
    """The first request."""
    expected_calls: int
    """For the whole run, if the model plays well. Calls to other seats' models are included."""
    fewest_calls: int
    most_calls: int
    input_tokens: int
    """An estimate, for the expected calls."""
    input_cost: float | None
    cost_of_1000_reply_tokens: float | None
    """If every reply had that many."""


def plan_dry_run(plan: Plan) -> DryRun:
    """The number of calls depends on the play, so try the first episodes in three styles."""
    tokens = []

    def best_action(turn: Turn) -> str:
        tokens.append(sum(len(_TOKEN.findall(each["content"])) for each in turn.decision.messages))
        key = turn.episode.answer_key(turn.decision.id)
        return key.best_actions[0] if key else turn.random_action()

    calls = [
        count_calls(plan.game, plan.config.seed, plan.config.episodes, choose)
        for choose in (
            best_action,
            lambda turn: turn.decision.legal_actions[0],
            lambda turn: turn.decision.legal_actions[-1],
        )
    ]
    first = plan.game.episode(plan.config.seed, 0).open_decisions()[0]
    input_tokens = round(calls[0] * fmean(tokens))
    return DryRun(
        str(plan.folder),
        request_messages(first, plan.config),
        calls[0],
        min(calls),
        max(calls),
        input_tokens,
        plan.config.cost(Usage(input_tokens=input_tokens, output_tokens=0)),
        plan.config.cost(Usage(input_tokens=0, output_tokens=1000 * calls[0])),
    )


def count_calls(game: Game[Any], seed: int, episodes: int, choose: Callable[[Turn], str]) -> int:
    """About how many decisions these episodes hold, if every seat plays by `choose`."""
    tried, calls = min(episodes, _TRIAL_EPISODES), 0
    if game.traits.restore and len(game.episode(seed).open_decisions()) == 1:
        tried = min(tried, 2)  # dealing is slow, and single spots are much alike
    driver = Driver(game, seed, range(tried))
    while request := driver.next_request():
        driver.act(request, choose(request))
        calls += 1
    return round(calls * episodes / tried)
