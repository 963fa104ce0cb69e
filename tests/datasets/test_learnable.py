"""Targets that follow from the prompt, rows without repeats or imbalance, and the summary."""

import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from showdown import InputError, games, run
from showdown._play.rows import read_rows
from showdown.count._posed import posed_key
from showdown.datasets import Recipe, _recipe
from support.cli import showdown, showdown_json

SHORT_SHOE = {"winners": 3, "losers": 3}


def prompt(row):
    return row["messages"][1]["content"]


def target(row):
    return json.loads(row["messages"][2]["content"])


def most_answers_to_a_prompt(rows, answer):
    answers = defaultdict(set)
    for row in rows:
        answers[prompt(row)].add(repr(answer(row)))
    return max(map(len, answers.values()))


@pytest.mark.parametrize("memory", ["history", "notes"])
@pytest.mark.parametrize("played_by", ["bot:optimal", "bot:random"])
def test_no_two_targets_contradict_each_other_or_the_keys(memory, played_by):
    options = SHORT_SHOE | {"memory": memory}
    rows = list(Recipe("count", options=options, supervised=True, played_by=played_by).rows(400))
    assert most_answers_to_a_prompt(rows, target) == 1
    assert all(target(row)["action"] in row["best_actions"] for row in rows)
    reply_format = games.make("count", options).reply_format
    assert all(reply_format.read(row["messages"][2]["content"], strict=True).action for row in rows)


def test_the_targets_count_the_cards_and_come_to_know_the_table():
    game, stated, truth = games.make("count"), [], []
    rows = Recipe("count", supervised=True).rows(480)
    for index in range(24):
        shoe = game.episode(0, index)
        while not shoe.done:
            reply, [decision] = target(next(rows)), shoe.open_decisions()
            beliefs = shoe.answer_key(decision.id).beliefs
            assert reply["p_win"] == pytest.approx(beliefs["p_win"], abs=0.00051)
            stated.append(reply["expected_other_bettors"])
            truth.append(beliefs["expected_other_bettors"])
            shoe.act(decision.id, reply["action"])
    assert stated[0] == pytest.approx(np.mean(truth[::20]), abs=0.01)  # before any round is seen
    assert np.mean(np.subtract(stated, truth) ** 2) < 0.15 * np.var(truth)


def test_a_model_that_has_learned_the_targets_plays_well():
    game = games.make("count")
    tables = next(Recipe("count").rows(1))["observation"]["tables"]

    def learned(messages):
        key = posed_key(game.options, json.loads(messages[1]["content"]) | {"tables": tables})
        return json.dumps({"action": key.best_actions[0], **key.beliefs})

    taught, counter = (run("count", model, episodes=12) for model in (learned, "bot:counter"))
    assert taught.terms["cards"].mean == 0
    assert taught.ev_loss.mean < counter.ev_loss.mean / 5


def test_unique_rows_are_the_first_of_each_prompt():
    firsts = {}
    for row in Recipe("count", options=SHORT_SHOE).rows(300):
        firsts.setdefault(prompt(row), row)
    assert len(firsts) < 200
    unique = Recipe("count", options=SHORT_SHOE, unique=True)
    assert list(unique.rows(len(firsts))) == list(firsts.values())


@pytest.mark.parametrize(
    ("game", "arguments", "group", "groups"),
    [
        ("holdem", {"balance": "stage"}, lambda row: row["stage"], 3),
        ("holdem", {"balance": "action", "unique": True}, lambda row: row["best_actions"][0], 5),
        ("count", {"balance": "action"}, lambda row: tuple(row["best_actions"]), 2),
        (
            "count",
            {"balance": "action", "supervised": True, "options": SHORT_SHOE},
            lambda row: target(row)["action"],
            2,
        ),
    ],
)
def test_balanced_rows_give_each_group_an_equal_share(game, arguments, group, groups):
    rows = list(Recipe(game, **arguments).rows(150))
    assert list(Counter(map(group, rows)).values()) == [150 // groups] * groups
    assert len({prompt(row) for row in rows}) == 150 or "unique" not in arguments


def test_sifted_rows_do_not_depend_on_their_number_or_on_the_workers():
    recipe = Recipe("holdem", balance="action", unique=True)
    with ThreadPoolExecutor(2) as executor:
        assert list(recipe.rows(101, executor=executor, prefetch=2)) == list(recipe.rows(400))[:101]


def test_running_out_of_prompts_says_how_many_there_are(monkeypatch):
    monkeypatch.setattr(_recipe, "MAX_DECISIONS_WITHOUT_A_ROW", 200)
    recipe = Recipe("count", options={"winners": 1, "losers": 1, "table": "always"}, unique=True)
    with pytest.raises(InputError, match="ask for at most 3 rows"):
        recipe.write("rows.jsonl", 4)
    assert not Path("rows.jsonl").exists()


def test_what_cannot_be_sifted_is_refused():
    with pytest.raises(InputError, match="all the rows before"):
        Recipe("holdem", unique=True).shard(0)
    with pytest.raises(InputError, match="takes no filter"):
        Recipe("holdem", exam=True, balance="stage")
    with pytest.raises(InputError, match="nothing to balance"):
        Recipe("count", balance="action", max_margin=0).rows(2)


@pytest.mark.parametrize(
    ("game", "flags"), [("holdem", []), ("count", []), ("holdem", ["--exam"])], ids=str
)
def test_the_constant_answer_scores_what_the_summary_says_when_it_is_played(game, flags):
    summary = showdown_json("dataset", game, "-n", 90, "--out", "rows.parquet", *flags)
    rows = list(read_rows(Path("rows.parquet")))
    field, stage_of = (
        games.make(game).reply_format.action_field,
        {prompt(r): r["stage"] for r in rows},
    )

    def constant(messages):
        return json.dumps({field: summary["constant_answer"][stage_of[messages[1]["content"]]]})

    played = run(game, constant, spots="rows.parquet")
    assert played.ev_loss.mean == pytest.approx(summary["constant_ev_loss"])
    assert played.accuracy == pytest.approx(summary["constant_accuracy"])
    labels = 0
    for stage, actions in summary["stages"].items():
        assert summary["constant_answer"][stage] == min(
            actions, key=lambda a: actions[a]["ev_loss"]
        )
        labels += sum(action["labels"] for action in actions.values())
    assert labels + summary["ties"] == summary["rows"] == 90


def test_an_export_ends_with_its_summary():
    printed = showdown("dataset", "count", "-n", 40, "--balance", "action", "--out", "rows.jsonl")
    assert "gets 50.0% right" in printed.stdout.splitlines()[-1]
