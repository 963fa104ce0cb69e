"""verifiers 0.3: a `SingleTurnEnv` or a `MultiTurnEnv`, with its parser and rubric."""

from __future__ import annotations

import asyncio
import inspect
import logging
import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from statistics import fmean
from typing import Any

import verifiers as vf
from datasets import Dataset
from verifiers.types import Response, ResponseMessage, UserMessage
from verifiers.utils.save_utils import save_metadata

from showdown._base.errors import ProviderError
from showdown._scoring import benchmark_score
from showdown.games import Reading, Reply, ReplyFormat
from showdown.integrations._rollout import Place, as_json
from showdown.integrations.verifiers._arguments import BENCHMARK, Arguments, option_fields
from showdown.integrations.verifiers._play import (
    RowRollout,
    ev_reward,
    has_own_rewards,
    reward_weights,
)
from showdown.integrations.verifiers._setup import Setup, make_setup

_ROLLOUT, _METRICS, _STAND_IN = "showdown_rollout", "showdown_metrics", "showdown_stand_in"

log = logging.getLogger("showdown")


def make_environment(game: str, given: Mapping[str, Any]) -> vf.Environment:
    setup = make_setup(game, given)
    setup.check()
    ours = Arguments.model_fields | option_fields(game)
    theirs = {name: value for name, value in given.items() if name not in ours}
    _warn_of_unknown_names(theirs, ours)
    notes = setup.notes
    for note in notes:
        log.warning(note)

    parser = theirs.get("parser") or ReplyParser(setup.game.reply_format)
    defaults = {
        # Built on first use, since choosing the exams to leave out takes seconds.
        "dataset": lambda: _dataset(setup.training_rows(), list(setup.game.traits.notes)),
        "eval_dataset": _dataset(setup.rows(), notes),
        "system_prompt": setup.game.system_prompt,
        "parser": parser,
        "rubric": GameRubric(setup, parser),
    }
    if game == BENCHMARK:
        return BenchmarkEnv(setup, **defaults | theirs)
    if setup.arguments.one_decision_a_row or has_own_rewards(setup):
        return OneDecisionEnv(**defaults | theirs)
    return SeveralDecisionsEnv(setup, **defaults | theirs)


def _dataset(rows: Iterable[tuple[Place, str]], notes: list[str]) -> Dataset:
    return Dataset.from_list(
        [
            {"question": prompt, "info": place.model_dump() | {"notes": notes}}
            for place, prompt in rows
        ]
    )


