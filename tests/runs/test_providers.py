"""A provider's failure is never the model's move."""

import itertools
import threading
import time
from email.utils import formatdate

import pytest

import showdown
from showdown import InputError, RunStopped
from support.cli import logged, scores
from support.cli import showdown as command
from support.models import always_4x, holdem_reply, served, whimsical
from support.server import DROP, ChatServer, Response, completion, error, event_stream

RAISE = holdem_reply("raise_4x")
ONE_SPOT = {"spots": ["AhKd"]}


def run(server, options=ONE_SPOT, **settings):
    return showdown.run("holdem", "m", base_url=server.url, options=options, out="run", **settings)


def in_turn(*answers):
    """Gives each answer once, and the last one from then on."""
    queue = itertools.chain(answers, itertools.repeat(answers[-1]))
    return lambda request: next(queue)


def assert_nothing_was_scored(stop):
    summary = stop.value.summary
    assert (summary.decisions, summary.fallbacks, summary.ev_loss) == (0, {}, None)
    assert not summary.complete
    assert logged("run") == []


def test_a_missing_key_is_named_before_anything_is_asked(serve):
    server = serve(served(always_4x))
    with pytest.raises(InputError, match="set MY_KEY"):
        run(server, api_key_var="MY_KEY")
    assert server.requests == []


FATAL = {
    "401": (error(401, "Incorrect API key"), "Incorrect API key.*--api-key-var"),
    "403": (error(403, "Not in your region"), "Not in your region"),
    "unknown model": (error(404, "No such model"), "No such model.*model's name"),
    "refused option": (error(400, "Unsupported: temperature"), "temperature.*options"),
    "spent quota": (error(429, "You exceeded it", "insufficient_quota"), "quota or credit"),
    "spent credit": (error(402, "Insufficient credits"), "quota or credit"),
    "redirect": (Response("", 307, {"Location": "/elsewhere"}), "--base-url"),
    "wait of an hour": (error(429, Retry_After=3600), "wait of 3600 s"),
    "401 inside a 200": (Response({"error": {"message": "No auth", "code": 401}}), "No auth"),
}


@pytest.mark.parametrize("name", FATAL)
def test_a_lasting_failure_stops_at_once_with_its_cause_and_then_resumes(serve, name):
    failure, message = FATAL[name]
    server = serve(in_turn(failure, RAISE))
    with pytest.raises(RunStopped, match=message) as stop:
        run(server)
    assert len(server.requests) == 1
    assert_nothing_was_scored(stop)
    assert run(server).accuracy == 1


def test_with_nothing_listening_the_command_exits_1_and_names_the_fix():
    with ChatServer(served(always_4x)) as server:
        pass
    done = command("run", "holdem", "-m", "m", "--base-url", server.url, "--out", "run", expect=1)
    assert "Check that the server is running" in done.stderr
    assert "retrying" not in done.stderr
    assert logged("run") == []


PASSING = {
    "429": error(429, "Slow down"),
    "500": error(500),
    "529": error(529, "Overloaded"),
    "502 page": Response("<html>Bad gateway</html>", 502),
    "dropped": DROP,
    "body cut short": Response("{", headers={"Content-Length": 99, "Connection": "close"}),
    "200 with an error": Response({"error": {"message": "Upstream failed"}}),
    "200 with an error in the choice": completion("", finish_reason="error"),
    "200 with no choices": Response({"choices": []}),
    "200 with a page": Response("<html>Log in</html>", headers={"Content-Type": "text/html"}),
    "stream cut short": Response(
        event_stream(RAISE).body.split("\n\n")[0], headers={"Content-Type": "text/event-stream"}
    ),
}


@pytest.mark.parametrize("name", PASSING)
def test_a_passing_failure_is_retried_and_never_scored(serve, name):
    server = serve(in_turn(PASSING[name], PASSING[name], RAISE))
    with pytest.raises(RunStopped) as stop:
        run(server, max_retries=0)
    assert_nothing_was_scored(stop)
    summary = run(server)
    assert (summary.accuracy, summary.retries, summary.fallbacks) == (1, 1, {})


def test_retries_are_bounded(serve):
    server = serve(in_turn(error(503, Retry_After=0.01)))
    with pytest.raises(RunStopped, match="after 3 retries"):
        run(server, max_retries=3)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "retry_after", [lambda: 2, lambda: formatdate(time.time() + 3, usegmt=True)]
)
def test_retry_after_is_obeyed_and_does_not_count_against_the_deadline(serve, retry_after):
    arrivals = []

    def respond(request):
        arrivals.append(time.monotonic())
        return RAISE if arrivals[1:] else error(429, Retry_After=retry_after())

    summary = run(serve(respond), deadline=1.5)
    assert arrivals[1] - arrivals[0] > 1.9
    assert (summary.accuracy, summary.fallbacks) == (1, {})


def test_a_server_that_restarts_is_waited_for():
    first = ChatServer(served(whimsical))

    def restart():
        first.__exit__()
        time.sleep(1.2)
        second.append(ChatServer(served(whimsical), first.server_port).__enter__())

    def respond(request):
        if len(first.requests) == 10:
            threading.Thread(target=restart).start()
            time.sleep(0.2)
        return whimsical(request.messages)

    first.respond, second = respond, []
    summary = run(first.__enter__(), {}, episodes=1, concurrency=1)
    second[0].__exit__()
    assert summary.retries >= 2
    assert summary.ev == showdown.run("holdem", whimsical, episodes=1).ev


def test_replies_in_flight_are_kept_when_another_request_fails(serve):
    all_asked, turns = threading.Barrier(4), itertools.count()

    def respond(request):
        all_asked.wait()
        return time.sleep(0.3) or RAISE if next(turns) else error(401)

    with pytest.raises(RunStopped):
        run(serve(respond), {}, concurrency=4)
    assert len(logged("run")) == 3


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": None, "completion_tokens": None}])
def test_missing_usage_is_unknown_and_not_zero(serve, usage):
    summary = run(serve(in_turn(completion(RAISE, usage=usage))), input_price=1, output_price=1)
    assert summary.accuracy == 1
    assert (summary.usage.input_tokens, summary.usage.cost) == (None, None)
    assert logged("run")[0]["usage"] is None


def test_totals_that_lack_some_counts_are_called_lower_bounds(serve):
    summary = run(serve(in_turn(completion(RAISE, usage=None), RAISE)), {}, episodes=1)
    assert (summary.usage.input_tokens, summary.usage.replies_without_usage) == (29_000, 1)
    assert any("lower bounds" in note for note in summary.notes)


def test_a_one_slot_server_that_queues_past_the_deadline_brings_a_warning(serve):
    slot = threading.Lock()

    def respond(request):
        with slot:
            time.sleep(0.4)
        return RAISE

    summary = run(serve(respond), {"spots": ["AhKd"] * 6}, deadline=1, concurrency=6)
    assert summary.fallbacks["timeout"] >= 3
    assert any("--concurrency" in note and "--deadline" in note for note in summary.notes)


def test_a_streamed_run_equals_a_plain_one(serve):
    server = serve(served(whimsical))
    plain, streamed = (
        showdown.run("holdem", "m", base_url=server.url, episodes=1, stream=stream, out=str(stream))
        for stream in (False, True)
    )
    assert server.requests[-1].body["stream"]
    assert scores(streamed) == scores(plain)
