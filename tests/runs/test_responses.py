"""Each provider's way to answer, whole, streamed or in a batch: what is read from it."""

import json

import pytest

import showdown
from showdown import InputError
from showdown._models import read_result
from showdown._models.failures import RequestFailed
from showdown._models.responses import ReplyParts, read_response
from showdown.games import Reply, Usage
from support.cli import logged
from support.models import holdem_reply
from support.server import USAGE, Response, anthropic_message, completion, openai_response

RAISE, CHECK = holdem_reply("raise_4x"), holdem_reply("check")
SPOT = {"spots": ["AhKd"]}


@pytest.fixture
def ask(serve):
    def ask(answer, api="chat"):
        server = serve(lambda request: answer)
        summary = showdown.run("holdem", "m", base_url=server.url, api=api, options=SPOT)
        assert len(server.requests) == 1
        return logged(summary.folder)[0]

    return ask


def message(text, phase):
    return openai_response(text).body["output"][1] | {"phase": phase}


def with_output(*output):
    return Response(openai_response("").body | {"output": list(output)})


def without_message(reason):
    return Response({"choices": [{"index": 0, "finish_reason": reason}], "usage": USAGE})


def test_only_the_final_answer_counts(ask):
    answer = with_output(message(CHECK, "commentary"), message(RAISE, "final_answer"))
    record = ask(answer, "responses")
    assert (record["action"], record["faults"], record["reasoning"]) == ("raise_4x", [], CHECK)


