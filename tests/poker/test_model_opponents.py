import json
import re
from itertools import count

import pytest

import showdown
from showdown import games
from support.cli import logged, scores
from support.models import served, whimsical
from support.server import error

CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def against(*models, **options):
    return {"opponent_mode": "llm", "opponent_models": list(models), **options}


def run(*models, **settings):
    return showdown.run("poker", "bot:raise", episodes=4, options=against(*models), **settings)


@pytest.fixture(autouse=True)
def llm_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_USER_PATH", str(tmp_path))
    return tmp_path


@pytest.fixture
def llm_server(llm_folder, serve):
    """A server that `llm` knows as the model table-mate, with the alias pal and a stored key."""
    server = serve(served(whimsical))
    model = {"model_id": "table-mate", "model_name": "m", "api_base": server.url}
    files = {
        "extra-openai-models.yaml": [model | {"api_key_name": "club"}],
        "aliases.json": {"pal": "table-mate"},
        "keys.json": {"club": "stored-key"},
    }
    for name, content in files.items():
        (llm_folder / name).write_text(json.dumps(content))
    return server


def test_each_opponent_is_asked_at_each_turn_and_sees_only_its_own_cards():
    game = games.make("poker", against("a", "b", num_opponents=3, system_prompt="Secret plan."))
    for row in range(12):
        spot, asked = game.episode(0, row), 0
        hero, before = spot.hand.state["actor"], len(spot.hand.actions)
        spot.act("spot", "raise")
        while not spot.done:
            [decision], seat = spot.open_decisions(), spot.hand.state["actor"]
            board = spot.hand.cards[-5:][: spot.hand.state["board_size"]]
            text = json.dumps(decision.messages)
            assert CARD.findall(text) == spot.hand.hole_cards(seat) + board
            assert "Secret plan" not in text
            assert decision.player == {1: "a", 2: "b", 3: "a"}[(seat - hero) % 4]
            spot.submit(decision.id, whimsical(decision.messages))
            asked += 1
        assert asked == sum(seat != hero for seat, *_ in spot.hand.state["moves"][before:])


def test_there_is_no_key_and_the_results_say_so():
    summary = run("a", "bot:call", players={"a": whimsical})
    assert (summary.ev, summary.ev_loss, summary.accuracy) == (None, None, None)
    assert not {"ev_loss", "best_action"} & summary.details.keys()
    assert "no answer key" in summary.notes[0]
    won = [summary.realized.mean, *(other.realized.mean for other in summary.others.values())]
    assert (len(won), sum(won)) == (3, pytest.approx(0))


def test_the_fixed_rewards_ask_no_opponent():
    options = against("a", use_llm_poker=False)
    summary = showdown.run("poker", "bot:call", episodes=2, options=options)
    assert (summary.others, summary.details["poker_reward"]) == ({}, 0.5)


def test_an_opponents_provider_error_stops_the_run_and_is_no_fold(serve, monkeypatch):
    calls = count()
    server = serve(lambda r: error(401) if next(calls) == 1 else whimsical(r.messages))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(showdown.RunStopped, match="HTTP 401") as stop:
        run("openai:gpt-4o-mini", out="run", concurrency=1)
    assert stop.value.summary.samples == 0
    assert [line["fallback"] for line in logged("run")] == [None, None]

    resumed = run("openai:gpt-4o-mini", out="run")
    assert len(server.requests) == resumed.others["openai:gpt-4o-mini"].decisions + 1
    assert {request.body["model"] for request in server.requests} == {"gpt-4o-mini"}
    assert scores(resumed) == scores(run("openai:gpt-4o-mini", out="unbroken"))


@pytest.mark.parametrize("name", ["table-mate", "pal"])
def test_a_name_that_llm_knows_goes_through_it_with_its_stored_key(name, llm_server):
    other = run(name).others[name]
    assert len(llm_server.requests) == other.decisions > 0
    assert (other.format_rate, other.usage.input_tokens) == (1, 1000 * other.decisions)
    for request in llm_server.requests:
        assert "Bearer stored-key" in request.headers.values()
        assert [message["role"] for message in request.messages] == ["system", "user"]


def test_a_providers_prefix_is_left_to_llm_only_while_nothing_else_is_set_up(
    llm_server, serve, monkeypatch
):
    game = games.make("poker", against("openai:table-mate"))
    game.traits.find_model("openai:table-mate")(game.episode().decision("spot").messages)
    assert len(llm_server.requests) == 1

    monkeypatch.setenv("OPENAI_BASE_URL", (own := serve(served(whimsical))).url)
    run("openai:table-mate")
    assert own.requests
    assert len(llm_server.requests) == 1


def test_a_failure_inside_llm_stops_the_run(llm_server):
    llm_server.respond = lambda request: error(401, "bad key")
    with pytest.raises(showdown.RunStopped, match="bad key"):
        run("pal", out="run")
    assert {line["player"] for line in logged("run")} == {None}


def test_a_key_that_llm_lacks_is_named_before_any_request(llm_server, llm_folder):
    (llm_folder / "keys.json").unlink()
    with pytest.raises(showdown.InputError, match="llm keys set club"):
        run("pal")
    assert llm_server.requests == []
