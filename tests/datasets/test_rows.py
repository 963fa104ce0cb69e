"""What rows hold, and which rows a recipe picks."""

import csv
import json
import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import permutations
from multiprocessing import get_context

import pytest

import showdown
from showdown import InputError, games, holdem
from showdown.datasets import Recipe, _recipe
from support.cli import logged
from support.pages import ROOT

GAMES = ["holdem", "count", "poker", "endgame"]


def cards(row):
    return row["observation"]["hole_cards"], row["observation"]["community_cards"]


def hand_name(row):
    high, low = sorted(cards(row)[0], key=lambda card: "AKQJT98765432".index(card[0]))
    return high[0] + low[0] + ("" if high[0] == low[0] else "so"[high[1] != low[1]])


def up_to_suits(row):
    """The least of a spot's 24 relabellings, worked out apart from the code under test."""
    return min(
        tuple(
            tuple(sorted(card[0] + to["cdhs".index(card[1])] for card in part))
            for part in cards(row)
        )
        for to in permutations("cdhs")
    )


@pytest.mark.parametrize("game", GAMES)
def test_rows_are_the_decisions_that_a_run_of_the_best_bot_logs(game):
    options = {"table": "watcher"} if game == "count" else {}  # with several, a row is told less
    showdown.run(game, "bot:optimal", episodes=2, seed=4, options=options, out="run")
    lines = {f"4/{line['episode']}/{line['id']}": line for line in logged("run")}
    rows = list(Recipe(game, seed=4, options=options).rows(len(lines)))
    assert {row["id"] for row in rows} == lines.keys()
    for row in rows:
        shared = ("stage", "legal_actions", "values", "best_actions")
        assert {name: row[name] for name in shared} == {n: lines[row["id"]][n] for n in shared}
        assert lines[row["id"]]["observation"].items() <= row["observation"].items()
        *_, second, best = sorted(row["values"].values())
        assert row["margin"] == best - second or row["observation"]["to_call"] == 0


def test_preflop_values_are_those_of_the_independent_key():
    with (ROOT / "tests/data/holdem_preflop.csv").open() as file:
        key = {line["hand"]: line for line in csv.DictReader(file)}
    for row in Recipe("holdem", stages="preflop").rows(200):
        line = key[hand_name(row)]
        expected = {
            name: int(line[f"{name}_chips"]) / int(line["deals"]) / 10 for name in row["values"]
        }
        assert row["values"] == pytest.approx(expected, abs=1e-12)


def test_a_rows_options_make_its_game_again():
    [row] = Recipe("holdem", options={"hints": False, "ruleset": {"ante": 20}}).rows(1)
    again = games.make(row["game"], json.loads(json.dumps(row["options"])))
    assert again.episode(0, 0).open_decisions()[0].messages == row["messages"]
    assert next(Recipe("holdem").rows(1))["options"] == {}


def test_filters_keep_exactly_the_rows_that_pass():
    every = list(Recipe("holdem").rows(2000))
    wanted = [r for r in every if r["stage"] != "preflop" and 0.05 <= r["margin"] <= 0.2]
    recipe = Recipe("holdem", stages=["flop", "river"], min_margin=0.05, max_margin=0.2)
    assert len(wanted) > 100
    assert list(recipe.rows(len(wanted))) == wanted


def test_a_passive_bot_shows_every_street_of_every_hand():
    rows = list(Recipe("holdem", played_by="bot:passive").rows(90))
    assert Counter(row["stage"] for row in rows) == {"preflop": 30, "flop": 30, "river": 30}
    assert all(row["values"] == holdem.ev(*cards(row)) for row in rows)


@pytest.mark.parametrize(("game", "options"), [("holdem", {}), ("poker", {}), ("count", {})])
def test_a_supervised_reply_is_a_best_one_in_the_exact_format(game, options):
    reply_format = games.make(game, options).reply_format
    recipe = Recipe(game, options=options, supervised=True, played_by="bot:random")
    for row in recipe.rows(40):
        assert [message["role"] for message in row["messages"]] == ["system", "user", "assistant"]
        reading = reply_format.read(
            row["messages"][2]["content"], row["legal_actions"], strict=True
        )
        assert reading.action in row["best_actions"]


