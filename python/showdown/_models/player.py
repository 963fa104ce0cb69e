"""What the runner asks of a player, and the player that calls a Python function."""

import asyncio
import contextvars
import inspect
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future
from functools import partial
from typing import Any

from showdown._base.errors import ProviderError
from showdown._models.settings import ModelSettings
from showdown._models.timing import NoAnswer, ServerQueue
from showdown.games import Decision, Message, ModelFunction, Reply, Turn


class Player(ABC):
    """Answers decisions. It raises `ProviderError` where the model could not be asked."""

    billed = True
    """Whether its replies can cost money."""

    @abstractmethod
    async def ask(self, turn: Turn) -> Reply: ...

    def stop_retrying(self) -> None:  # noqa: B027 - most players never retry
        """The run is ending: let requests in flight finish, but send no more."""

    async def close(self) -> None:  # noqa: B027 - most players hold nothing open
        """Release connections."""


def request_messages(decision: Decision, settings: ModelSettings) -> list[Message]:
    """The messages as sent: folded into one for a model that has no system role."""
    if settings.system_role:
        return decision.messages
    return [{"role": "user", "content": f"{decision.system_prompt}\n\n{decision.prompt}"}]


class FunctionPlayer(Player):
    def __init__(self, function: ModelFunction, settings: ModelSettings) -> None:
        self._function = function
        self._settings = settings
        self._queue = ServerQueue()  # its calls may queue too, at a server or on a lock

    async def ask(self, turn: Turn) -> Reply:
        messages = request_messages(turn.decision, self._settings)
        try:
            return await self._queue.timed(lambda _: self._reply(messages), self._settings.deadline)
        except NoAnswer as silence:
            name, advice = self._settings.model, self._settings.advice_if_silent
            raise ProviderError(f"{name}: {silence}. {advice}") from None

    def stop_retrying(self) -> None:
        self._queue.stop()

    async def close(self) -> None:
        await self._queue.close()

    async def _reply(self, messages: list[Message]) -> Reply:
        call, name = partial(self._function, messages), self._settings.model
        try:
            answer = call() if inspect.iscoroutinefunction(call) else await _in_daemon_thread(call)
            answer = await answer if inspect.isawaitable(answer) else answer
        except Exception as error:
            raise ProviderError(f"{name} raised {error!r}") from error
        if answer is None or isinstance(answer, str):
            return Reply(answer)
        if not isinstance(answer, Reply):
            raise ProviderError(f"{name} must return text, not {type(answer).__name__}")
        return answer


def _in_daemon_thread(call: partial[Any]) -> asyncio.Future[Any]:
    """Like `asyncio.to_thread`, but a call that never returns blocks no later call and no exit."""
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            result.set_result(call())
        except StopIteration as error:  # a future refuses this one, and would never finish
            result.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return asyncio.wrap_future(result)
