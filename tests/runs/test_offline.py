"""Playing through batch files: the same records as live, and nothing lost or taken twice."""

import json
import random
import re
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from showdown import InputError, report, run
from showdown._models import batches
from support.cli import logged, scores, showdown, showdown_json
from support.models import always_4x, holdem_reply
from support.releases import RUNS, scripted_model, with_server
from support.server import Request, anthropic_message, completion, error, openai_response

RAISE = holdem_reply("raise_4x")


def read_rows(path="requests.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_rows(rows, path="results.jsonl"):
    Path(path).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def result(row, response):
    answer = {"status_code": response.status, "request_id": "r", "body": response.body}
    return {"id": "b", "custom_id": row["custom_id"], "response": answer, "error": None}


def answered(row):
    """What the provider's batch service returns for a line, with `scripted_model` behind it."""
    body = row.get("body") or row["params"]
    system = [{"content": body["system"]}] if "system" in body else []
    messages = system + (body.get("messages") or body["input"])
    text = scripted_model(Request("", {}, body | {"messages": messages}))
    if "params" in row:
        outcome = {"type": "succeeded", "message": anthropic_message(text).body}
        return {"custom_id": row["custom_id"], "result": outcome}
    return result(row, openai_response(text) if "input" in body else completion(text))


def play_in_waves(*arguments):
    """The finished summary, and the results of each wave."""
    command, waves = ("run", *arguments, "--export", "requests.jsonl"), []
    summary = showdown_json(*command)
    while not summary["complete"]:
        files = [read_rows(path) for path in Path().glob("requests*.jsonl")]
        assert all(len({(r.get("body") or r["params"])["model"] for r in f}) == 1 for f in files)
        waves.append([answered(row) for rows in files for row in rows])
        random.Random(0).shuffle(waves[-1])
        summary = showdown_json(*command, "--replies", write_rows(waves[-1]))
    assert [path.read_text() for path in Path().glob("requests*.jsonl")] == [""]
    return summary, waves


def records(folder):
    return sorted(json.dumps(record | {"latency": None}) for record in logged(folder))


@pytest.mark.parametrize("name", ["holdem", "count", "count-table", "poker", "poker-table"])
def test_the_same_replies_give_the_same_records_and_scores_as_live(serve, name):
    server = serve(scripted_model)
    arguments = with_server(RUNS[name], server)
    offline, waves = play_in_waves(*arguments, "--out", "offline")
    assert server.requests == []
    live = showdown_json("run", *arguments, "--out", "live")
    assert records("offline") == records("live")
    assert sum(map(len, waves)) == len(server.requests)
    notes = set(offline["notes"]) - set(live["notes"])
    assert ["deadlines do not apply" in note for note in notes] == [True] * (name == "holdem")
    assert scores(offline) == scores(live) | {"notes": offline["notes"]}
    assert showdown_json("report", "offline") == offline

    everything = write_rows([row for wave in reversed(waves) for row in wave])
    showdown("run", *arguments, "--replies", everything, "--out", "at-once")
    assert records("at-once") == records("live")


@pytest.mark.parametrize(
    "model", [("anthropic:scripted",), ("openai:scripted", "--api", "responses")], ids=str
)
def test_holdem_takes_three_waves_in_each_format(model):
    chat, _ = play_in_waves("holdem", "-n", 2, "-m", "scripted")
    summary, waves = play_in_waves("holdem", "-n", 2, "-m", *model)
    assert (len(waves), summary["ev"], summary["parts"]) == (3, chat["ev"], chat["parts"])
    assert summary["usage"]["input_tokens"] == chat["usage"]["input_tokens"]


@pytest.mark.parametrize("game", ["holdem", "count"])
def test_an_exam_takes_one_wave_and_scores_as_it_does_live(serve, game):
    exam = (game, "--exam", "-n", 12, "-m", "scripted")
    offline, waves = play_in_waves(*exam)
    live = showdown_json("run", *exam, "--base-url", serve(scripted_model).url)
    assert list(map(len, waves)) == [12]
    assert scores(offline) == scores(live) | {"notes": offline["notes"]}


def as_the_sdk_reads_it(request_type, value):
    """Validation drops the fields that the type lacks, and checks its iterables only when read."""
    adapter = TypeAdapter(request_type)
    return json.loads(json.dumps(adapter.validate_python(value), default=list))


@pytest.mark.parametrize("game", ["holdem", "count", "poker", "endgame"])
@pytest.mark.parametrize("system_role", [True, False])
def test_exported_lines_fit_the_request_types_of_the_providers_sdks(game, system_role):
    from anthropic.types.messages.batch_create_params import Request as MessagesLine
    from openai.types.chat import completion_create_params as chat
    from openai.types.responses import response_create_params as responses

    def first_line(model, **settings):
        asked = {"structured_output": True, "reasoning_effort": "low", "max_tokens": 99}
        run(game, model, episodes=1, export="r.jsonl", system_role=system_role, **asked, **settings)
        rows = read_rows("r.jsonl")
        assert len({row["custom_id"] for row in rows}) == len(rows)
        assert all(re.fullmatch("[a-zA-Z0-9_-]{1,64}", row["custom_id"]) for row in rows)
        return rows[0]

    line = first_line("anthropic:claude-x")
    assert as_the_sdk_reads_it(MessagesLine, line) == line
    assert line["params"]["model"] == "claude-x"
    for url, request_type, settings in [
        ("/v1/chat/completions", chat.CompletionCreateParamsNonStreaming, {"stream": True}),
        ("/v1/responses", responses.ResponseCreateParamsNonStreaming, {"api": "responses"}),
    ]:
        line = first_line("openai:gpt-x", temperature=0.5, **settings)
        body = line.pop("body")
        assert line == {"custom_id": line["custom_id"], "method": "POST", "url": url}
        assert (as_the_sdk_reads_it(request_type, body), body["model"]) == (body, "gpt-x")


def holdem(**keywords):
    return run("holdem", **{"model": "m", "episodes": 1, "out": "run"} | keywords)


@pytest.fixture
def exported():
    assert not holdem(export="requests.jsonl").complete
    return read_rows()


def test_failed_and_missing_rows_stay_open_and_can_be_finished_live(exported, serve, caplog):
    failures = [
        {"response": {"status_code": 500, "body": error(500, "Overloaded").body}, "error": None},
        {"response": None, "error": {"code": "batch_expired", "message": "Too late"}},
        {"response": {"status_code": 400, "body": None}, "error": {"error": {"message": "Long"}}},
        {"response": {"status_code": 200, "body": completion("", finish_reason="abort").body}},
        {"result": {"type": "expired"}},
        {"result": {"type": "errored", "error": {"type": "error", "error": {"message": "No"}}}},
    ]
    failed = [{"custom_id": exported[n]["custom_id"], **row} for n, row in enumerate(failures)]
    filtered = result(exported[6], error(400, "Filtered", "content_filter"))
    good = [result(row, completion(RAISE)) for row in exported[10:]]
    files = [write_rows(good), write_rows([*failed, filtered], "errors.jsonl")]
    summary = holdem(replies=files, export="requests.jsonl")
    assert (summary.decisions, summary.fallbacks, summary.complete) == (21, {"refusal": 1}, False)
    assert re.search(r"6 requests failed.*Overloaded", caplog.text)
    again = read_rows()
    assert again[:6] + again[7:] == exported[:6] + exported[7:10]  # and the refused hand's flop

    server = serve(lambda request: RAISE if "raise_4x" in request.prompt else "")
    assert holdem(base_url=server.url).complete
    assert len(server.requests) == len(logged("run")) - 21


def test_a_file_given_twice_changes_nothing(exported):
    checks = [result(row, completion(holdem_reply("check"))) for row in exported]
    summary = holdem(replies=write_rows(checks + checks))
    log = Path("run/decisions.jsonl").read_bytes()
    assert holdem(replies="results.jsonl") == summary
    assert holdem(replies=write_rows(result(r, completion(RAISE)) for r in exported)) == summary
    assert (summary.decisions, Path("run/decisions.jsonl").read_bytes()) == (30, log)


def test_a_file_saved_on_windows_is_read(exported):
    lines = [json.dumps(result(row, completion(RAISE))) for row in exported]
    Path("results.jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    assert holdem(replies="results.jsonl").complete


@pytest.mark.parametrize("other", [{"model": "n"}, {"seed": 1}, {"temperature": 1}])
def test_a_row_of_another_run_is_refused_by_name_and_nothing_is_taken(exported, other):
    holdem(export="other.jsonl", out="other", **other)
    stranger = read_rows("other.jsonl")[0]
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    with pytest.raises(InputError, match=f"line 31: '{stranger['custom_id']}' belongs to another"):
        holdem(replies=write_rows(map(answered, [*exported, stranger])))
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_a_mistake_is_named(exported):
    write_rows(map(answered, exported))
    Path("cut.jsonl").write_text(Path("results.jsonl").read_text()[:-9])
    holdem(episodes=2, export="longer.jsonl")
    longer = write_rows(map(answered, read_rows("longer.jsonl")), "longer.jsonl")
    for keywords, message in [
        ({"replies": "requests.jsonl"}, "line 1: this is a request"),
        ({"replies": "cut.jsonl"}, "line 30: this is not a batch's result"),
        ({"replies": "absent.jsonl"}, "cannot read absent.jsonl"),
        ({"replies": longer}, "Give the same -n"),
        ({"replies": "results.jsonl", "export": "./results.jsonl"}, "would overwrite"),
        ({"export": "run/decisions.jsonl"}, "would overwrite"),
        ({"export": "r.jsonl", "model": "bot:random"}, "play live"),
        ({"export": "r.jsonl", "model": always_4x}, "play live"),
        ({"export": "r.jsonl", "input_price": 1, "output_price": 1, "max_cost": 1}, "--max-cost"),
    ]:
        with pytest.raises(InputError, match=message):
            holdem(**keywords)
    assert report("run").decisions == 0


@pytest.mark.parametrize("limit", [batches.FileLimit(8, 10**9), batches.FileLimit(99, 30_000)])
def test_a_wave_past_a_providers_limit_is_split_into_files(exported, monkeypatch, limit):
    monkeypatch.setattr(batches, "OPENAI_LIMIT", limit)
    done = showdown("run", "holdem", "-m", "m", "-n", 1, "--export", "requests.jsonl")
    files = [Path(name) for name in re.findall(r"to (requests.*jsonl)", done.stderr)]
    assert files[:2] == [Path("requests.jsonl"), Path("requests.part2.jsonl")]
    assert [row for file in files for row in read_rows(file)] == exported
    assert all(
        len(read_rows(f)) <= limit.requests and f.stat().st_size <= limit.bytes for f in files
    )
