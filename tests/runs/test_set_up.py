"""A run notices a broken set-up early, scores none of it, and goes on once it is mended."""

import json
import threading
import time
import zlib
from pathlib import Path

import pytest

from showdown import InputError, RunStopped, report, run
from showdown._models import timing
from support.cli import logged, scores, set_aside, showdown, showdown_json
from support.models import holdem_reply, perfect, served, whimsical
from support.releases import answer_batch
from support.server import Response, anthropic_message, completion, error, in_turn

RAISE = holdem_reply("raise_4x")
TOOL_CALL = {"type": "function", "function": {"name": "act", "arguments": RAISE}}
CUT_OFF = completion('{"action_', finish_reason="length")
BROKEN = {
    "reasoning": (completion("", reasoning_content=RAISE), "--reasoning-parser"),
    "tool call": (completion(None, tool_calls=[TOOL_CALL]), "--tool-call-parser"),
    "cut off": (CUT_OFF, "--max-tokens"),
    "filtered": (error(400, "Filtered", "content_filter"), "content filter"),
}


def exam(server, *more, questions=100):
    return ("run", "holdem", "--exam", "-n", questions, "-m", "m", "--base-url", server.url, *more)


@pytest.mark.parametrize("name", BROKEN)
def test_a_streak_stops_the_run_with_its_fix_and_is_asked_again(serve, name):
    answer, fix = BROKEN[name]
    server = serve(lambda request: answer)
    command = exam(server, "--out", "run", "--concurrency", 4)
    assert fix in showdown(*command, expect=1).stderr
    assert logged("run") == []
    assert 10 <= len(set_aside("run")) == len(server.requests) < 50

    server.respond = served(perfect)
    summary = showdown_json(*command)
    assert (summary["decisions"], summary["fallbacks"], summary["ev_loss"]["mean"]) == (100, {}, 0)


def test_the_tenth_fault_is_the_last_request(serve):
    server = serve(in_turn(*[RAISE] * 7, CUT_OFF))
    showdown(*exam(server, "--out", "run", "--concurrency", 1), expect=1)
    assert (len(server.requests), len(logged("run")), len(set_aside("run"))) == (17, 7, 10)


def test_a_model_that_is_always_late_stops_the_run_and_a_longer_deadline_mends_it(serve):
    server = serve(lambda request: time.sleep(0.25) or perfect(request.messages))
    stopped = showdown(*exam(server, "--deadline", 0.1, "--out", "run", questions=30), expect=1)
    assert "raise --deadline" in stopped.stderr
    assert not any(record["fallback"] for record in logged("run"))
    summary = showdown_json(*exam(server, "--deadline", 60, "--out", "run", questions=30))
    assert (summary["fallbacks"], summary["ev_loss"]["mean"]) == ({}, 0)


@pytest.mark.parametrize("answers", [[CUT_OFF], [RAISE] * 5 + [CUT_OFF]], ids=["all", "last"])
def test_a_short_run_that_ends_in_a_streak_is_not_finished(serve, answers):
    server = serve(in_turn(*answers))
    summary = showdown_json(*exam(server, "--concurrency", 1, questions=8), expect=1)
    assert (summary["decisions"], "truncated" in summary["fallbacks"]) == (len(answers) - 1, False)


def test_one_flag_plays_on_regardless(serve):
    summary = showdown_json(*exam(serve(lambda request: CUT_OFF), "--keep-going", questions=30))
    assert (summary["complete"], summary["fallbacks"]) == (True, {"truncated": 30})


def test_what_followed_from_a_streak_in_a_shoe_is_asked_again_too(serve):
    server = serve(lambda request: completion("", finish_reason="length"))
    asked = {"base_url": server.url, "episodes": 1, "out": "run"}
    with pytest.raises(RunStopped, match="cut off"):
        run("count", "m", **asked)
    server.respond = served(whimsical)
    assert run("count", "m", **asked).ev == run("count", whimsical, episodes=1).ev


