"""Only the model's own slowness is a timeout, for a server and for a Python function alike."""

import asyncio
import itertools
import signal
import sys
import threading
import time
from types import SimpleNamespace

import pytest

import showdown
from showdown import RunStopped
from showdown._players import deadline
from support.cli import logged, start_showdown, wait_until
from support.models import holdem_reply

RAISE = holdem_reply("raise_4x")
SPOTS = {"spots": ["AhKd"] * 4}


@pytest.fixture(params=["server", "function"])
def seat(request, serve):
    """The arguments of a run whose model answers with `answer()`."""

    def seat(answer):
        if request.param == "function":
            return {"model": lambda messages: answer()}
        return {"model": "m", "base_url": serve(lambda request: answer()).url}

    return seat


def test_a_stalled_event_loop_makes_no_timeout(seat):
    asked = []

    async def play():
        model = seat(lambda: asked.append(1) or time.sleep(0.1) or RAISE)
        running = asyncio.create_task(showdown.arun("holdem", options=SPOTS, deadline=0.4, **model))
        while not asked:
            await asyncio.sleep(0.005)
        time.sleep(0.8)
        return await running

    summary = asyncio.run(play())
    assert (summary.accuracy, summary.fallbacks, len(asked)) == (1, {}, 4)


@pytest.fixture
def sleep_an_hour(monkeypatch):
    """A machine's sleep, as a process sees it: only the wall clock jumps."""
    hours = []
    clocks = SimpleNamespace(
        time=lambda: time.time() + 3600 * len(hours), perf_counter=time.perf_counter
    )
    monkeypatch.setattr(deadline, "time", clocks)
    return lambda: hours.append(1)


def test_a_request_that_was_lost_while_the_machine_slept_is_asked_again(seat, sleep_an_hour):
    calls = itertools.count()
    model = seat(lambda: RAISE if next(calls) else sleep_an_hour() or time.sleep(3))
    summary = showdown.run("holdem", options=SPOTS, deadline=0.3, max_retries=0, **model)
    assert (summary.accuracy, summary.fallbacks, next(calls)) == (1, {}, 5)


def test_a_deadline_that_can_never_be_judged_stops_the_run(seat, sleep_an_hour):
    model = seat(lambda: sleep_an_hour() or time.sleep(3))
    with pytest.raises(RunStopped, match="held up") as stop:
        showdown.run("holdem", options={"spots": ["AhKd"]}, deadline=0.2, **model)
    assert stop.value.summary.decisions == 0


def test_a_slow_model_still_times_out(seat):
    model = seat(lambda: time.sleep(3) or RAISE)
    summary = showdown.run("holdem", options=SPOTS, deadline=0.3, **model)
    assert summary.fallbacks == {"timeout": 4}
    assert summary.latency.median >= 0.3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGSTOP")
def test_a_stopped_process_takes_the_replies_that_came_and_asks_again_for_the_rest(serve):
    stopped, arrivals = threading.Event(), itertools.count()

    def respond(request):
        is_lost = next(arrivals) == 0
        stopped.wait()
        return time.sleep(30 * is_lost) or RAISE

    server = serve(respond)
    model = ("-m", "m", "--base-url", server.url, "--deadline", 1, "--out", "run")
    process = start_showdown("run", "holdem", "-n", 1, *model)
    wait_until(lambda: len(server.requests) == 8)
    process.send_signal(signal.SIGSTOP)
    stopped.set()
    time.sleep(1.5)
    process.send_signal(signal.SIGCONT)
    assert process.wait(60) == 0
    assert [record["fallback"] for record in logged("run")] == [None] * 30
    assert len(server.requests) == 31
