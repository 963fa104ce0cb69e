"""A deadline that counts only the time in which this process could have taken a reply."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from showdown._errors import ProviderError
from showdown.games import Reply

# A tick that comes this late shows that the event loop, or the whole process, was held up.
_LATE_SECONDS = 0.05
# A pause this long may have been the machine's sleep, which kills connections without a word.
_SLEEP_SECONDS = 1.0
_MOST_TRIES = 5


class Deadline:
    """Counts short ticks, and leaves out each one that comes late."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.timeout = asyncio.timeout(None)
        self.slept = False
        self._tick_seconds = min(seconds / 20, 0.25)
        self.restart(seconds)
        self._schedule_tick()

    def restart(self, seconds: float, failure: Exception | None = None) -> None:
        """Allow `seconds` from now. With `failure`, a miss is that failure and not the model's."""
        self.failure = failure
        # The extra tick lets a reply that came at the last moment be read.
        self._ticks_left = math.ceil(seconds / self._tick_seconds) + 1

    def stop(self) -> None:
        self._timer.cancel()

    def _schedule_tick(self) -> None:
        # The wall clock, because the monotonic one stands still while the machine sleeps.
        due = time.time() + self._tick_seconds
        self._timer = asyncio.get_running_loop().call_later(self._tick_seconds, self._tick, due)

    def _tick(self, due: float) -> None:
        late_by = time.time() - due
        self.slept |= late_by > _SLEEP_SECONDS
        if late_by < _LATE_SECONDS:
            self._ticks_left -= 1
        if self._ticks_left > 0:
            self._schedule_tick()
        else:
            self.timeout.reschedule(0)  # a time in the past, so it expires now


async def within_deadline(seconds: float, ask: Callable[[Deadline], Awaitable[Reply]]) -> Reply:
    """The reply with its latency, or a timed-out one. A request that slept is asked again."""
    for _ in range(_MOST_TRIES):
        started, deadline = time.perf_counter(), Deadline(seconds)
        try:
            async with deadline.timeout:
                reply = await ask(deadline)
        except Exception:
            # Before the deadline, even a TimeoutError is some client's own failure.
            if not deadline.timeout.expired():
                raise
            if deadline.slept:
                continue
            if deadline.failure:
                raise deadline.failure from None
            reply = Reply(None, timed_out=True)
        finally:
            deadline.stop()
        return replace(reply, latency=round(time.perf_counter() - started, 6))
    raise ProviderError(
        f"this process was held up during {_MOST_TRIES} tries at one request, so its deadline "
        "cannot be judged. If the model is a coroutine, it must not block the event loop"
    )
