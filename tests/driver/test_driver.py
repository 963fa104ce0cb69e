import asyncio
import json
import threading
from pathlib import Path

import pytest

import showdown
from showdown import InputError, games
from showdown._play import Driver
from showdown.datasets import Recipe
from showdown.integrations._rollout import Rollout, places
from showdown.integrations.gymnasium import GameEnv
from support.cli import logged, showdown_json, wait_until
from support.cli import showdown as command
from support.models import always_4x, holdem_reply, served, whimsical


def test_samples_finish_in_dealing_order_whatever_the_order_of_the_replies():
    finished = []
    game = games.make("holdem", {"ruleset": {"hands_per_session": 3}})
    driver = Driver(game, 0, range(2), on_sample=lambda _, records: finished.append(records[0]))
    first, *others = driver.pending()
    for request in reversed(others):
        driver.submit(request.id, holdem_reply("raise_4x"))
    assert (finished, driver.pending()) == ([], [first])
    driver.submit(first.id, holdem_reply("raise_4x"))
    assert [(each.episode, each.sample) for each in finished] == [divmod(n, 3) for n in range(6)]
    assert driver.complete


@pytest.mark.parametrize(
    ("request_id", "cause"),
    [((0, "0/preflop"), "not open"), ((0, "1/flop"), "not open"), ((7, "0/preflop"), "no episode")],
)
def test_a_reply_to_a_request_that_is_not_open_changes_nothing(request_id, cause):
    driver = Driver(games.make("holdem"), 0, range(2))
    driver.submit((0, "0/preflop"), holdem_reply("raise_4x"))
    before = driver.pending()
    with pytest.raises(InputError, match=cause):
        driver.submit(request_id, holdem_reply("check"))
    assert driver.pending() == before


def drive(options):
    game = games.make("holdem", options)
    driver = Driver(game, 0, range(1), bots={None: game.bots["passive"]})
    assert (driver.pending(), driver.complete) == ([], True)


def step(options):
    environment, done = GameEnv("holdem", options, reward="realized"), False
    environment.reset(seed=0)
    while not done:
        done = environment.step(0)[2]


def roll_out(options):
    game = games.make("holdem", options)
    assert all(Rollout(game, 0, place).pending() for place, _ in places(game, 0, [0]))


def export(options):
    assert Recipe("holdem", options=options).shard(0)


@pytest.mark.parametrize("play", [drive, step, roll_out, export])
@pytest.mark.parametrize("show_bankroll", [False, True])
def test_work_grows_in_proportion_to_the_hands_of_a_session(play, show_bankroll, monkeypatch):
    handled, offer, open_decisions = [], games.Episode.offer, games.Episode.open_decisions
    monkeypatch.setattr(games.Episode, "offer", lambda e, new: handled.append(new) or offer(e, new))
    monkeypatch.setattr(
        games.Episode,
        "open_decisions",
        lambda e: handled.extend(found := open_decisions(e)) or found,
    )

    def work(hands):
        """The decisions that are made or listed, which unlike time is the same on any machine."""
        handled.clear()
        play({"ruleset": {"hands_per_session": hands}, "show_bankroll": show_bankroll})
        return len(handled)

    assert work(400) <= 5 * work(100)


def test_replies_are_taken_in_while_a_key_is_being_worked_out(monkeypatch):
    hand = type(games.make("holdem").episode())
    compute_key, asked, answered, grading = hand.compute_key, [], [], threading.Event()

    def key_that_waits_for_every_reply(*given):
        grading.set()
        wait_until(lambda: len(answered) == 12)
        return compute_key(*given)

    async def model(messages):
        asked.append(messages)
        first = len(asked) == 1
        while not (len(asked) == 12 if first else grading.is_set()):
            await asyncio.sleep(0.001)
        answered.append(messages)
        return always_4x(messages)

    monkeypatch.setattr(hand, "compute_key", key_that_waits_for_every_reply)
    ruleset = {"hands_per_session": 12}
    summary = showdown.run(
        "holdem", model, episodes=1, ruleset=ruleset, deadline=600, concurrency=12
    )
    assert (summary.decisions, summary.fallbacks) == (12, {})