def test_no_spot_is_in_both_splits_whatever_its_suits_or_the_seed(monkeypatch):
    monkeypatch.setattr(_recipe, "held_out", lambda game, seed: None)

    def classes(**arguments):
        recipe = Recipe("holdem", stages=["preflop", "flop"], played_by="bot:passive", **arguments)
        return {up_to_suits(row) for row in recipe.rows(2500)}

    train, test = (
        classes(seed=seed, split=split, test_fraction=0.5)
        for seed, split in ((1, "train"), (2, "test"))
    )
    assert not train & test
    assert sum(not board for _, board in train | test) == 169
    # The check can fail: two seeds without a split do share spots.
    assert len(classes(seed=1) & (train | test)) > 169


def test_the_default_test_hands_stay_the_same_from_release_to_release():
    # Were they to move, a model trained on one release's rows would have seen the next's test.
    hands = {hand_name(row) for row in Recipe("holdem", stages="preflop", split="test").rows(250)}
    assert " ".join(sorted(hands)) == (
        "32o 33 63o 64o 64s 73s 74o 76o 82o 84s A3s J3o J5s K5s K9o Q3s T5s T6s"
    )


@pytest.mark.parametrize(("game", "n"), [("holdem", 200), ("count", 200), ("poker", 15)])
def test_but_for_the_exams_the_two_splits_together_are_all_the_rows(game, n, monkeypatch):
    monkeypatch.setattr(_recipe, "held_out", lambda game, seed: None)
    every = [row["id"] for row in Recipe(game).rows(n)]
    train, test = (
        {row["id"] for row in Recipe(game, split=split, test_fraction=0.5).rows(n)} & {*every}
        for split in ("train", "test")
    )
    assert (train | test, train & test) == ({*every}, set())
    assert 0.1 < len(test) / n < 0.9


@pytest.mark.parametrize("game", GAMES)
def test_a_recipe_that_has_been_used_can_be_sent_to_a_worker(game):
    recipe = Recipe(game, seed=3)
    rows = list(recipe.rows(3))
    assert list(pickle.loads(pickle.dumps(recipe)).rows(3)) == rows


def test_shards_joined_are_the_rows():
    recipe = Recipe("holdem", seed=3, system_prompt="Play.", options={"ruleset": {"ante": 20}})
    joined = recipe.shard(0) + pickle.loads(pickle.dumps(recipe)).shard(1)
    assert joined == list(recipe.rows(len(joined)))
    assert len({row["id"] for row in joined}) == len(joined)


@pytest.mark.parametrize(
    "pool", [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, get_context("spawn"))]
)
def test_an_executor_gives_the_same_rows(pool):
    recipe = Recipe("holdem", seed=8)
    with pool() as executor:
        assert list(recipe.rows(2000, executor=executor, prefetch=3)) == list(recipe.rows(2000))


@pytest.mark.parametrize(("limit", "value"), [("DECISIONS", 500), ("SECONDS", 0.01)])
def test_filters_that_nothing_passes_end_with_an_error(limit, value, monkeypatch):
    monkeypatch.setattr(_recipe, f"MAX_{limit}_WITHOUT_A_ROW", value)
    with pytest.raises(InputError, match=r"none of [\d,]{2,5} decisions"):
        list(Recipe("holdem", min_margin=1e6).rows(1))


@pytest.mark.parametrize(
    ("game", "arguments", "n", "cause"),
    [
        ("holdem", {}, 0, "number of rows"),
        ("holdem", {}, 2.5, "number of rows"),
        ("holdem", {}, 10**10, "1,000,000,000"),
        ("holdem", {"seed": -1}, 1, "seed"),
        ("holdem", {"stages": "turn"}, 1, "no 'turn' decision .* preflop, flop, river"),
        ("holdem", {"stages": "flop", "played_by": "bot:aggressive"}, 1, "bot:aggressive meets"),
        ("holdem", {"played_by": "gpt"}, 1, "choose bot:optimal"),
        ("holdem", {"min_margin": 2, "max_margin": 1}, 1, "below min_margin"),
        ("holdem", {"max_margin": float("nan")}, 1, "max_margin"),
        ("holdem", {"split": "dev"}, 1, "'train' or 'test'"),
        ("holdem", {"test_fraction": 1}, 1, "test_fraction"),
        ("holdem", {"options": {"spots": ["AhKd"]}}, 1, "fix the spots"),
        ("count", {"options": {"table": "self"}}, 1, "needs an answer key"),
        ("count", {"options": {"seats": 2, "table": ["openai:x"]}}, 1, "without models"),
    ],
)
def test_bad_input_is_named(game, arguments, n, cause):
    with pytest.raises(InputError, match=cause):
        list(Recipe(game, **arguments).rows(n))
