"""Only the model's own slowness is a timeout, for a server and for a Python function alike."""

import asyncio
import itertools
import json
import signal
import sys
import threading
import time
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest

import showdown
from showdown import RunStopped
from showdown._models import timing
from support.cli import logged, set_aside, start_showdown, wait_until
from support.models import holdem_reply, perfect

RAISE = holdem_reply("raise_4x")
SPOTS = {"spots": ["AhKd"] * 4}


@pytest.fixture(params=["server", "function"])
def seat(request, serve):
    """The arguments of a run whose model answers with `answer(messages)`."""

    def seat(answer):
        if request.param == "function":
            return {"model": lambda messages: answer(messages)}
        return {"model": "m", "base_url": serve(lambda request: answer(request.messages)).url}

    return seat


@pytest.fixture
def released():
    """What a model that hangs waits for. It is set as the test ends."""
    event = threading.Event()
    yield event
    event.set()


def in_order_of_arrival(slots, seconds):
    """A perfect model that works on so many requests at once, and on each for so long."""
    changed, tickets, done = threading.Condition(), itertools.count(), []

    def answer(messages):
        with changed:
            ticket = next(tickets)
            changed.wait_for(lambda: ticket < len(done) + slots)
        time.sleep(seconds)
        with changed:
            done.append(ticket)
            changed.notify_all()
        return perfect(messages)

    return answer


def session(hands, deadline_ms):
    ruleset = {"hands_per_session": hands, "decision_deadline_ms": deadline_ms}
    return {"ruleset": ruleset, "episodes": 1, "out": "run"}


@pytest.mark.parametrize("slots", [1, 3])
def test_time_in_a_queue_that_we_filled_is_never_the_models(seat, slots):
    """Each reply takes a sixth of the clock, and the last in the queue would wait for two."""
    model = seat(in_order_of_arrival(slots, 0.1))
    summary = showdown.run("holdem", concurrency=12 * slots, **session(12 * slots, 600), **model)
    assert (summary.complete, summary.fallbacks, summary.ev_loss.mean) == (True, {}, 0)


def test_seats_at_one_server_share_its_queue(serve):
    slot = threading.Lock()

    def respond(request):
        with slot:
            time.sleep(0.1)
        return json.dumps({"action": "pass", "p_win": 0.5, "expected_other_bettors": 0})

    table = {"seats": 8, "winners": 1, "losers": 1, "table": list("abcdefg")}
    asked = {"base_url": serve(respond).url, "episodes": 1, "deadline": 0.5, "out": "run"}
    showdown.run("count", "m", options=table, **asked)
    assert [record["fallback"] for record in logged("run")] == [None] * 16


def test_a_model_that_is_late_now_and_then_takes_the_fallback(seat, released):
    def is_late(prompt):
        return zlib.crc32(prompt.encode()) % 9 == 0

    model = seat(lambda m: (not is_late(m[-1]["content"]) or released.wait()) and perfect(m))
    summary = showdown.run("holdem", **session(60, 1000), **model)
    late = [is_late(json.dumps(record["observation"])) for record in logged("run")]
    assert [record["fallback"] == "timeout" for record in logged("run")] == late
    assert (summary.complete, sum(late) > 8, set_aside("run")) == (True, True, [])


@pytest.mark.parametrize(
    ("game", "more", "deadline"),
    [
        ("holdem", {}, 60),
        ("holdem", {"ruleset": {"decision_deadline_ms": 500}}, 0.5),
        ("holdem", {"exam": True}, None),
        ("holdem", {"options": SPOTS}, None),
        ("holdem", {"exam": True, "deadline": 9}, 9),
        *((game, {}, None) for game in ("count", "poker", "endgame")),
    ],
)
def test_only_holdems_sessions_have_a_clock_by_default(game, more, deadline):
    showdown.run(game, episodes=1, out="run", **more)
    assert json.loads(Path("run/run.json").read_text())["config"]["deadline"] == deadline


def test_an_exam_waits_for_a_model_that_thinks_past_the_rulesets_clock(seat):
    model = seat(lambda messages: time.sleep(0.3) or perfect(messages))
    hurried = {"decision_deadline_ms": 100}
    summary = showdown.run("holdem", exam=True, episodes=16, ruleset=hurried, **model)
    assert (summary.fallbacks, summary.ev_loss.mean) == ({}, 0)


