"""The real harness against a real server, held against `showdown run`."""

import json

import pytest
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager

import showdown
from showdown.integrations.lm_eval import INCLUDE_PATH
from support.models import served, whimsical
from support.pages import ROOT, run_page
from support.server import Response, completion


@pytest.fixture(autouse=True)
def _the_harness_keeps_its_files_here(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))


def sloppy(messages):
    reply = whimsical(messages)
    return ("I pass on that.", f"So:\n\n{reply}", reply, reply)[len(messages[-1]["content"]) % 4]


@pytest.mark.parametrize(
    ("game", "options"), [("holdem", {"hints": False}), ("count", {"winners": 5, "losers": 5})]
)
def test_the_harness_sends_a_runs_requests_and_gets_its_score(game, options, serve):
    server, same = serve(served(sloppy)), {"episodes": 40, "seed": 3, "options": options}
    metadata = {"showdown": {"game": game, **same}}
    theirs = simple_evaluate(
        model="local-chat-completions",
        model_args={"model": "m", "base_url": f"{server.url}/chat/completions"},
        tasks=["showdown"],
        task_manager=TaskManager(
            include_path=INCLUDE_PATH, include_defaults=False, metadata=metadata
        ),
        apply_chat_template=True,
    )["results"]["showdown"]

    asked = []
    ours = showdown.run(game, lambda m: asked.append(m) or sloppy(m), exam=True, **same)
    assert sorted(str(r.messages) for r in server.requests) == sorted(map(str, asked))
    assert not any(request.body.get("stop") for request in server.requests)
    interval = [theirs[f"ev_loss{end},none"] for end in ("", "_low", "_high")]
    assert interval == pytest.approx([ours.ev_loss.mean, ours.ev_loss.low, ours.ev_loss.high])
    assert theirs["format_rate,none"] == pytest.approx(ours.format_rate)
    assert theirs["fallback_rate,none"] == pytest.approx(sum(ours.fallbacks.values()) / 40)


def evaluate(model, url, model_args=None, **arguments):
    model_args = {"model": "m", "base_url": url, **(model_args or {})}
    metadata = model_args | {"showdown": {"episodes": 4}}  # as the command line mixes them
    return simple_evaluate(
        model=model,
        model_args=model_args,
        tasks=["showdown"],
        task_manager=TaskManager(
            include_path=INCLUDE_PATH, include_defaults=False, metadata=metadata
        ),
        apply_chat_template="chat" in model,
        bootstrap_iters=0,
        **arguments,
    )["results"]["showdown"]


@pytest.fixture
def completions(serve):
    """A server of plain completions with vLLM's tokenizer routes. A token is one character."""

    def respond(request):
        if request.path == "/tokenize":
            return Response({"tokens": [*map(ord, request.body["prompt"])]})
        server.asked.append(request.body)
        return Response({"choices": [{"index": 0, "text": json.dumps({"action": "check"})}]})

    server = serve(respond)
    server.asked = []

    class WithTokenizerInfo(server.RequestHandlerClass):
        def do_GET(self):
            body = b'{"eos_token": "~"}'
            self._send_head(Response(body), {"Content-Length": len(body)})
            self.wfile.write(body)

    server.RequestHandlerClass = WithTokenizerInfo
    return server


@pytest.mark.parametrize(
    ("model_args", "gen_kwargs", "cause"),
    [
        ({}, None, "keeps only 2,047 .* max_length=N"),
        ({}, {"max_gen_toks": 2047}, "max_length=N"),
        ({"max_length": 9000}, {"max_gen_toks": 8000}, "needs 8,000.* max_gen_toks="),
        ({"max_length": 9000}, {"max_tokens": 8000}, "needs 8,000"),
        ({"max_length": 9000, "max_gen_toks": 8000}, None, "needs 8,000"),
        ({"tokenized_requests": False}, None, "needs a limit"),
    ],
)
def test_what_would_be_cut_is_refused_before_any_question(
    model_args, gen_kwargs, cause, completions
):
    with pytest.raises(showdown.InputError, match=cause):
        evaluate(
            "local-completions", f"{completions.url}/completions", model_args, gen_kwargs=gen_kwargs
        )
    assert not completions.asked


@pytest.mark.parametrize(("limit", "cache"), [(None, None), (None, "cache"), (300, None)])
def test_the_whole_prompt_is_sent_and_the_reply_gets_the_rest(limit, cache, completions):
    url, gen_kwargs = f"{completions.url}/completions", limit and {"max_gen_toks": limit}
    evaluate("local-completions", url, {"max_length": 9000}, gen_kwargs=gen_kwargs, use_cache=cache)
    prompts = ["".join(map(chr, body["prompt"][0])) for body in completions.asked]
    assert len(prompts) == 4
    assert all(prompt.startswith(showdown.games.make("holdem").system_prompt) for prompt in prompts)
    [sent] = {body["max_tokens"] for body in completions.asked}
    rest = 9000 - max(map(len, prompts))
    assert sent == limit if limit else rest - 10 < sent < rest


@pytest.mark.parametrize(
    ("gen_kwargs", "sent"), [(None, None), ({"max_gen_toks": 50}, 50), ({"max_tokens": 60}, 60)]
)
def test_a_chat_server_gets_only_the_users_limit(gen_kwargs, sent, serve):
    server = serve(served(whimsical))
    evaluate("local-chat-completions", f"{server.url}/chat/completions", gen_kwargs=gen_kwargs)
    assert {request.body["max_tokens"] for request in server.requests} == {sent}
    assert not any("max_gen_toks" in request.body for request in server.requests)


def test_replies_that_are_mostly_empty_get_no_score(serve):
    server = serve(lambda _: completion(None, reasoning_content='{"action": "check"}'))
    with pytest.raises(showdown.InputError, match="4 of 4 replies were empty"):
        evaluate("local-chat-completions", f"{server.url}/chat/completions")


def test_the_manuals_examples_run(tmp_path):
    run_page(ROOT / "docs/frameworks/lm-eval.md", tmp_path)
