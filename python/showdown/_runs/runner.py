"""The live runner: carries a driver's requests to players, and logs each answer.

The event loop does nothing but wait for players. Dealing, grading, bots and the log run on a
thread of their own, so that a slow answer key never holds up a reply that came in time.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from showdown._base.errors import ProviderError, ShowdownError
from showdown._models import AskAgain, Player
from showdown._play import Request
from showdown._runs.budget import Budget, SpendingCapReached
from showdown._runs.log import DiskFull, LogFailed
from showdown._runs.opening import OpenRun
from showdown._runs.watch import BrokenSetUp
from showdown._scoring import Summary
from showdown.games import Progress, Record, Reply

# The game's thread reports back this often, for progress and so that Ctrl-C is quick.
_STEP_SECONDS = 0.02


async def play_live(
    opened: OpenRun,
    players: Mapping[str | None, Player],
    progress: Progress | None = None,
    on_record: Callable[[Record], None] | None = None,
    shared_budgets: Sequence[Budget] = (),
) -> Summary:
    """Play what a run lacks and return its summary, or raise `RunStopped`.

    Other runs draw on `shared_budgets` too. The run's own `max_cost` holds as well.
    """
    cap = opened.plan.config.max_cost
    budgets = [*shared_budgets, *([Budget(cap)] if cap else [])] if players else []  # bots are free

    try:
        await _Runner(opened, players, budgets, progress, on_record).play()
    except (ProviderError, SpendingCapReached, DiskFull, LogFailed) as cause:
        raise opened.stopped_by(cause) from cause
    return opened.run.summary()


@dataclass
class _Step:
    """What the game's thread did in one go."""

    records: list[Record] = field(default_factory=list)
    to_ask: list[tuple[Request, int]] = field(default_factory=list)
    """Each request, with the number that the watch knows it by."""
    idle: bool = False
    """Whether nothing more can be done until a player answers."""


class _Runner:
    def __init__(
        self,
        opened: OpenRun,
        players: Mapping[str | None, Player],
        budgets: list[Budget],
        progress: Progress | None,
        on_record: Callable[[Record], None] | None,
    ) -> None:
        self._opened = opened
        self._driver = opened.run.driver
        self._spender = str(opened.run.folder), opened.run.spending
        """How a `Budget` knows this run."""
        self._config = opened.plan.config
        self._log = opened.log
        self._players = players
        self._budgets = budgets
        self._progress = progress
        self._on_record = on_record
        self._answers: deque[tuple[Request, int, Reply | Exception]] = deque()
        self._answer_came = asyncio.Event()
        self._in_flight = 0
        self._waiting: deque[Request] = deque()
        self._to_ask_again: deque[Request] = deque()
        # Under a cost cap, a hand that is begun early may never be paid to its end.
        self._last_stretch = 3 * (self._config.concurrency - 1) if players and not budgets else 0
        self._stop_cause: BaseException | None = None

    # On the event loop.

    async def play(self) -> None:
        """Play to the end, or raise the first thing that stopped the run.

        After a failure, requests in flight are awaited and logged: they are already paid for.
        """
        self._report([])
        game_thread = ThreadPoolExecutor(1)
        try:
            async with asyncio.TaskGroup() as asking:
                await self._ask_until_done(game_thread, asking)
        except BaseException as interruption:
            self._stop_cause = interruption
            raise
        finally:
            game_thread.shutdown()
            while self._answers:
                self._step()
            for budget in self._budgets:
                budget.count(*self._spender)  # nothing is in flight now
            for player in self._players.values():
                await player.close()
        if isinstance(self._stop_cause, LogFailed | BrokenSetUp) or not self._driver.complete:
            raise self._stop_cause or ShowdownError(
                f"{self._config.game} has a bug: an episode ended without settling its samples"
            )
        self._opened.watch.finish()

    async def _ask_until_done(
        self, game_thread: ThreadPoolExecutor, asking: asyncio.TaskGroup
    ) -> None:
        while True:
            self._answer_came.clear()
            step = await asyncio.wrap_future(game_thread.submit(self._step))
            for request, number in step.to_ask:
                asking.create_task(self._ask(request, number))
            try:
                self._report(step.records)
            except Exception as error:
                self._stop(error)
            if self._stop_cause:
                for player in self._players.values():
                    player.stop_retrying()
            if step.idle:
                if not self._in_flight:
                    return
                await self._answer_came.wait()

    async def _ask(self, request: Request, number: int) -> None:
        answer: Reply | Exception
        try:
            answer = await self._players[request.decision.player].ask(request)
        except Exception as error:
            answer = error
            if not isinstance(error, AskAgain):
                self._stop(error)
        self._answers.append((request, number, answer))
        self._answer_came.set()

    def _report(self, records: list[Record]) -> None:
        if self._on_record:
            for record in records:
                self._on_record(record)
        if self._progress:
            self._progress(self._driver.finished_samples, self._driver.planned_samples)

    def _stop(self, cause: Exception) -> None:
        # A log that failed matters most, because the scores in memory are then ahead of it.
        if self._stop_cause is None or isinstance(cause, LogFailed):
            self._stop_cause = cause

    # On the game's thread.

    def _step(self) -> _Step:
        """Grade answers and take up new requests in turn, so that neither waits for the other."""
        step, ends = _Step(), time.monotonic() + _STEP_SECONDS
        try:
            try:
                while not step.idle and time.monotonic() < ends:
                    graded = self._grade_an_answer(step)
                    step.idle = not (self._take_a_request(step) or graded)
            finally:
                self._log.flush()
        except Exception as error:
            self._stop(error)
            self._in_flight -= len(step.to_ask)
            step.to_ask.clear()
        return step

    def _grade_an_answer(self, step: _Step) -> bool:
        if not self._answers:
            return False
        request, number, reply = self._answers.popleft()
        self._in_flight -= 1
        if isinstance(reply, AskAgain):
            self._opened.discard(request, reply.reply)
            self._to_ask_again.append(request)
        elif isinstance(reply, Reply):
            step.records.append(self._opened.take(request, reply, number))
            billed = self._players[request.decision.player].billed
            if self._budgets and billed and not (reply.usage or reply.timed_out):
                raise ProviderError(
                    "a reply came without token counts, so --max-cost cannot be kept"
                )
        return True

    def _take_a_request(self, step: _Step) -> bool:
        if self._stop_cause or self._in_flight >= self._config.concurrency:
            return False
        if self._budgets and not self._may_spend():
            return False
        request = self._next_request()
        if request is None:
            return False
        if record := self._driver.play_if_bot(request):
            self._log.add(record)
            step.records.append(record)
        else:
            step.to_ask.append((request, self._opened.watch.number(request.decision.player)))
            self._in_flight += 1
        return True

    def _next_request(self) -> Request | None:
        """The earliest request, or near the end of the run the one that has waited longest.

        Otherwise the last hands would start last, and the server would idle while their later
        streets came one after another.
        """
        driver, waiting = self._driver, self._waiting
        if self._to_ask_again:
            return self._to_ask_again.popleft()
        if driver.planned_samples - driver.finished_samples > self._last_stretch:
            return driver.next_request()
        while len(waiting) < self._last_stretch and (request := driver.next_request()):
            waiting.append(request)
        return waiting.popleft() if waiting else None

    def _may_spend(self) -> bool:
        return all(each.allows_another(*self._spender, self._in_flight) for each in self._budgets)
