"""The same replies give the same records, however they are carried."""

import asyncio
import json
import random
import zlib
from pathlib import Path

import pytest

import showdown
from showdown import games
from showdown._play import Driver
from showdown._runs import load_run
from showdown.datasets import Recipe
from showdown.integrations._rollout import Rollout, as_json, places
from showdown.integrations.gymnasium import GameEnv
from showdown.integrations.pettingzoo import parallel_env
from support.cli import logged
from support.cli import showdown as command
from support.server import completion

SEED, EPISODES = 5, 3
GAMES = {
    "holdem": ("holdem", {"ruleset": {"hands_per_session": 6}}),
    "house rules": ("holdem", {"ruleset": {"hands_per_session": 6}, "house_rules": True}),
    "count": ("count", {"winners": 4, "losers": 4, "table": "bot:counter"}),
    "poker": ("poker", {"streets": ["river"], "num_opponents": 1}),
    "reads": ("endgame", {"opponent": "styled"}),
}
OF_THE_LOG = ("reader_version", "key_version", "checksum")
ABOUT_THE_SERVER = ("finish_reason", "usage", "latency", "model", *OF_THE_LOG)


def model_of(game, tidy=False):
    """Answers by a hash of the prompt. Unless it is tidy, half its replies have some fault."""
    form = game.reply_format

    def answer(messages):
        roll = zlib.crc32(messages[-1]["content"].encode())
        action = form.actions[roll // 8 % len(form.actions)]
        text = json.dumps({form.action_field: action})
        faulty = ["No idea.", f"<think>{text}</think>", f"Sure: {text}", text.replace('"', "'")]
        return text if tidy or roll % 8 >= len(faulty) else faulty[roll % 8]

    return answer


def by_decision(lines, without=ABOUT_THE_SERVER):
    return {
        (line["episode"], line["id"]): {k: v for k, v in line.items() if k not in without}
        for line in lines
    }


def run(game, model, **settings):
    options = game.options.model_dump(mode="json")
    return showdown.run(game.name, model, episodes=EPISODES, seed=SEED, options=options, **settings)


def by_hand(game, model, serve):
    records = []
    for episode in (game.episode(SEED, index) for index in range(EPISODES)):
        while not episode.done:
            records += [episode.submit(d.id, model(d.messages)) for d in episode.open_decisions()]
    return as_json(records)


def driver_in_any_order(game, model, serve):
    records, shuffle = [], random.Random(0)
    driver = Driver(game, SEED, range(EPISODES), on_record=records.append)
    while requests := driver.pending():
        request = shuffle.choice(requests)
        driver.submit(request.id, model(request.decision.messages))
    return as_json(records)


def function(game, model, serve):
    return logged(run(game, model).folder)


def server(game, model, serve):
    url = serve(lambda request: model(request.messages)).url
    return logged(run(game, "m", base_url=url).folder)


def resumed(game, model, serve):
    log = Path(run(game, model, out="resumed").folder, "decisions.jsonl")
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines[: len(lines) // 2]))
    return logged(run(game, model, out="resumed").folder)


def replayed(game, model, serve):
    records = []
    load_run(Path(run(game, model).folder), lambda _, own: records.extend(v.record for v in own))
    return as_json(records)


def offline(game, model, serve):
    summary = run(game, "m", export="requests.jsonl")
    while not summary.complete:
        with Path("results.jsonl").open("w") as results:
            for row in map(json.loads, Path("requests.jsonl").read_text().splitlines()):
                body = completion(model(row["body"]["messages"])).body
                response = {"status_code": 200, "body": body}
                print(
                    json.dumps({"custom_id": row["custom_id"], "response": response}), file=results
                )
        summary = run(game, "m", export="requests.jsonl", replies="results.jsonl")
    return logged(summary.folder)


def rollouts(game, model, serve):
    """As verifiers and Inspect play. tests/frameworks holds the real ones against a run."""
    records = []
    for place, _ in places(game, SEED, range(EPISODES)):
        rollout = Rollout(game, SEED, place)
        while requests := rollout.pending():
            asyncio.run(rollout.submit(requests[0], model(requests[0].decision.messages)))
        records += rollout.records
    return as_json(records)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(
    "way", [driver_in_any_order, function, server, resumed, replayed, offline, rollouts]
)
def test_every_way_gives_the_same_records(name, way, serve):
    game = games.make(*GAMES[name])
    expected = by_hand(game, model_of(game), serve)
    assert any(line["fallback"] or line["faults"] for line in expected)
    assert by_decision(way(game, model_of(game), serve)) == by_decision(expected)


def as_info(line):
    faults, best = tuple(line["faults"]), tuple(line["best_actions"])
    return line["action"], line["fallback"], faults, line["loss"], best


def from_info(info):
    return tuple(info[key] for key in ("action", "fallback", "faults", "ev_loss", "best_actions"))


@pytest.mark.parametrize("name", GAMES)
def test_gymnasium_reports_those_records(name):
    game, steps = games.make(*GAMES[name]), []
    environment = GameEnv(*GAMES[name], actions="text")
    for index in range(EPISODES):
        (_, info), done = environment.reset(seed=SEED, options={"episode": index}), False
        while not done:
            _, _, done, _, info = environment.step(model_of(game)(info["messages"]))
            steps.append(from_info(info))
    expected = sorted(
        by_hand(game, model_of(game), None), key=lambda r: (r["episode"], r["sample"])
    )
    assert steps == [as_info(line) for line in expected]


def test_pettingzoo_reports_those_records():
    game, steps = games.make(*GAMES["count"]), []
    environment = parallel_env(GAMES["count"][1], actions="text")
    for index in range(EPISODES):
        _, infos = environment.reset(SEED, {"episode": index})
        while environment.agents:
            infos = environment.step({"seat_0": model_of(game)(infos["seat_0"]["messages"])})[-1]
            steps.append(from_info(infos["seat_0"]))
    assert steps == [as_info(line) for line in by_hand(game, model_of(game), None)]


@pytest.mark.parametrize("name", GAMES)
def test_a_person_who_types_a_bots_moves_gets_its_grades(name):
    bot = logged(run(games.make(*GAMES[name]), "bot:random").folder)
    typed = "".join(f"{line['action']}\n" for line in bot)
    flags = ("-n", EPISODES, "--seed", SEED, "-a", json.dumps(GAMES[name][1]), "--out", "person")
    command("play", GAMES[name][0], *flags, input=typed)
    without = (*ABOUT_THE_SERVER, "reply", "fields", "faults")
    assert by_decision(logged("person"), without) == by_decision(bot, without)


@pytest.mark.parametrize("name", GAMES)
def test_a_datasets_rows_are_graded_as_the_run_that_met_them(name):
    lines = logged(run(games.make(*GAMES[name]), "bot:random").folder)
    rows = Recipe(GAMES[name][0], seed=SEED, options=GAMES[name][1], played_by="bot:random").rows(
        len(lines)
    )
    without = (*OF_THE_LOG, "observation") if name == "count" else OF_THE_LOG  # it adds the table
    for row, line in zip(rows, lines, strict=True):
        assert row["id"] == f"{SEED}/{line['episode']}/{line['id']}"
        place = {key: line[key] for key in ("episode", "id", "sample")}
        graded = showdown.grade(row, line["reply"]).model_dump(mode="json") | place
        assert by_decision([graded], without) == by_decision([line], without)
        assert line["observation"].items() <= graded["observation"].items()
