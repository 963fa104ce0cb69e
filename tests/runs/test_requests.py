"""What is sent, to whom, at what cost, and that keys go nowhere else."""

import json
import time
from base64 import b64encode
from pathlib import Path

import pytest

from showdown import InputError, RunStopped, games, run
from showdown._models.endpoints import find_endpoint
from support.cli import logged, scores, showdown, showdown_json
from support.models import always_4x, holdem_reply, served, whimsical
from support.server import Response, anthropic_message, completion, error, in_turn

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
        *(*ONE_SPOT, "-m", "m", "--base-url", server.url, "--temperature", 0, "--max-tokens", 90),
        *("--max-completion-tokens", 80, "--reasoning-effort", "low", "--structured-output"),
        *("--extra-body", '{"top_k": 5}', "--no-system-role"),
    )
    [request] = server.requests
    config = json.loads(Path("run/run.json").read_text())["config"]
    sent = {
        "temperature": 0,
        "max_tokens": 90,
        "max_completion_tokens": 80,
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
    assert endpoint.url("chat") == f"{url}/chat/completions"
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
    "header": lambda url: ["--base-url", url, "--extra-headers", json.dumps({"X-A": f"Key {KEY}"})],
    "header's variable": lambda url: ["--base-url", url, "--extra-headers", '{"A": "${MY_KEY}"}'],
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


@pytest.mark.parametrize(
    "arguments",
    [
        ("-m", "openai:m", "--api-key-var", KEY, "--dry-run"),
        ("-m", "openai:m", "--api-key-var", KEY, "--export", "requests.jsonl"),
        ("-m", "bot:random", "--api-key-var", KEY),
        ("-m", "bot:random", "-m", "bot:counter", "--api-key-var", KEY),
        (
            *("-m", "m", "-a", '{"seats": 2, "table": ["rival"]}', "--export", "requests.jsonl"),
            *("--seats", json.dumps({"rival": {"api_key_var": KEY}})),
        ),
    ],
    ids=["dry run", "export", "bot", "several", "seat"],
)
def test_a_key_pasted_in_place_of_its_variable_is_not_stored_or_repeated(arguments):
    assert KEY not in showdown("run", "count", *arguments, expect=2).stderr
    assert list(Path().iterdir()) == []


SLASHED = "sk-ab/cd+ef/0123456789"


@pytest.mark.parametrize("echo", [SLASHED, SLASHED.replace("/", "\\/")])
@pytest.mark.parametrize("place", ["variable", "query"])
def test_a_key_is_hidden_however_a_server_spells_it(serve, monkeypatch, place, echo):
    monkeypatch.setenv("MY_KEY", SLASHED)
    url = serve(in_turn(Response(f'{{"refused": "{echo}"}}', 401))).url
    given = (
        PLACES_FOR_A_KEY["variable"](url)
        if place == "variable"
        else ["--base-url", f"{url}?k={SLASHED}"]
    )
    errors = showdown(*ONE_SPOT, "-m", "m", *given, expect=1).stderr
    assert ("[hidden]" in errors, "0123456789" in errors) == (True, False)


def test_a_key_in_a_batchs_results_is_hidden(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    command = ("run", "holdem", "-n", 1, "-m", "openai:m", "--out", "run")
    showdown(*command, "--export", "requests.jsonl")
    answers = [error(401, f"Incorrect API key: {KEY}"), completion(holdem_reply("check", KEY))]
    rows = [
        {"custom_id": row["custom_id"], "response": {"status_code": a.status, "body": a.body}}
        for row, a in zip(logged(".", "requests.jsonl"), answers, strict=False)
    ]
    Path("results.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "Incorrect API key: [hidden]" in showdown(*command, "--replies", "results.jsonl").stderr
    assert logged("run")[0]["fields"]["rationale"] == "[hidden]"


def test_a_suites_keys_go_only_to_the_server_that_they_were_given_for(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    home, away = (serve(served(always_4x)) for _ in range(2))
    Path("suite.toml").write_text(f"""
        game = "holdem"
        options = {{ spots = ["AhKd"] }}
        base_url = "{home.url}"
        api_key_var = "MY_KEY"
        extra_headers = {{ X-Key = "{KEY}" }}
        extra_body = {{ api_key = "{KEY}", top_k = 5 }}
        models = ["a", {{ model = "b", base_url = "{away.url}" }}]
    """)
    showdown("suite", "suite.toml")
    assert str(home.requests).count(KEY) == 3
    assert (KEY in str(away.requests), away.requests[0].body["top_k"]) == (False, 5)


def test_one_key_is_not_sent_to_several_providers(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = serve(served(always_4x))
    several = ("run", "holdem", "-m", "openai:a", "-m", "local", "--base-url", server.url)
    assert "is for one server" in showdown(*several, expect=2).stderr
    Path("suite.toml").write_text(
        'game = "holdem"\napi_key_var = "OPENAI_API_KEY"\nmodels = ["openai:a", "gemini:b"]'
    )
    assert "is for one server" in showdown("suite", "suite.toml", "--dry-run", expect=2).stderr
    assert server.requests == []


@pytest.mark.parametrize(
    ("shared", "other", "is_refused"),
    [
        ('base_url = "http://127.0.0.1:9/v1"', '"openai:b"', True),
        ('extra_headers = { X-Key = "secret" }', '"openai:b"', True),
        ('base_url = "http://127.0.0.1:9/v1"', '{ model = "openai:b", api_key_var = "B" }', False),
        ('api_key_var = "B"', '"openai:b"', False),
    ],
)
def test_a_model_with_its_own_key_still_takes_the_files_server(shared, other, is_refused):
    first = '{ model = "gemini:a", api_key_var = "A" }'
    Path("suite.toml").write_text(f'game = "holdem"\n{shared}\nmodels = [{first}, {other}]')
    done = showdown("suite", "suite.toml", "--dry-run", expect=2 * is_refused)
    assert ("is for one server" in done.stderr) == is_refused


def test_a_conditions_key_is_not_sent_to_several_servers():
    Path("suite.toml").write_text("""
        game = "holdem"
        models = [
          { model = "a", base_url = "http://127.0.0.1:8/v1" },
          { model = "b", base_url = "http://127.0.0.1:9/v1" },
        ]
        conditions = { plain = {}, keyed = { api_key_var = "MY_KEY" } }
    """)
    done = showdown("suite", "suite.toml", "--dry-run", expect=2)
    assert "under 'keyed' is for one server" in done.stderr


def ask_once(url, model="m", **settings):
    return run("holdem", model, base_url=url, options={"spots": ["AhKd"]}, **settings)


def test_extra_headers_are_sent_and_leave_the_run_the_same(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server, headers = serve(served(always_4x)), {"authorization": "Key ${MY_KEY}", "X-Team": "7"}
    with pytest.raises(InputError, match="MY_KEY, which is not set"):
        ask_once(server.url, extra_headers=headers)
    with pytest.raises(InputError, match="ASCII values"):
        ask_once(server.url, extra_headers={"X-Team": "a\r\nb: c"})
    monkeypatch.setenv("MY_KEY", "abc")
    summary = ask_once(server.url, "openai:m", extra_headers=headers)
    assert ask_once(server.url, "openai:m", requests_per_minute=9).folder == summary.folder
    [request] = server.requests
    sent = {(name.lower(), value) for name, value in request.headers.items()}
    assert {("authorization", "Key abc"), ("x-team", "7")} <= sent
    assert KEY not in str(sent)


def test_requests_and_their_retries_keep_under_a_limit_a_minute(serve):
    arrivals, answer = [], in_turn(error(503, Retry_After=0.001), holdem_reply("raise_4x"))
    server = serve(lambda request: arrivals.append(time.monotonic()) or answer(request))
    started, spots = time.monotonic(), {"spots": ["AhKd"] * 4}
    run("holdem", "m", base_url=server.url, options=spots, requests_per_minute=300)
    assert len(arrivals) == 5
    assert all(arrival - started >= 0.2 * n for n, arrival in enumerate(arrivals))


@pytest.mark.parametrize(
    ("model", "refusal", "requests"),
    [
        ("claude-x", None, 2),
        ("m", error(400, "For 'string' type, property 'maxLength' is not supported"), 3),
        ("m", error(400, "Failed to initialize samplers: failed to parse grammar"), 3),
        ("m", error(500, "Failed to parse grammar"), 3),
    ],
)
def test_schema_limits_that_a_server_refuses_are_left_to_our_reader(
    serve, model, refusal, requests
):
    def respond(request):
        if "maxLength" in json.dumps(request.body["response_format"]):
            return refusal
        return json.dumps({"action_type": "raise_4x", "table_message": "Hi", "rationale": ""})

    server = serve(respond)
    settings = {"structured_output": True, "concurrency": 1, "max_retries": 0}
    summary = run("holdem", model, base_url=server.url, options={"spots": ["AhKd"] * 2}, **settings)
    assert (len(server.requests), summary.faults) == (requests, {"too_long:table_message": 2})


def test_a_password_in_the_url_is_sent_as_utf_8(serve):
    server = serve(served(always_4x))
    ask_once(server.url.replace("//", "//me%40lab:пароль%3A€@"))
    expected = b64encode("me@lab:пароль:€".encode()).decode()
    assert server.requests[0].headers["Authorization"] == f"Basic {expected}"
    with pytest.raises(InputError, match=r"user name .* colon"):
        ask_once(server.url.replace("//", "//a%3Ab:c@"))


@pytest.mark.parametrize("variable", ["ALL_PROXY", "http_proxy"])
def test_a_proxy_is_used_or_its_fault_is_named(serve, monkeypatch, variable):
    server, proxy = serve(served(always_4x)), serve(served(always_4x))
    address = f"127.0.0.1:{proxy.server_port}"
    monkeypatch.setenv(variable, f"socks5://{address}")
    with pytest.raises(InputError, match=f"{variable.upper()} names a socks5 proxy"):
        ask_once(server.url)
    monkeypatch.setenv(variable, address)
    ask_once(server.url, out="through")
    assert [request.path for request in proxy.requests] == [f"{server.url}/chat/completions"]
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    ask_once(server.url, out="around")
    assert (len(proxy.requests), len(server.requests)) == (1, 1)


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


@pytest.mark.parametrize(
    "cached", [{"prompt_tokens_details": {"cached_tokens": 800}}, {"prompt_cache_hit_tokens": 800}]
)
def test_cached_input_has_its_own_price(serve, cached):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, **cached}
    url = serve(in_turn(completion(holdem_reply("raise_4x"), usage=usage))).url
    prices = {"input_price": 2000, "output_price": 10_000}
    assert ask_once(url, **prices).usage.cost == pytest.approx(2 + 0.5)
    total = ask_once(url, **prices, cached_input_price=500).usage
    assert (total.cached_input_tokens, total.cost) == (800, pytest.approx(0.4 + 0.4 + 0.5))
    assert ask_once(url).usage == total


def test_writing_to_a_cache_costs_more(serve):
    usage = {"input_tokens": 200, "cache_creation_input_tokens": 800, "output_tokens": 50}
    url = serve(
        in_turn(Response(anthropic_message(holdem_reply("check")).body | {"usage": usage}))
    ).url
    prices = {"api": "messages", "input_price": 1000, "output_price": 0}
    assert ask_once(url, **prices).usage.cost == pytest.approx(0.2 + 1.25 * 0.8)
    assert ask_once(url, **prices, cache_write_price=2000).usage.cost == pytest.approx(0.2 + 1.6)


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
