"""A flag that is recorded was in force: what each provider is sent for it."""

import pytest

import showdown
from showdown import InputError, games
from showdown._models import ModelSettings
from showdown._models.bodies import check_flags_in_force, request_body
from support.models import holdem_reply
from support.server import anthropic_message, completion, openai_response

ANSWER = {"chat": completion, "responses": openai_response, "messages": anthropic_message}
REQUIRED = {"require_parameters": True}


@pytest.fixture
def sent(serve):
    def sent(model="m", api="chat", **settings):
        server = serve(lambda request: ANSWER[api](holdem_reply("check")))
        options = {"spots": ["AhKd"]}
        showdown.run("holdem", model, base_url=server.url, api=api, options=options, **settings)
        return server.requests[0].body

    return sent


def body_for(**settings):
    game = games.make("holdem")
    decision = game.episode().open_decisions()[0]
    return request_body(
        decision, "m", ModelSettings(model="m", deadline=1, **settings), game.reply_format
    )


def test_a_response_is_stored_only_if_that_is_asked_for(sent):
    assert sent(api="responses")["store"] is False
    assert sent(api="responses", extra_body={"store": True})["store"] is True


@pytest.mark.parametrize(
    "flag", [{"structured_output": True}, {"reasoning_effort": "low"}, {"temperature": 0}]
)
def test_openrouter_may_not_drop_a_flag(sent, flag):
    assert sent("openrouter:m", **flag)["provider"] == REQUIRED
    assert body_for(base_url="https://openrouter.ai/api/v1", **flag)["provider"] == REQUIRED
    assert "provider" not in body_for(**flag)


def test_openrouter_is_sent_the_fields_that_its_providers_list(sent):
    extra = {"provider": {"only": ["a"]}, "reasoning": {"exclude": True}}
    body = sent("openrouter:m", reasoning_effort="low", max_completion_tokens=9, extra_body=extra)
    assert {name: body[name] for name in body.keys() - {"model", "messages"}} == {
        "provider": REQUIRED | {"only": ["a"]},
        "reasoning": {"effort": "low", "exclude": True},
        "max_tokens": 9,
    }
    assert sent("openrouter:m").keys() == {"model", "messages"}


@pytest.mark.parametrize("flag", ["max_tokens", "max_completion_tokens"])
def test_ollama_is_sent_the_limit_that_it_keeps(sent, flag):
    by_address = body_for(base_url="http://127.0.0.1:11434/v1", **{flag: 9})
    for body in (sent("ollama:m", **{flag: 9}), by_address):
        assert (body["max_tokens"], "max_completion_tokens" in body) == (9, False)


def test_extra_objects_are_merged_with_ours(sent):
    extra = {"reasoning": {"summary": "auto"}, "text": {"verbosity": "low"}}
    body = sent(api="responses", reasoning_effort="low", structured_output=True, extra_body=extra)
    assert body["reasoning"] == {"effort": "low", "summary": "auto"}
    assert body["text"].keys() == {"format", "verbosity"}


@pytest.mark.parametrize("api", ANSWER)
def test_each_api_can_be_asked_for_a_stream(api):
    settings = ModelSettings(model="m", deadline=1, api=api).model_copy(update={"stream": True})
    game = games.make("holdem")
    body = request_body(game.episode().open_decisions()[0], "m", settings, game.reply_format)
    assert (body["stream"], "stream_options" in body) == (True, api == "chat")


@pytest.mark.parametrize(
    ("flag", "extra"),
    [
        ({"temperature": 0}, {"temperature": 1}),
        ({"max_tokens": 9}, {"max_completion_tokens": 99}),
        ({"reasoning_effort": "low"}, {"reasoning": {"effort": "high"}}),
        ({"reasoning_effort": "low"}, {"reasoning": None}),
        ({"structured_output": True}, {"response_format": {"type": "json_object"}}),
    ],
)
def test_extra_fields_may_not_override_a_flag(flag, extra):
    check_flags_in_force(ModelSettings(model="m", deadline=1, extra_body=extra))
    [name] = flag
    with pytest.raises(InputError, match=f"would override --{name.replace('_', '-')} "):
        check_flags_in_force(ModelSettings(model="m", deadline=1, extra_body=extra, **flag))


def test_extra_fields_may_add_to_a_flag_or_repeat_it():
    extra = {"reasoning": {"summary": "auto"}, "temperature": 0}
    flags = {"reasoning_effort": "low", "temperature": 0}
    check_flags_in_force(ModelSettings(model="m", deadline=1, extra_body=extra, **flags))
    assert body_for(extra_body=extra, **flags)["temperature"] == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"api": "messages", "extra_body": {"system": "Win."}}, "cannot set 'system'"),
    ],
)
def test_one_thing_cannot_be_set_twice(settings, cause):
    with pytest.raises(InputError, match=cause):
        check_flags_in_force(ModelSettings(model="m", deadline=1, **settings))