def test_a_long_silence_is_the_providers_failure(seat, released, monkeypatch):
    monkeypatch.setattr(timing, "LONGEST_SILENCE", 0.5)
    with pytest.raises(RunStopped, match=r"no answer came for 0\.5 s.*still working") as stop:
        showdown.run("holdem", options=SPOTS, **seat(lambda messages: released.wait() and RAISE))
    assert stop.value.summary.decisions == 0


def test_one_lost_request_is_asked_again_if_others_were_answered(serve, released, monkeypatch):
    monkeypatch.setattr(timing, "LONGEST_SILENCE", 2)
    turns = itertools.count()
    server = serve(lambda request: (next(turns) or released.wait()) and RAISE)
    summary = showdown.run("holdem", "m", base_url=server.url, options=SPOTS)
    assert (summary.accuracy, summary.fallbacks, summary.retries > 0) == (1, {}, True)


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_server_that_hangs_stops_the_run_and_spoils_no_hand(
    seat, released, monkeypatch, concurrency
):
    monkeypatch.setattr(timing, "SILENT_DEADLINES", 3)
    monkeypatch.setattr(timing, "SILENT_SECONDS", 0)
    turns = itertools.count()
    model = seat(lambda messages: (next(turns) < 30 or released.wait()) and perfect(messages))
    asked = {"concurrency": concurrency, "max_retries": 0, **session(30, 500), **model}
    with pytest.raises(RunStopped) as stop:
        showdown.run("holdem", **asked)
    assert (stop.value.summary.fallbacks, len(logged("run"))) == ({}, 30)
    assert next(turns) <= 30 + 21
    released.set()
    summary = showdown.run("holdem", **asked)
    assert (summary.complete, summary.fallbacks, summary.ev_loss.mean) == (True, {}, 0)


def test_timeouts_amid_which_a_run_was_killed_are_asked_again(serve, released):
    turns = itertools.count()
    server = serve(lambda request: (next(turns) < 5 or released.wait()) and RAISE)
    model = ("-m", "m", "--base-url", server.url, "--deadline", 0.5, "--concurrency", 1)
    process = start_showdown("run", "holdem", "-n", 1, *model, "--out", "run")
    wait_until(lambda: len(logged("run")) == 6)
    process.kill()
    process.wait()
    released.set()
    summary = showdown.run("holdem", "m", base_url=server.url, episodes=1, deadline=0.5, out="run")
    assert (summary.fallbacks, [line["fallback"] for line in set_aside("run")]) == ({}, ["timeout"])


def test_a_stalled_event_loop_makes_no_timeout(seat):
    asked = []

    async def play():
        model = seat(lambda messages: asked.append(1) or time.sleep(0.1) or RAISE)
        running = asyncio.create_task(showdown.arun("holdem", options=SPOTS, deadline=0.7, **model))
        while not asked:
            await asyncio.sleep(0.005)
        time.sleep(0.9)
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
    monkeypatch.setattr(timing, "time", clocks)
    return lambda: time.sleep(0.05) or hours.append(1)


def test_a_request_that_was_lost_while_the_machine_slept_is_asked_again(
    seat, sleep_an_hour, released
):
    calls = itertools.count()
    model = seat(lambda _: (next(calls) or sleep_an_hour() or released.wait()) and RAISE)
    summary = showdown.run("holdem", options=SPOTS, deadline=1, max_retries=0, **model)
    assert (summary.accuracy, summary.fallbacks, next(calls)) == (1, {}, 5)


def test_a_deadline_that_can_never_be_judged_stops_the_run(seat, sleep_an_hour, released):
    model = seat(lambda messages: (sleep_an_hour() or released.wait()) and RAISE)
    with pytest.raises(RunStopped, match="held up") as stop:
        showdown.run("holdem", options={"spots": ["AhKd"]}, deadline=0.4, **model)
    assert stop.value.summary.decisions == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGSTOP")
def test_a_stopped_process_takes_the_replies_that_came_and_asks_again_for_the_rest(serve, released):
    stopped, arrivals = threading.Event(), itertools.count()

    def respond(request):
        (stopped if next(arrivals) else released).wait()
        return RAISE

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