ENDINGS = {
    "commentary alone": ("responses", with_output(message(RAISE, "commentary")), "empty"),
    "filter with a detail": (
        "chat",
        without_message("content_filter: PROHIBITED_CONTENT"),
        "refusal",
    ),
    "filter in Gemini's words": ("chat", completion(RAISE, finish_reason="SAFETY"), "refusal"),
    "limit in Gemini's words": ("chat", without_message("MAX_TOKENS"), "truncated"),
    "broken tool call": (
        "chat",
        without_message("function_call_filter: MALFORMED_FUNCTION_CALL"),
        "empty",
    ),
    "schema not kept": (
        "messages",
        anthropic_message(RAISE, stop_reason="schema_enforcement_failed"),
        "malformed",
    ),
    "Anthropic's time limit": (
        "messages",
        anthropic_message(f"Maybe {RAISE}", stop_reason="server_timeout"),
        "truncated",
    ),
    "OpenAI's time limit": (
        "responses",
        openai_response("", incomplete="reasoning_deadline_exceeded"),
        "truncated",
    ),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_each_way_to_end_has_its_fallback_and_its_tokens_are_counted(ask, name):
    api, answer, fallback = ENDINGS[name]
    record = ask(answer, api)
    assert (record["fallback"], record["usage"]["output_tokens"]) == (fallback, 50)


READ, WRITTEN = {"cached_input_tokens": 600}, {"cache_write_tokens": 300}
THOUGHT, OUT = {"reasoning_tokens": 20}, {"output_tokens": 50}
COUNTS = {
    "Moonshot": (USAGE | {"cached_tokens": 600}, READ),
    "SGLang": (USAGE | {"reasoning_tokens": 20}, THOUGHT),
    "OpenAI's chat": (
        USAGE | {"prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}},
        READ | WRITTEN,
    ),
    "OpenAI's responses": (
        OUT | {"input_tokens": 1000, "input_tokens_details": {"cache_write_tokens": 300}},
        WRITTEN,
    ),
    "Anthropic": (
        {
            **{"input_tokens": 100, "output_tokens": 50},
            **{"cache_read_input_tokens": 600, "cache_creation_input_tokens": 300},
            "output_tokens_details": {"thinking_tokens": 20},
        },
        READ | WRITTEN | THOUGHT,
    ),
    "Anthropic behind a gateway": (USAGE | {"cache_creation_input_tokens": 300}, WRITTEN),
    "more cached than sent": (
        USAGE | {"cached_tokens": 600, "cache_creation_input_tokens": 900},
        READ | {"cache_write_tokens": 400},
    ),
}


@pytest.mark.parametrize("name", COUNTS)
def test_tokens_are_counted_wherever_a_provider_puts_them(ask, name):
    usage, expected = COUNTS[name]
    record = ask(completion(RAISE, usage=usage))
    assert Usage(**record["usage"]) == Usage(input_tokens=1000, output_tokens=50, **expected)


@pytest.mark.parametrize(("named", "model"), [("m-2", "m-2"), ("", None), (7, None), (None, None)])
@pytest.mark.parametrize("answer", [completion, anthropic_message, openai_response])
def test_a_reply_has_the_model_that_the_server_names(answer, named, model):
    assert read_response(json.dumps(answer(RAISE).body | {"model": named})).model == model


def gathered(events):
    parts = ReplyParts()
    for event in events:
        parts.add(json.dumps(event))
    return parts


def block(start, *deltas):
    yield {"type": "content_block_start", "content_block": start}
    yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}


def messages_stream(*blocks, stop_reason="end_turn"):
    whole = anthropic_message("").body
    begun = {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    usage = {"input_tokens": None, "output_tokens": 50}
    return [
        {"type": "message_start", "message": whole | begun},
        {"type": "ping"},
        *blocks,
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def test_a_messages_stream_gives_what_the_whole_response_does():
    events = messages_stream(
        *block(
            {"type": "thinking", "thinking": ""},
            {"type": "thinking_delta", "thinking": CHECK},
            {"type": "signature_delta", "signature": "s"},
        ),
        *block(
            {"type": "text", "text": ""},
            *({"type": "text_delta", "text": text} for text in (RAISE[:9], RAISE[9:])),
        ),
    )
    whole = read_response(json.dumps(anthropic_message(RAISE, thinking=CHECK).body))
    assert (gathered(events).reply(), whole.text) == (whole, RAISE)
    assert gathered(events[:-2]).finish_reason is None


def test_a_streamed_tool_call_is_logged_as_reasoning():
    call = block(
        {"type": "tool_use", "input": {}}, {"type": "input_json_delta", "partial_json": RAISE}
    )
    reply = gathered(messages_stream(*call, stop_reason="tool_use")).reply()
    assert (reply.text, reply.reasoning, reply.finish_reason) == (None, RAISE, "tool_calls")


@pytest.mark.parametrize("repeats_output", [True, False])
def test_a_responses_stream_gives_what_the_whole_response_does(repeats_output):
    body = with_output(message(CHECK, "commentary"), message(RAISE, "final_answer")).body
    begun = body | {"status": "in_progress", "output": [], "usage": None}
    events = [
        {"type": f"response.{step}", "response": begun} for step in ("created", "in_progress")
    ]
    for item in body["output"]:
        text = item["content"][0]["text"]
        events += [
            {"type": "response.output_item.added", "item": item | {"content": []}},
            *({"type": "response.output_text.delta", "delta": d} for d in (text[:9], text[9:])),
            {"type": "response.output_text.done", "text": text},
            {"type": "response.output_item.done", "item": item},
        ]
    assert (gathered(events).finish_reason, gathered(events).has_content) == (None, True)
    last = {
        "type": "response.completed",
        "response": body if repeats_output else body | {"output": []},
    }
    whole = read_response(json.dumps(body))
    assert (gathered([*events, last]).reply(), whole.text) == (whole, RAISE)


@pytest.mark.parametrize(
    "event",
    [
        {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
        {"type": "error", "code": "server_error", "message": "Overloaded"},
        {"type": "response.failed", "response": {"error": {"message": "Overloaded"}}},
    ],
)
def test_an_error_in_a_stream_is_the_providers_failure(event):
    with pytest.raises(RequestFailed, match="an error: Overloaded"):
        gathered([event])


def result(**row):
    return read_result(json.dumps({"custom_id": "a", **row}))[1]


@pytest.mark.parametrize("answer", [completion, anthropic_message, openai_response])
@pytest.mark.parametrize("field", ["response", "result"])
def test_a_batch_row_may_hold_the_response_directly(field, answer):
    reply = result(**{field: answer(RAISE).body})
    assert isinstance(reply, Reply)
    assert (reply.text, reply.usage.input_tokens) == (RAISE, 1000)


def test_a_batch_row_may_repeat_its_request():
    assert result(body={"model": "m"}, response={"body": completion(RAISE).body}).text == RAISE


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ({"response": {"candidates": [{"content": {"parts": [{"text": RAISE}]}}]}}, "candidates"),
        ({"response": {"status_code": 200, "body": {"generation": RAISE}}}, "generation"),
        ({"response": {"body": {"choices": [{"text": RAISE}]}}}, "plain text completion"),
        ({"response": RAISE}, "not a JSON object"),
        ({"result": {"type": "succeeded", "answer": RAISE}}, "answer"),
        ({"modelOutput": completion(RAISE).body, "error": None}, "modelOutput"),
        ({"modelOutput": completion(RAISE).body}, "modelOutput"),
    ],
)
def test_a_batch_format_that_cannot_be_read_is_refused_by_name(row, named):
    with pytest.raises(InputError, match=named):
        result(**row)


@pytest.mark.parametrize(
    "row",
    [
        {"response": None, "error": None},
        {"response": {"status_code": 500}},
        {"response": {"error": {"message": "Overloaded"}}},
        {"response": completion("", finish_reason="abort").body},
        {"result": {"type": "expired"}},
    ],
)
def test_a_batch_row_that_holds_no_reply_has_failed(row):
    assert isinstance(result(**row), RequestFailed)
