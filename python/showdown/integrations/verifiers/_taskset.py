"""verifiers 0.4: a `Taskset` for each game, and the harness and environment that play its rows.

A row is one trace. Each of its decisions is a request of its own, and so a branch of the trace.
"""

from __future__ import annotations

import json
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, ClassVar, Self

import verifiers.v1 as vf
from pydantic import create_model, model_validator

from showdown._base.errors import InputError
from showdown._models import Endpoint, ModelSettings, server_player
from showdown._runs.benchmark import part_game
from showdown.games import Reply
from showdown.integrations._rollout import Place, as_json, from_json
from showdown.integrations.verifiers._arguments import Arguments, option_fields
from showdown.integrations.verifiers._play import RowRollout, reward_weights
from showdown.integrations.verifiers._setup import Setup, make_setup


class GameData(vf.TaskData):
    """All that is needed to deal the row again."""

    game: str
    arguments: dict[str, Any]
    place: Place
    notes: list[str]


@lru_cache(maxsize=16)
def _cached_setup(game: str, arguments: str) -> tuple[Setup, dict[str, float]]:
    setup = make_setup(game, json.loads(arguments))
    return setup, reward_weights(setup)


def _setup_and_weights(data: GameData) -> tuple[Setup, dict[str, float]]:
    # verifiers lets its user replace a task's system prompt after we have made the task.
    arguments = data.arguments | {"system_prompt": data.system_prompt}
    if data.place.part and data.system_prompt == part_game(data.place.part).system_prompt:
        arguments = data.arguments
    return _cached_setup(data.game, json.dumps(arguments))


class GameTask(vf.Task[GameData]):
    async def finalize(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        rollout = self._rollout(trace)
        if not rollout.records and trace.assistant_messages:  # another harness did the asking
            cut_off = "length" if trace.is_truncated else None
            await rollout.answer(Reply(trace.last_reply, finish_reason=cut_off))
            if rollout.request is not None:
                raise InputError(
                    "only this taskset's own harness asks for several decisions: leave out "
                    "--env.agent.harness.id, or add --env.taskset.single-decisions"
                )
        await rollout.forfeit()
        trace.info["decisions"] = as_json(rollout.records)

    @vf.metric
    async def graded(self, trace: vf.Trace) -> dict[str, float]:
        return self._rollout(trace).metrics()

    async def score(self, trace: vf.Trace, runtime: vf.Runtime | None = None) -> None:
        await super().score(trace, runtime)
        if not self.scoring_deferred:
            # Not a @vf.reward, which has one weight for all that it returns.
            for name, weight in _setup_and_weights(self.data)[1].items():
                trace.record_reward(name, trace.metrics[name], weight)

    def _rollout(self, trace: vf.Trace) -> RowRollout:
        played = from_json(trace.info.get("decisions", ()))
        return RowRollout(_setup_and_weights(self.data)[0], self.data.place, played)


@dataclass(frozen=True)
class _Interception(Endpoint):
    """verifiers' own server, which records each request and passes it on to the model."""

    secret: str = field(repr=False)

    def key(self) -> str:
        return self.secret


class GameHarness(vf.Harness[vf.HarnessConfig]):
    """Plain chat from this process. verifiers' own installs and starts a program for each row."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: GameData,
    ) -> vf.ProgramResult:
        setup, _ = _setup_and_weights(data)
        rollout, logged = RowRollout(setup, data.place), trace.info.setdefault("decisions", [])
        model = server_player(
            _Interception(ctx.model, endpoint, None, True, secret),
            ModelSettings(model=ctx.model, stream=True),
            rollout.game.reply_format,
        )
        try:
            while request := rollout.request:
                await rollout.answer(await model.ask(request))
        finally:
            logged += as_json(rollout.records)
            await model.close()
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class GameEnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The model under test. It runs no code, so it needs no remote sandbox."""


class GameEnv(vf.Env[GameEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)


class _GameConfig(vf.TasksetConfig):
    game: ClassVar[str]

    def arguments(self) -> dict[str, Any]:
        theirs = set(vf.TasksetConfig.model_fields)
        given: dict[str, Any] = self.model_dump(mode="json", exclude=theirs, exclude_defaults=True)
        return given

    @model_validator(mode="before")
    @classmethod
    def _read_json_flags(cls, given: Any) -> Any:
        """verifiers reads JSON only for a plain list or dict, not for a ruleset or a union."""
        if not isinstance(given, dict):
            return given
        return given | {
            name: json.loads(value)
            for name, value in given.items()
            if isinstance(value, str) and value.startswith(("[", "{"))
        }

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        make_setup(self.game, self.arguments())
        return self


def _load(taskset: vf.Taskset) -> Iterator[GameTask]:
    game, arguments = taskset.config.game, taskset.config.arguments()
    setup = make_setup(game, arguments)
    setup.check()
    for place, prompt in setup.rows():
        data = GameData(
            prompt=prompt,
            system_prompt=setup.of(place).game.system_prompt,
            game=game,
            arguments=arguments,
            place=place,
            notes=setup.notes,
        )
        yield GameTask(data, taskset.config.task)


@cache
def taskset_type(game: str) -> type[vf.Taskset]:
    """The game's `Taskset`. Its config has a field, and so a flag, for each argument."""
    fields: dict[str, Any] = {
        name: (each.annotation, each)
        for name, each in (Arguments.model_fields | option_fields(game)).items()
        if name not in vf.TasksetConfig.model_fields
    }
    config = create_model(f"{game.title()}Config", __base__=_GameConfig, **fields)
    config.game = game
    return types.new_class(
        f"{game.title()}Taskset",
        (vf.Taskset[GameTask, config],),
        exec_body=lambda members: members.update(load=_load, __module__=__name__),
    )
