"""A provider's failure is never the model's move."""

import itertools
import json
import ssl
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
import trustme

import showdown
from showdown import InputError, RunStopped
from showdown._models import client, timing
from showdown._models.server import ServerPlayer
from support.cli import logged, scores
from support.cli import showdown as command
from support.models import always_4x, holdem_reply, served, whimsical
from support.server import (
    DROP,
    STREAMED,
    ChatServer,
    Response,
    completion,
    error,
    event_stream,
    in_turn,
)

RAISE = holdem_reply("raise_4x")
ONE_SPOT = {"spots": ["AhKd"]}


def run(server, options=ONE_SPOT, **settings):
    return showdown.run("holdem", "m", base_url=server.url, options=options, out="run", **settings)


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the run would have waited before each retry. It does not wait."""
    asked = []

    async def note(player, seconds):
        asked.append(seconds)

    monkeypatch.setattr(ServerPlayer, "_sleep", note)
    return asked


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


NESTED = {
    "message": "Provider returned error",
    "metadata": {"raw": json.dumps({"error": {"message": "No such tool"}})},
}
FATAL = {
    "401": (error(401, "Incorrect API key"), "Incorrect API key.*--api-key-var"),
    "403": (error(403, "Not in your region"), "Not in your region"),
    "unknown model": (error(404, "No such model"), "No such model.*model's name"),
    "refused option": (error(400, "Unsupported: temperature"), "temperature.*options"),
    "spent quota": (error(429, "You exceeded it", "insufficient_quota"), "quota or credit"),
    "spent credit": (error(402, "Insufficient credits"), "quota or credit"),
    "a proxy's password": (error(407, "Proxy Authentication Required"), "HTTP 407.*HTTPS_PROXY"),
    "redirect": (Response("", 307, {"Location": "/elsewhere"}), "--base-url"),
    "wait of an hour": (error(429, Retry_After=3600), "wait of 3600 s"),
    "a wait of centuries": (error(429, Retry_After="Fri, 31 Dec 9999 23:59:59 GMT"), "a wait of"),
    "spent credit as a 400": (error(400, "Your credit balance is too low"), "quota or credit"),
    "a field named like a filter": (error(400, "Unknown field: content_filter"), "options"),
    "a nested cause": (Response({"error": NESTED}, 400), "Provider returned error: No such tool"),
    "another API": (error(404, "Only supported in v1/responses"), "--api responses"),
    "no system role": (error(400, "System role not supported"), "--no-system-role"),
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


TRANSIENT = {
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
    "stream cut short": Response(event_stream(RAISE).body.split("\n\n")[0], headers=STREAMED),
    "stream of nothing": Response("data: [DONE]\n\n", headers=STREAMED),
    "keep-alive lines and no more": Response("\n\n\n"),
    "a wait that is no time": error(429, Retry_After=f"1 Jan {10**30} 00:00:00 GMT"),
}


@pytest.mark.parametrize("name", TRANSIENT)
def test_a_passing_failure_is_retried_and_never_scored(serve, waits, name):
    server = serve(in_turn(TRANSIENT[name], TRANSIENT[name], RAISE))
    with pytest.raises(RunStopped) as stop:
        run(server, max_retries=0)
    assert_nothing_was_scored(stop)
    summary = run(server)
    assert (summary.accuracy, summary.retries, summary.fallbacks) == (1, 1, {})


# Modelled on public bug reports and on providers' documentation.
CASES = json.loads((Path(__file__).parents[1] / "data/replies.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_what_real_servers_send_has_its_right_outcome(serve, waits, case):
    if streamed := "stream" in case:
        answer = Response((f"data: {event}\n\n" for event in case["stream"]), headers=STREAMED)
    else:
        answer = Response(case["body"], case["status"], case.get("headers", {}))
    summary = run(serve(in_turn(answer, RAISE)), stream=streamed)
    [record] = logged("run")
    assert summary.retries == (case["right"] == "retried")
    if case["right"] in ("played", "retried"):
        assert (record["action"], record["fallback"]) == ("raise_4x", None)
    else:
        assert record["fallback"] == case["right"]


FILTERS = {
    "Azure": error(400, "The prompt was filtered.", "content_filter"),
    "Alibaba": error(400, "Inappropriate content.", "data_inspection_failed"),
    "DeepSeek": error(400, "Content Exists Risk"),
    "OpenRouter": Response({"error": {"message": "No", "metadata": {"flagged_input": "a"}}}, 403),
    "inside a 200": Response({"error": {"message": "Filtered", "code": "content_filter"}}),
}


@pytest.mark.parametrize("name", FILTERS)
def test_one_filtered_prompt_is_a_refusal_and_a_capped_run_goes_on(serve, name):
    prices = {"input_price": 1, "output_price": 1, "max_cost": 5}
    summary = run(serve(in_turn(FILTERS[name], RAISE)), {"spots": ["AhKd"] * 3}, **prices)
    assert (summary.complete, summary.fallbacks, summary.retries) == (True, {"refusal": 1}, 0)


RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "23s"}
LIMITS = {
    "milliseconds": error(429, retry_after_ms=23_000, Retry_After=24),
    "Gemini": Response([{"error": {"message": "Quota", "details": [RETRY_INFO]}}], 429),
    "402": error(402, Retry_After=23),
    "498": error(498, Retry_After=23),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_rate_limit_is_waited_out_however_it_is_told(serve, waits, name):
    assert run(serve(in_turn(LIMITS[name], RAISE))).accuracy == 1
    assert waits == [23]


@pytest.mark.parametrize("limit", [error(429), error(498), error(429, retry_after_ms=20)])
def test_retries_outlast_a_minute(serve, waits, limit):
    with pytest.raises(RunStopped, match="--requests-per-minute"):
        run(serve(in_turn(limit)))
    assert sum(waits) > 75


def test_a_request_that_others_crowd_out_of_a_rate_limit_keeps_its_retries(serve):
    def respond(request):
        if request.prompt != server.requests[0].prompt:
            served_others.append(time.sleep(0.02))
        elif len(served_others) < 25:
            return error(429, Retry_After=0.1)
        return RAISE

    server, served_others = serve(respond), []
    summary = run(server, {}, episodes=1, concurrency=2, max_retries=2)
    assert summary.complete
    assert summary.retries > 2


def slowly(*pieces):
    """Text to send, and seconds to wait."""
    for piece in pieces:
        if isinstance(piece, str):
            yield piece
        else:
            time.sleep(piece)


@pytest.mark.parametrize("status", [503, 200])
def test_a_body_that_stalls_is_the_providers_failure(serve, status, monkeypatch):
    monkeypatch.setattr(timing, "SILENT_SECONDS", 0)
    monkeypatch.setattr(client, "_CONNECT_SECONDS", 1)
    server = serve(lambda request: Response(slowly('{"id": ', 300), status))
    with pytest.raises(RunStopped, match=r"HTTP 503|no answer came") as stop:
        run(server, deadline=0.15, max_retries=0)
    assert_nothing_was_scored(stop)


@pytest.mark.parametrize("stream", [False, True])
def test_time_in_a_queue_is_not_the_models(serve, stream):
    if stream:
        answer = Response(slowly(*[": keep-alive\n\n", 0.3] * 3, event_stream(RAISE).body))
        answer.headers = STREAMED
    else:
        answer = Response(slowly(*["\n", 0.3] * 3, json.dumps(completion(RAISE).body)))
    summary = run(serve(in_turn(answer)), deadline=0.4, stream=stream)
    assert (summary.accuracy, summary.fallbacks, summary.retries) == (1, {}, 0)


def test_the_deadline_runs_once_a_queued_stream_begins(serve):
    first = event_stream(RAISE).body.split("\n\n")[0] + "\n\n"
    pieces = slowly(": keep-alive\n\n", 0.1, first, *[": keep-alive\n\n", 0.1] * 30)
    summary = run(serve(in_turn(Response(pieces, headers=STREAMED))), deadline=0.4, stream=True)
    assert summary.fallbacks == {"timeout": 1}


def test_a_stream_is_read_wherever_it_is_split(serve):
    events = event_stream(RAISE).body.replace("\n", "\r\n").removesuffix("data: [DONE]\r\n\r\n")
    server = serve(in_turn(Response(iter(events.rstrip()), headers=STREAMED)))
    summary = run(server, stream=True)
    assert (summary.format_rate, summary.usage.input_tokens) == (1, 1000)


def test_a_response_that_never_ends_is_cut(serve, monkeypatch):
    monkeypatch.setattr(client, "MAX_RESPONSE_BYTES", 500_000)
    rambling = event_stream("and " * 500).body.split("\n\n")[0] + "\n\n"
    for headers, piece in [({}, "a" * 999), (STREAMED, "a" * 999), (STREAMED, ": a\n" * 999)]:
        with pytest.raises(RunStopped, match="over 500,000 bytes"):
            run(serve(in_turn(Response(itertools.repeat(piece), 200, headers))), max_retries=0)
    server = serve(in_turn(Response(itertools.repeat(rambling), headers=STREAMED)))
    assert run(server).fallbacks == {"truncated": 1}


def test_a_model_that_wants_the_other_token_limit_has_our_flag_named(serve):
    said = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    with pytest.raises(RunStopped, match="Use --max-completion-tokens"):
        run(serve(in_turn(error(400, said))), max_tokens=9)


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


@pytest.mark.parametrize(
    "count", ["no usage", None, 0, 10**400, -1, True], ids=lambda n: str(n)[:9]
)
def test_missing_or_impossible_usage_is_unknown_and_not_zero(serve, count):
    usage = None if count == "no usage" else {"prompt_tokens": count, "completion_tokens": count}
    server = serve(in_turn(completion(RAISE, usage=usage)))
    priced = {"base_url": server.url, "input_price": 1, "output_price": 1}
    with pytest.raises(RunStopped, match="--max-cost cannot be kept"):
        showdown.run("holdem", "m", max_cost=1, **priced)
    summary = run(server, input_price=1, output_price=1)
    assert showdown.report("run") == summary
    assert summary.accuracy == 1
    assert (summary.usage.input_tokens, summary.usage.cost) == (None, None)
    assert logged("run")[0]["usage"] is None


def test_totals_that_lack_some_counts_are_called_lower_bounds(serve):
    summary = run(serve(in_turn(completion(RAISE, usage=None), RAISE)), {}, episodes=1)
    assert (summary.usage.input_tokens, summary.usage.replies_without_usage) == (29_000, 1)
    assert any("lower bounds" in note for note in summary.notes)


def test_an_untrusted_certificate_is_named_and_can_be_trusted(monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = ChatServer(in_turn(RAISE))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http:", "https:")
    monkeypatch.setattr(client, "_trusted_roots", client._trusted_roots.__wrapped__)
    with server:
        with pytest.raises(RunStopped, match=r"not trusted.*SSL_CERT_FILE"):
            run(server)
        authority.cert_pem.write_to_path("authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
        assert run(server).accuracy == 1


def test_a_proxy_that_refuses_a_tunnel_has_its_status_named(serve, monkeypatch):
    proxy = serve(in_turn(error(407)))
    monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{proxy.server_port}")
    with pytest.raises(RunStopped, match=r"HTTP 407.*user and password"):
        showdown.run("holdem", "m", base_url=proxy.url.replace("http:", "https:"), options=ONE_SPOT)
    assert len(proxy.requests) == 1


def test_a_streamed_run_equals_a_plain_one(serve):
    server = serve(served(whimsical))
    plain, streamed = (
        showdown.run("holdem", "m", base_url=server.url, episodes=1, stream=stream, out=str(stream))
        for stream in (False, True)
    )
    assert server.requests[-1].body["stream"]
    assert scores(streamed) == scores(plain)