def _warn_of_unknown_names(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> None:
    """verifiers takes any keyword without a word, which would hide a mistyped option."""
    classes = (vf.Environment, vf.MultiTurnEnv)
    known = {name for each in classes for name in inspect.signature(each.__init__).parameters}
    for name in theirs.keys() - known:
        log.warning("%r is no argument of this environment (known: %s)", name, ", ".join(ours))


class ReplyParser(vf.Parser):
    """Our one reply reader, as a verifiers parser."""

    def __init__(self, reply_format: ReplyFormat) -> None:
        super().__init__()
        self._reply_format = reply_format

    def parse(self, text: str) -> str | None:
        """The action that a reply names, or None."""
        return self._reply_format.read(text).action

    def parse_answer(self, completion: Any) -> str | None:
        """The action of the last reply in a completion."""
        return self.read(completion).action

    def read(self, completion: Any) -> Reading:
        """The last reply's action and its format faults."""
        return self._reply_format.read(_last_text(completion))

    def get_format_reward_func(self) -> Callable[..., float]:
        def format_reward(completion: Any, **_: Any) -> float:
            return self._format_score(self.read(completion))

        return format_reward

    def _format_score(self, reading: Reading) -> float:
        return float(reading.action is not None and not reading.faults)


class GameRubric(vf.Rubric):
    """Grades before the reward functions run, because verifiers turns their errors into zeros."""

    def __init__(self, setup: Setup, parser: vf.Parser) -> None:
        self._setup = setup
        self._weights = reward_weights(setup)
        functions = [_reward_function(name) for name in self._weights]
        super().__init__(funcs=functions, weights=list(self._weights.values()), parser=parser)

    async def score_rollout(self, state: vf.State) -> None:
        await self._grade(state)
        await super().score_rollout(state)
        self._report(state)

    async def score_group(self, states: list[vf.State]) -> None:
        await asyncio.gather(*map(self._grade, states))
        # A failed rollout must have a reward. With its group's mean, it teaches nothing.
        if graded := [state[_METRICS] for state in states if _METRICS in state]:
            means = {name: fmean(each[name] for each in graded) for name in self._weights}
            for state in states:
                state[_STAND_IN] = means
        await super().score_group(states)
        for state in states:
            self._report(state)

    async def _grade(self, state: vf.State) -> None:
        if state.get("error") is not None:
            return
        rollout = state.get(_ROLLOUT)
        try:
            if rollout is None:
                rollout = RowRollout(self._setup, Place.model_validate(state["info"]))
                if state["completion"]:
                    await rollout.answer(_reply(state["completion"], state.get("is_truncated")))
            await rollout.forfeit()
        except ProviderError as error:
            log.error("another seat's model failed: %s", error)
            state["error"] = vf.InfraError(str(error))
            return
        state[_METRICS] = rollout.metrics()
        state["info"] = {**state["info"], "decisions": as_json(rollout.records)}

    def _report(self, state: vf.State) -> None:
        """A failed rollout has none of our metrics, so that it enters none of their means."""
        added = {name: x for name, x in state["metrics"].items() if name not in self._weights}
        state["metrics"] = state.get(_METRICS, {}) | added


def _reward_function(name: str) -> Callable[..., float]:
    def reward(state: vf.State, **_: Any) -> float:
        return float(state.get(_METRICS, state.get(_STAND_IN, {})).get(name, 0.0))

    reward.__name__ = name
    return reward


class _GameEnv(vf.MultiTurnEnv):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self.dataset is None:
            del self.dataset

    @cached_property
    def dataset(self) -> Dataset | None:
        """verifiers leaves this None until `get_dataset`, and programs read it directly."""
        self.dataset = None
        return self.build_dataset()

    async def generate(self, *args: Any, **kwargs: Any) -> Any:
        results = await super().generate(*args, **kwargs)
        metadata = results["metadata"]
        self._complete(results["outputs"], metadata)
        if kwargs.get("save_results"):
            save_metadata(metadata, metadata["path_to_save"])
        return results

    def _complete(self, outputs: list[Any], metadata: dict[str, Any]) -> None:
        """verifiers averages every reward, so a failed rollout gets the mean of the others."""
        graded = [each["reward"] for each in outputs if not each.get("error")]
        metadata["avg_reward"] = fmean(graded) if graded else math.nan
        for each in outputs:
            if each.get("error"):
                each["reward"] = metadata["avg_reward"]

    async def get_model_response(self, state: vf.State, *args: Any, **kwargs: Any) -> Response:
        """To verifiers a reply with no text is an error. To us it is the model's move."""
        try:
            return await super().get_model_response(state, *args, **kwargs)
        except vf.EmptyModelResponseError as error:
            if "no content" not in str(error):  # a response with no choices is the provider's fault
                raise
        message = ResponseMessage(content="", finish_reason=None, is_truncated=False)
        return Response(id="", created=0, model=state["model"], message=message)


class OneDecisionEnv(_GameEnv, vf.SingleTurnEnv):
    """The rubric plays the reply, so a completion from anywhere can be scored."""


class BenchmarkEnv(OneDecisionEnv):
    """Each row has its own part's system prompt."""

    def __init__(self, setup: Setup, eval_dataset: Dataset, **kwargs: Any) -> None:
        def with_prompt(row: Mapping[str, Any]) -> dict[str, Any]:
            rules = setup.of(Place.model_validate(row["info"])).game.system_prompt
            system, user = (
                {"role": "system", "content": rules},
                {"role": "user", "content": row["question"]},
            )
            return {"prompt": [system, user], "info": row["info"]}

        rows = Dataset.from_list([with_prompt(row) for row in eval_dataset])
        super().__init__(eval_dataset=rows, **kwargs | {"system_prompt": None})

    def _complete(self, outputs: list[Any], metadata: dict[str, Any]) -> None:
        """verifiers only takes means, so add the score, if every row has a grade."""
        super()._complete(outputs, metadata)
        losses = [each["metrics"].get("relative_loss") for each in outputs]
        rows = {each["example_id"] for each in outputs}
        if len(rows) == len(self.get_eval_dataset()) and None not in losses:
            score = metadata["avg_metrics"]["score"] = benchmark_score(fmean(losses))
            log.warning("the benchmark's score is %.1f", score)


class SeveralDecisionsEnv(_GameEnv):
    """A whole hand or shoe. Each turn's context is the system prompt and that one decision."""

    def __init__(self, setup: Setup, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._setup = setup

    async def setup_state(self, state: vf.State) -> vf.State:
        state[_ROLLOUT] = RowRollout(self._setup, Place.model_validate(state["info"]))
        return state

    @vf.stop(priority=50)
    async def played_to_the_end(self, state: vf.State) -> bool:
        return state[_ROLLOUT].request is None

    async def env_response(self, messages: Any, state: vf.State, **_: Any) -> list[UserMessage]:
        return [UserMessage(content=state[_ROLLOUT].request.decision.prompt)]

    async def get_prompt_messages(self, state: vf.State) -> list[Any]:
        return [*state["prompt"][:-1], *await self.env_response([], state)]

    async def add_trajectory_step(self, state: vf.State, trajectory_step: Any) -> None:
        await super().add_trajectory_step(state, trajectory_step)
        reply = _reply(trajectory_step["completion"], trajectory_step["is_truncated"])
        try:
            trajectory_step["reward"] = ev_reward(await state[_ROLLOUT].answer(reply))
        except ProviderError as error:
            raise vf.InfraError(str(error)) from error

    async def render_completion(self, state: vf.State) -> None:
        """All the turns in a row, for people to read. No request held more than one of them."""
        turns = [[step["prompt"][-1], *step["completion"]] for step in state["trajectory"]]
        state["completion"] = [message for turn in turns for message in turn][1:]


def _reply(completion: Any, is_truncated: bool | None) -> Reply:
    return Reply(_last_text(completion), finish_reason="length" if is_truncated else None)


def _last_text(completion: Any) -> str | None:
    text: str | None = vf.Parser().parse_answer(completion)
    return text