def needs_tokens(request):
    """One prompt in six needs 500 tokens."""
    is_long = zlib.crc32(request.prompt.encode()) % 6 == 0
    is_cut = is_long and request.body.get("max_tokens", 500) < 500
    return CUT_OFF if is_cut else whimsical(request.messages)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("holdem", {}),
        ("holdem", {"show_bankroll": True}),
        ("count", {"seats": 3, "table": ["rival", "self"], "winners": 4, "losers": 4}),
    ],
)
def test_a_higher_token_limit_asks_again_what_was_cut_off_and_what_followed(serve, game, options):
    server = serve(needs_tokens)
    asked = {"base_url": server.url, "options": options, "episodes": 1, "keep_going": True}
    assert run(game, "m", max_tokens=100, out="run", **asked).fallbacks["truncated"]
    before, _ = logged("run"), server.requests.clear()

    mended = run(game, "m", max_tokens=500, out="run", **asked)

    kept = [record for record in before if record not in set_aside("run")]
    assert len(kept) + len(set_aside("run")) == len(before)
    assert logged("run")[: len(kept)] == kept
    assert len(server.requests) == len(logged("run")) - len(kept) < len(logged("run"))
    assert scores(mended) == scores(run(game, "m", max_tokens=500, out="unbroken", **asked))
    assert report("run") == mended


def test_a_longer_deadline_asks_again_what_timed_out(serve):
    go_on = threading.Event()
    server = serve(lambda request: go_on.wait() and RAISE)
    asked = {"base_url": server.url, "options": {"spots": ["AhKd"]}, "out": "run"}
    assert run("holdem", "m", deadline=0.1, **asked).fallbacks == {"timeout": 1}
    go_on.set()
    assert run("holdem", "m", deadline=0.1, **asked).fallbacks == {"timeout": 1}
    assert run("holdem", "m", **asked).fallbacks == {}
    assert [line["fallback"] for line in set_aside("run")] == ["timeout"]


@pytest.mark.parametrize(
    ("first", "then", "named"),
    [
        ({"deadline": 90}, {"deadline": 70}, "deadline is shorter"),
        ({"max_tokens": 90}, {"max_completion_tokens": 70}, "token limit is lower"),
        ({}, {"max_tokens": 49}, "a reply of 50 tokens"),
    ],
)
def test_a_lower_limit_is_another_run(serve, first, then, named):
    asked = {"base_url": serve(served(whimsical)).url, "episodes": 1}
    run("holdem", "m", out="run", **asked, **first)
    with pytest.raises(InputError, match=named):
        run("holdem", "m", out="run", **asked, **then)


def test_a_stopped_run_is_found_under_a_higher_limit_and_a_finished_one_is_left_alone(serve):
    server = serve(in_turn(*[RAISE] * 5, CUT_OFF))

    def folder(limit, expect=0):
        command = exam(server, "--concurrency", 1, "--max-tokens", limit, questions=20)
        return showdown_json(*command, expect=expect)["folder"]

    stopped = folder(100, expect=1)
    server.respond = in_turn(RAISE)
    server.requests.clear()
    assert (folder(200), folder(200), len(server.requests)) == (stopped, stopped, 15)
    assert len({stopped, folder(300), folder(100), folder(100)}) == 3


def test_a_batch_of_misplaced_answers_is_not_scored():
    command = ("run", "holdem", "--exam", "-n", 20, "-m", "m", "--out", "run")
    showdown(*command, "--export", "requests.jsonl")
    response = {"status_code": 200, "body": BROKEN["reasoning"][0].body}
    rows = (
        {"custom_id": r["custom_id"], "response": response} for r in logged(".", "requests.jsonl")
    )
    Path("results.jsonl").write_text("\n".join(map(json.dumps, rows)))
    stopped = showdown(*command, "--replies", "results.jsonl", expect=1)
    assert ("--reasoning-parser" in stopped.stderr, logged("run")) == (True, [])
    answer_batch("requests.jsonl", "results.jsonl")
    assert showdown_json(*command, "--replies", "results.jsonl")["complete"]


def test_a_batch_reply_that_our_own_limit_cut_off_is_not_scored():
    asked = {"options": {"spots": ["AhKd"]}, "out": "run"}
    run("holdem", "anthropic:claude-x", export="requests.jsonl", **asked)
    [request] = logged(".", "requests.jsonl")
    result = {"type": "succeeded", "message": anthropic_message("", stop_reason="max_tokens").body}
    Path("results.jsonl").write_text(
        json.dumps({"custom_id": request["custom_id"], "result": result})
    )
    with pytest.raises(RunStopped, match="higher --max-tokens"):
        run("holdem", "anthropic:claude-x", replies="results.jsonl", **asked)
    assert logged("run") == []