def test_a_poker_spot_ends_the_same_whether_or_not_its_key_was_read():
    game = games.make("poker", {"streets": ["river"]})
    keyed, unkeyed = game.episode(), game.episode()
    best_value = max(keyed.answer_key("spot").values.values())
    for spot in (keyed, unkeyed):
        spot.act("spot", "call")
    assert keyed.outcomes == unkeyed.outcomes
    assert unkeyed.outcomes[0].best_value == best_value


@pytest.mark.parametrize(
    "with_seed_0",
    [
        lambda options: showdown.run("poker", episodes=1, seed=0, options=options),
        lambda options: games.make("poker", options).episode(seed=0),
        lambda options: next(Recipe("poker", seed=0, options=options).rows(1)),
    ],
)
def test_a_seed_of_0_is_given_like_any_other(with_seed_0):
    with pytest.raises(InputError, match="given twice: as 0, and as 7"):
        with_seed_0({"seed": 7})


def test_with_no_seed_a_dataset_takes_the_games_own():
    assert next(Recipe("poker", options={"seed": 7}).rows(1))["id"] == "7/0/spot"


def test_all_of_pokers_names_import_without_verifiers():
    names = {}
    exec("from showdown.poker import *", names)
    assert callable(names["load_environment"])


TABLE = json.dumps({"seats": 3, "winners": 1, "losers": 1, "table": ["neighbour", "openai:far"]})


@pytest.fixture
def servers(serve, monkeypatch):
    near, far = serve(served(whimsical)), serve(served(whimsical))
    monkeypatch.setenv("OPENAI_BASE_URL", far.url)
    monkeypatch.setenv("NEAR_KEY", "near-secret-key")
    return near, far


def at_the_table(near, *flags):
    server = ("--base-url", near.url, "--api-key-var", "NEAR_KEY")
    return ("run", "count", "-m", "m", "-n", 1, "-a", TABLE, "--out", "r", *server, *flags)


def test_what_is_meant_for_one_server_never_reaches_another(servers):
    near, far = servers
    command(*at_the_table(near, "--extra-body", '{"top_k": 5}', "--temperature", 0.5))
    assert {(r.body["model"], r.body["top_k"]) for r in near.requests} == {
        ("m", 5),
        ("neighbour", 5),
    }
    assert [(r.body.get("top_k"), r.body["temperature"]) for r in far.requests] == [(None, 0.5)] * 2
    assert "near-secret-key" not in str([request.headers for request in far.requests])


def test_a_seat_has_its_own_server_sampling_and_prices(servers, serve):
    near, own = servers[0], serve(served(whimsical))
    seat = {"base_url": f"{own.url}?key=own-secret-key", "temperature": 1.5}
    seats = json.dumps({"neighbour": seat | {"input_price": 1000, "output_price": 0}})
    flags = ("--seats", seats, "--input-price", 2000, "--output-price", 0)
    summary = showdown_json(*at_the_table(near, *flags))
    assert [(r.body["model"], r.body["temperature"]) for r in own.requests] == [
        ("neighbour", 1.5)
    ] * 2
    assert [r.body.get("temperature") for r in near.requests] == [None] * 2
    assert "near-secret-key" not in str([request.headers for request in own.requests])
    assert (summary["usage"]["cost"], summary["others"]["neighbour"]["usage"]["cost"]) == (4, 2)
    assert showdown.report("r").others["neighbour"].usage.cost == 2

    assert "own-secret-key" not in Path("r/run.json").read_text()

    changed = at_the_table(near, "--seats", json.dumps({"neighbour": seat | {"temperature": 0}}))
    assert "seats.neighbour.temperature differs" in command(*changed, expect=2).stderr
    assert len(logged("r")) == 6


@pytest.mark.parametrize(
    ("seats", "cause"),
    [({"nobody": {}}, "names 'nobody'"), ({"neighbour": {"heat": 1}}, "unknown name 'heat'")],
)
def test_a_mistake_in_a_seats_settings_is_named(servers, seats, cause):
    assert (
        cause in command(*at_the_table(servers[0], "--seats", json.dumps(seats)), expect=2).stderr
    )
