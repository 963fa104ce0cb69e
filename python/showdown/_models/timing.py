"""Times requests so that only a model's own time counts against its deadline.

A server may work on fewer requests than we send, and does not say so. So a request's clock runs
only once it cannot be queued behind others of ours. docs/failures.md has the rules.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from showdown._base.errors import ProviderError
from showdown.games import Reply

LONGEST_SILENCE = 1800.0
# With a deadline, a server may be silent for this many deadlines, and at least this many seconds.
SILENT_DEADLINES, SILENT_SECONDS = 10, 10.0

# A tick that comes this late shows that the event loop, or the whole process, was held up.
_LATE_TICK_SECONDS = 0.05
# A pause this long may have been the machine's sleep, which kills connections without a word.
_SLEEP_SECONDS = 1.0
_MOST_TRIES = 5

log = logging.getLogger("showdown")


class NoAnswer(ProviderError):
    """A request met the longest silence. If the server shows signs of life, it `may_retry`."""

    def __init__(self, seconds: float, may_retry: bool = False) -> None:
        super().__init__(f"no answer came for {seconds:g} s")
        self.may_retry = may_retry


class AskAgain(Exception):
    """A reply came and is paid for, but not under the run's settings. It must not be scored."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


@dataclass(eq=False)
class Call:
    """One request, from when it is sent until the server is done with it. Times are in seconds."""

    cohort: int
    """How many calls had ended before it. Calls of one cohort may arrive in any order."""
    replies_before: int
    waited: float = 0.0
    own_time: float = 0.0
    """The part of `waited` in which it cannot have been queued."""
    silence: float = 0.0
    most_in_flight: int = 1
    on_hold: bool = False
    """The server has said that it is holding the request, so no time is the model's."""
    slept: bool = False

    def heard_from_model(self) -> None:
        """A piece of the reply came. If the request was on hold, the model's time starts now."""
        if self.on_hold:
            self.on_hold, self.waited, self.own_time = False, 0.0, 0.0
        self.silence = 0.0


class ServerQueue:
    """Our calls that one server has not finished with, in the order that they were sent."""

    def __init__(self) -> None:
        self._calls: list[Call] = []
        self._slots = 1
        """How many calls the server has been seen to work on at once."""
        self._allowed = math.inf
        """How many calls may be in flight, once the server has let some wait past the deadline."""
        self._cohort = self._replies = 0
        self._call_ended = asyncio.Event()
        self._stop_cause: ProviderError | None = None
        self._abandoned: set[asyncio.Task[None]] = set()

    async def timed(
        self, send: Callable[[Call], Coroutine[Any, Any, Reply]], deadline: float | None
    ) -> Reply:
        """The reply with its latency, or a timed-out one. Raises `NoAnswer` and `AskAgain`."""
        longest = max(SILENT_DEADLINES * deadline, SILENT_SECONDS) if deadline else LONGEST_SILENCE
        for _ in range(_MOST_TRIES):
            call = await self._join()
            started, answer = time.perf_counter(), asyncio.create_task(send(call))
            answer.add_done_callback(partial(self._leave, call))
            try:
                await self._wait(call, answer, deadline or math.inf, longest)
            except BaseException:
                answer.cancel()
                raise
            latency = round(time.perf_counter() - started, 6)
            if answer.done():
                reply = replace(answer.result(), latency=latency)
                if deadline and call.waited > deadline:
                    self._send_fewer(call, deadline)
                    raise AskAgain(reply)
                return reply
            if call.silence < longest and not call.slept:
                self._abandon(call, answer, longest)
                return Reply(None, timed_out=True, latency=latency)
            answer.cancel()
            if not call.slept:
                raise NoAnswer(longest, call.on_hold or self._replies > call.replies_before)
        raise ProviderError(
            f"this process was held up during {_MOST_TRIES} tries at one request, so its deadline "
            "cannot be judged. If the model is a coroutine, it must not block the event loop"
        )

    def stop(self) -> None:
        """Send no more. Calls in flight may finish."""
        self._stop_cause = self._stop_cause or ProviderError("the run stopped before this was sent")
        self._wake_senders()

    async def close(self) -> None:
        for task in self._abandoned:
            task.cancel()
        await asyncio.gather(*self._abandoned, return_exceptions=True)

    async def _join(self) -> Call:
        while not self._stop_cause and len(self._calls) >= max(self._slots, self._allowed):
            await self._call_ended.wait()
        if self._stop_cause:
            raise self._stop_cause
        self._calls.append(Call(self._cohort, self._replies))
        return self._calls[-1]

    async def _wait(
        self, call: Call, answer: asyncio.Task[Reply], deadline: float, longest: float
    ) -> None:
        """Count short ticks, and leave out each one in which we could not have taken a reply."""
        tick = min(deadline / 20, 0.25)
        while call.own_time <= deadline and call.silence < longest:
            # The wall clock, because the monotonic one stands still while the machine sleeps.
            due = time.time() + tick
            await asyncio.wait([answer], timeout=tick)
            if answer.done():
                return
            late_by = time.time() - due
            call.slept |= late_by > _SLEEP_SECONDS
            if late_by < _LATE_TICK_SECONDS:
                call.silence += tick
                call.waited += 0 if call.on_hold else tick
                call.own_time += 0 if call.on_hold or self._may_be_queued(call) else tick
                call.most_in_flight = max(call.most_in_flight, len(self._calls))

    def _may_be_queued(self, call: Call) -> bool:
        return len(self._calls) > self._slots and self._calls[self._slots].cohort <= call.cohort

    def _leave(self, call: Call, answer: asyncio.Task[Reply]) -> None:
        self._calls.remove(call)
        self._cohort += 1
        if not (answer.cancelled() or answer.exception()):
            self._replies += 1
            # Servers take requests up in turn, so any that this one overtook were being worked on.
            overtaken = sum(each.cohort < call.cohort for each in self._calls)
            self._slots = max(self._slots, 1 + overtaken)
            for each in self._calls:
                if each.cohort >= call.cohort and not each.on_hold:
                    each.silence = 0.0  # it may have moved up the queue
        self._wake_senders()

    def _send_fewer(self, call: Call, deadline: float) -> None:
        """Allow as many calls as a server that takes them in turn answers in half the deadline."""
        before = self._allowed
        self._allowed = min(before, int(call.most_in_flight * deadline / 2 / call.waited))
        if before == math.inf:
            log.warning("requests may be queueing at the server, so fewer are now sent at a time")

    def _abandon(self, call: Call, answer: asyncio.Task[Reply], longest: float) -> None:
        """Most servers work on after we hang up, so we stay to learn when the slot is free."""

        async def wait_it_out() -> None:
            try:
                await asyncio.wait([answer], timeout=longest)
                if not answer.done() and self._replies == call.replies_before:
                    self._stop_cause = NoAnswer(longest)
            finally:
                answer.cancel()

        self._cohort += 1
        task = asyncio.create_task(wait_it_out())
        self._abandoned.add(task)
        task.add_done_callback(self._abandoned.discard)

    def _wake_senders(self) -> None:
        self._call_ended.set()
        self._call_ended.clear()