@pytest.mark.parametrize(
    ("most", "refusal"),
    [
        (128_000, "max_tokens: {} > 128000, which is the maximum allowed number of output tokens"),
        (100_000, "This model's maximum context length is less than the {} that you asked for"),
    ],
)
def test_no_limit_of_ours_cuts_off_a_reply_of_the_messages_api(serve, most, refusal):
    def respond(request):
        if (limit := request.body["max_tokens"]) > most:
            return error(400, refusal.format(limit))
        return anthropic_message(RAISE if limit > most / 2 else "", stop_reason="max_tokens")

    server = serve(respond)
    summary = run("holdem", "m", base_url=server.url, api="messages", episodes=1, max_retries=0)
    assert (summary.decisions, summary.fallbacks) == (30, {})
    with pytest.raises(RunStopped, match="HTTP 400"):  # the user's own limit is never changed
        run("holdem", "m", base_url=server.url, api="messages", max_tokens=most + 1)


def test_requests_that_time_out_count_against_the_cap(serve, monkeypatch):
    monkeypatch.setattr(timing, "SILENT_SECONDS", 600)
    go_on = threading.Event()
    server = serve(lambda request: go_on.wait() and RAISE)
    # A request's prompt alone is worth over 1 here.
    capped = {"base_url": server.url, "input_price": 1000, "output_price": 0, "max_cost": 1}
    for _ in range(2):
        with pytest.raises(RunStopped, match="of --max-cost 1"):
            run("holdem", "m", deadline=0.1, out="run", **capped)
    go_on.set()
    assert len(server.requests) == 1


def test_replies_that_were_set_aside_count_against_the_cap(serve):
    server = serve(lambda request: CUT_OFF)
    capped = ("--input-price", 1000, "--output-price", 0, "--max-cost", 14.5, "--concurrency", 1)
    assert "cut off" in showdown(*exam(server, *capped), expect=1).stderr
    assert "--max-cost" in showdown(*exam(server, *capped), expect=1).stderr
    assert len(server.requests) == 15


def by(weights):
    return lambda request: Response(completion(RAISE).body | {"model": weights})


def test_a_resume_is_announced_and_other_weights_stop_it(serve):
    server = serve(by("first.gguf"))
    assert "resuming" not in showdown(*exam(server, "--out", "run", questions=4)).stderr
    assert {record["model"] for record in logged("run")} == {"first.gguf"}
    server.respond = by("second.gguf")
    assert "nothing is asked" in showdown(*exam(server, "--out", "run", questions=4)).stderr

    stopped = showdown(*exam(server, "--out", "run"), expect=1).stderr
    assert "resuming run" in stopped
    assert "answered by 'first.gguf', and now by 'second.gguf'" in stopped
    assert len(logged("run")) == 4

    summary = showdown_json(*exam(server, "--out", "run", "--allow-model-change", questions=9))
    assert any("first.gguf, second.gguf" in note for note in summary["notes"])
    assert showdown_json(*exam(server, "--out", "run", questions=12))["complete"]


def test_another_server_in_the_environment_is_another_folder(serve, monkeypatch):
    folders = []
    first, second = (serve(served(whimsical)) for _ in range(2))
    for server in (first, second, first):
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        folders.append(run("holdem", "openai:m", episodes=1).folder)
    assert folders[0] == folders[2] != folders[1]
    assert len(first.requests) == len(second.requests) > 0


def test_a_server_that_ignores_the_newer_token_limit_is_sent_the_older(serve):
    def respond(request):
        tokens = {"prompt_tokens": 9, "completion_tokens": request.body.get("max_tokens", 900)}
        return completion(RAISE, usage=tokens)

    run("holdem", "m", base_url=serve(respond).url, episodes=1, max_completion_tokens=70, out="run")
    assert {record["usage"]["output_tokens"] for record in logged("run")} == {70}
