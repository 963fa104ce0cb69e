"""What is sent, to whom, at what cost, and that keys go nowhere else."""

import json
from pathlib import Path

import pytest

from showdown import InputError, RunStopped, games, run
from showdown._players.endpoints import find_endpoint
from support.cli import logged, scores, showdown, showdown_json
from support.models import always_4x, holdem_reply, served, whimsical
from support.server import completion, error

KEY = "sk-s3cr3t-0123456789abcdef"
ONE_SPOT = ("run", "holdem", "-a", '{"spots": ["AhKd"]}', "--out", "run")


def test_by_default_only_the_model_and_two_messages_are_sent(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve(served(always_4x))
    showdown(*ONE_SPOT, "-m", "org/llama:8b", "--base-url", server.url)
    [request] = server.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "org/llama:8b")
    assert request.body.keys() == {"model", "messages"}
    assert [message["role"] for message in request.messages] == ["system", "user"]
    assert "Authorization" not in request.headers


def test_each_option_is_sent_and_recorded(serve):
    server = serve(served(always_4x))
    showdown(
        *(*ONE_SPOT, "-m", "m", "--base-url", server.url, "--temperature", 0, "--max-tokens", 9),
        *("--max-completion-tokens", 8, "--reasoning-effort", "low", "--structured-output"),
        *("--extra-body", '{"top_k": 5}', "--no-system-role"),
    )
    [request] = server.requests
    config = json.loads(Path("run/run.json").read_text())["config"]
    sent = {
        "temperature": 0,
        "max_tokens": 9,
        "max_completion_tokens": 8,
        "reasoning_effort": "low",
    }
    assert (sent | {"top_k": 5}).items() <= request.body.items()
    recorded = {"structured_output": True, "system_role": False, "extra_body": {"top_k": 5}}
    assert (sent | recorded).items() <= config.items()
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action_type"]["enum"] == ["raise_4x", "raise_3x", "check"]
    [message] = request.messages
    assert message["role"] == "user"
    assert message["content"].startswith(games.make("holdem").system_prompt)


@pytest.mark.parametrize(
    ("prefix", "url", "variable"),
    [
        ("openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
        ("gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
        ("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        ("ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY"),
    ],
)
def test_a_prefix_picks_its_providers_endpoint_and_key(serve, monkeypatch, prefix, url, variable):
    endpoint = find_endpoint(f"{prefix}:org/name:free")
    assert endpoint.chat_url == f"{url}/chat/completions"
    if prefix != "ollama":
        with pytest.raises(InputError, match=f"set {variable}"):
            endpoint.key()
    monkeypatch.setenv(variable, f"{KEY}\n")
    server = serve(served(always_4x))
    run("holdem", f"{prefix}:org/name:free", base_url=server.url, options={"spots": ["AhKd"]})
    [request] = server.requests
    assert request.body["model"] == "org/name:free"
    assert request.headers["Authorization"] == f"Bearer {KEY}"


PLACES_FOR_A_KEY = {
    "variable": lambda url: ["--base-url", url, "--api-key-var", "MY_KEY"],
    "password": lambda url: ["--base-url", url.replace("//", f"//user:{KEY}@")],
    "query": lambda url: ["--base-url", f"{url}?key={KEY}"],
    "path": lambda url: ["--base-url", url.replace("/v1", f"/{KEY}/v1")],
    "body": lambda url: ["--base-url", url, "--extra-body", json.dumps({"a": {"api_key": KEY}})],
}


@pytest.mark.parametrize("place", PLACES_FOR_A_KEY)
def test_a_key_reaches_no_file_and_no_message(serve, monkeypatch, place):
    monkeypatch.setenv("MY_KEY", KEY)
    busy = error(503, f"busy with {KEY}", Retry_After=0.01)
    answers = iter([busy, busy, holdem_reply("check", KEY), error(401, f"bad key {KEY}")])
    server = serve(lambda request: next(answers))
    arguments = (
        "run",
        "holdem",
        "-m",
        "m",
        "--concurrency",
        1,
        *PLACES_FOR_A_KEY[place](server.url),
    )
    done = showdown(*arguments, expect=1)
    assert "bad key [hidden]" in done.stderr
    [folder] = Path("runs").iterdir()
    assert len(logged(folder)) == 1
    written = [path.read_text() for path in folder.iterdir()]
    assert KEY not in "".join([done.stdout, done.stderr, str(folder), *written])


def test_a_key_pasted_in_place_of_its_variable_is_not_repeated():
    done = showdown("run", "holdem", "-m", "openai:m", "--api-key-var", KEY, "--dry-run", expect=2)
    assert KEY not in done.stderr


def test_tokens_and_cost_are_totalled(serve):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 50,
        "completion_tokens_details": {"reasoning_tokens": 30},
    }
    server = serve(lambda request: completion(holdem_reply("raise_4x"), usage=usage))
    total = run(
        "holdem", "m", base_url=server.url, episodes=1, input_price=2, output_price=10
    ).usage
    assert (total.input_tokens, total.output_tokens, total.reasoning_tokens) == (30_000, 1500, 900)
    assert total.cost == pytest.approx(0.06 + 0.015)


def test_a_spending_cap_stops_within_one_request_and_a_higher_one_resumes(serve):
    server = serve(served(whimsical))
    arguments = ("run", "holdem", "-n", 2, "-m", "m", "--base-url", server.url, "--concurrency", 32)
    priced = (*arguments, "--input-price", 1000, "--output-price", 0)
    stopped = showdown_json(*priced, "--max-cost", 20.5, expect=1)
    assert (stopped["complete"], stopped["usage"]["cost"], len(server.requests)) == (False, 21, 21)
    showdown(*priced, "--max-cost", 20.5, expect=1)
    assert len(server.requests) == 21
    resumed = showdown_json(*priced, "--max-cost", 1000)
    assert len(server.requests) == resumed["decisions"]
    assert scores(resumed) == scores(showdown_json(*priced, "--out", "unbroken"))


def test_a_cap_that_cannot_be_kept_stops_the_run(serve):
    server = serve(lambda request: completion(holdem_reply("check"), usage=None))
    with pytest.raises(RunStopped, match="without token counts"):
        run("holdem", "m", base_url=server.url, input_price=1, output_price=1, max_cost=5)
    assert len(server.requests) == 1


def test_a_dry_run_shows_the_first_request_and_the_calls_and_does_nothing(serve):
    server = serve(served(always_4x))
    arguments = ("run", "holdem", "-n", 4, "-m", "m", "--base-url", server.url, "--concurrency", 1)
    trial = showdown_json(*arguments, "--dry-run")
    assert "Expect about" in showdown(*arguments, "--dry-run").stdout
    assert (server.requests, Path("runs").exists()) == ([], False)
    assert (trial["fewest_calls"], trial["most_calls"]) == (120, 360)
    assert trial["expected_calls"] == run("holdem", "bot:optimal", episodes=4).decisions
    assert showdown_json(*arguments)["folder"] == trial["folder"]
    assert server.requests[0].messages == trial["messages"]
