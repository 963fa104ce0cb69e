"""The Responses and Messages APIs, through a server on loopback."""

import json
import shutil
import time
from pathlib import Path

import pytest

import showdown
from showdown import InputError, RunStopped
from support.cli import logged
from support.models import holdem_reply, whimsical
from support.releases import STORED
from support.server import (
    DROP,
    ChatServer,
    Response,
    anthropic_message,
    error,
    in_turn,
    openai_response,
)

RAISE, CHECK = holdem_reply("raise_4x"), holdem_reply("check")
ANSWER = {"responses": openai_response, "messages": anthropic_message}
KEY = "sk-s3cr3t-0123456789abcdef"

both_apis = pytest.mark.parametrize("api", ANSWER)


def run(url, api, model="m", **settings):
    options = {"spots": ["AhKd"]}
    return showdown.run("holdem", model, base_url=url, api=api, options=options, **settings)


@both_apis
def test_the_same_replies_score_as_they_do_from_a_function(serve, api):
    def respond(request):
        body = request.body
        messages = body.get("input") or [{"content": body["system"]}, *body["messages"]]
        return ANSWER[api](whimsical(messages), thinking=CHECK)

    server = serve(respond)
    summary = showdown.run("holdem", "m", base_url=server.url, api=api, episodes=1)
    expected = showdown.run("holdem", whimsical, episodes=1)
    assert (summary.ev, summary.parts, summary.format_rate) == (expected.ev, expected.parts, 1)
    assert {request.path for request in server.requests} == {f"/v1/{api}"}
    record = logged(summary.folder)[0]
    assert (record["reasoning"], record["finish_reason"]) == (CHECK, "stop")
    tokens = {"input_tokens": 1000, "cached_input_tokens": 600, "output_tokens": 50}
    assert tokens.items() <= record["usage"].items()


@both_apis
def test_only_what_was_asked_for_is_sent(serve, monkeypatch, api):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, KEY)
    server = serve(in_turn(ANSWER[api](RAISE)))
    run(f"{server.url}?api-version=1", api, extra_headers={"X-Team": "7"})
    [request] = server.requests
    fields = {"input", "store"} if api == "responses" else {"system", "messages", "max_tokens"}
    assert request.body.keys() == {"model", *fields}
    assert request.path == f"/v1/{api}?api-version=1"
    assert ("x-team", "7") in {(name.lower(), value) for name, value in request.headers.items()}
    assert KEY not in str(request.headers)


def test_each_option_takes_its_apis_own_form(serve, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    options = {"max_tokens": 99, "reasoning_effort": "low", "structured_output": True}
    server = serve(in_turn(openai_response(RAISE), anthropic_message(RAISE[:9])))
    run(server.url, "responses", extra_body={"store": False}, **options)
    summary = run(server.url, "messages", "anthropic:claude-x", **options)
    responses, messages = (request.body for request in server.requests)
    sent = {"max_output_tokens": 99, "reasoning": {"effort": "low"}, "store": False}
    assert sent.items() <= responses.items()
    assert "maxLength" in json.dumps(responses["text"]["format"]["schema"])
    assert (messages["max_tokens"], messages["output_config"]["effort"]) == (99, "low")
    assert "maxLength" not in json.dumps(messages["output_config"]["format"]["schema"])
    assert KEY in server.requests[1].headers.values()
    assert KEY not in Path(summary.folder, "run.json").read_text()
    assert summary.fallbacks == {"malformed": 1}


@pytest.mark.parametrize(
    ("api", "answer", "fallback"),
    [
        ("responses", openai_response(RAISE[:9], incomplete="max_output_tokens"), "truncated"),
        ("responses", openai_response("", incomplete="content_filter"), "refusal"),
        ("responses", error(400, "Flagged", "invalid_prompt"), "refusal"),
        ("messages", anthropic_message(RAISE[:9], stop_reason="max_tokens"), "truncated"),
        ("messages", anthropic_message("", stop_reason="refusal"), "refusal"),
    ],
)
def test_each_apis_way_to_end_is_understood(serve, api, answer, fallback):
    assert run(serve(in_turn(answer)).url, api).fallbacks == {fallback: 1}


@both_apis
def test_a_reply_that_strays_from_the_apis_types_counts(serve, api):
    answer = Response(ANSWER[api](RAISE + "\ud83d").body | {"usage": None})
    summary = run(serve(in_turn(answer)).url, api)
    assert (summary.accuracy, summary.usage.input_tokens) == (1, None)


@both_apis
def test_failures_are_never_scored(serve, api):
    failures = {
        "HTTP 529: Overloaded": error(529, "Overloaded"),
        "wait of 3600 s": error(429, Retry_After=3600),
        "wants a key": error(401),
        "HTTP 307": Response("", 307, {"Location": "/v1/elsewhere"}),
        "Gave up": DROP,
        "m at http": Response("<html>Log in</html>", headers={"Content-Type": "text/html"}),
        "an error: Upstream": Response({"error": {"message": "Upstream"}}),
    }
    for message, failure in failures.items():
        server = serve(in_turn(failure))
        with pytest.raises(RunStopped, match=message) as stop:
            run(server.url, api, max_retries=0)
        assert (len(server.requests), stop.value.summary.decisions) == (1, 0)
    with ChatServer(in_turn(RAISE)) as gone:
        pass
    with pytest.raises(RunStopped, match="Check that the server is running"):
        run(gone.url, api)


@both_apis
def test_our_retries_and_our_deadline_apply(serve, api):
    server = serve(in_turn(error(429, retry_after_ms=1), ANSWER[api](RAISE)))
    assert run(server.url, api).retries == 1
    slow = serve(lambda request: time.sleep(3) or ANSWER[api](RAISE))
    assert run(slow.url, api, deadline=0.3).fallbacks == {"timeout": 1}


@pytest.mark.parametrize("flag", [{"structured_output": True}, {"reasoning_effort": "low"}])
def test_anthropic_is_asked_through_the_api_that_obeys_the_flags(serve, monkeypatch, flag):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    server = serve(in_turn(anthropic_message(RAISE)))
    summary = run(server.url, None, "anthropic:claude-x", **flag)
    [request] = server.requests
    assert (request.path, "output_config" in request.body) == ("/v1/messages", True)
    assert request.headers["x-api-key"] == KEY
    assert ("anthropic-version" in request.headers, "Authorization" in request.headers) == (
        True,
        False,
    )
    assert json.loads(Path(summary.folder, "run.json").read_text())["config"]["api"] == "messages"
    with pytest.raises(InputError, match="leave out --api chat"):
        run(server.url, "chat", "anthropic:claude-x", **flag)


def test_a_stored_run_whose_flags_anthropic_ignored_is_not_mixed_with_new_replies(serve):
    shutil.copytree(STORED / "release-3d8f1a5/anthropic", "run")
    flags = {"structured_output": True, "reasoning_effort": "low", "out": "run"}
    with pytest.raises(InputError, match="api differs"):
        showdown.run("poker", "anthropic:scripted", base_url=serve(in_turn(RAISE)).url, **flags)


def test_openrouter_streams_under_a_deadline_so_that_the_clock_runs(serve):
    server = serve(in_turn(RAISE))
    run(server.url, None, "openrouter:m")
    run(server.url, None, "openrouter:m", deadline=50)
    assert [request.body.get("stream") for request in server.requests] == [None, True]
